def test_order_and_where_the_last_session_stopped(home):
    app = home.repository("app")
    home.note("preferences/a", "# A global rule")
    home.note("principles/z", "# No claim without a measurement")
    home.established("decision", "Money is in cents", cwd=app)
    home.conversation("there", app).says("Rename the column").replies("Renamed; the index is left.")
    home.conversation("other-branch", app, days_ago=-1, gitBranch="other").says("Something else")
    lines = home.run("brief", cwd=app).splitlines()
    assert [line for line in lines if line.startswith("- ")] == [
        "- No claim without a measurement",
        "- Money is in cents",
        "- A global rule",
    ]
    assert lines[-1].endswith('"Rename the column" The agent ended with: "Renamed; the index is left."')


def test_a_large_memory_keeps_the_most_important_and_maps_the_rest(home):
    for number in range(1000):
        topic = ["docker", "billing", "testing", "fonts"][number % 4]
        home.note(
            f"domain/{number}",
            f"---\nmaturity: established\ntopics: [{topic}]\n---\n# On {topic}, thing x{number} is so and so and so",
        )
    home.note("corrections/zz", "# The one that matters")
    told = home.json("brief", "--explain")
    assert len(told["text"]) <= 18_000
    assert told["shown"][0] == "zz"
    assert len(told["shown"]) + len(told["left_out"]) == 1001
    assert "no room" in told["left_out"][0]["why"]
    assert told["text"].splitlines()[-4:] == ["- billing", "- docker", "- fonts", "- testing"]
    assert len(home.titles("list", "--topic", "testing")) == 250
