import sys

from real_host import terminal


def test_a_repeat_counts_once_rises_and_earns_advice(home):
    home.established("correction", "A rule that was said only once")
    note = home.established("correction", "Install packages with pnpm")
    for number, words in enumerate(["I told you, install packages with pnpm", "again: never npm, always pnpm"], 1):
        home.conversation(f"again{number}").says(words)
        assert number > 1 or home.json("pending")["items"][0]["note"]["id"] == note["id"]
        updated = home.json("update", note["id"], "--quote", words)
        assert (
            home.json("update", note["id"], "--quote", " ".join(words.split()[-4:]))["repeats"]
            == updated["repeats"]
            == number
        )
        assert ("a guard" in "".join(updated["messages"])) == (number == 2)
    assert home.json("brief")["shown"][0] == note["id"]
    status = home.json("status")
    assert (status["notes"], status["sessions"]["captured"], status["repeated"][0]["since_saved"]) == (
        {"correction": 2},
        4,
        2,
    )
    assert status["characters"]["brief"] > 100


def test_a_link_or_the_projects_name_is_no_likely_repeat(home):
    home.note("preferences/a", "# Follow the acme style guide")
    home.note("preferences/b", "# Keep shop checkout flows short")
    for number, words in enumerate(
        [
            "can you look at the page https://example.com/acme/style-guide for me",
            "why is the shop checkout so slow today",
            "I said to follow the style guide",
        ]
    ):
        home.conversation(f"c{number}").says(words)
    items = home.json("pending", "--all")["items"]
    assert {item["text"][:6]: item.get("note", {}).get("id") for item in items} == {
        "can yo": None,
        "why is": None,
        "I said": "a",
    }


def test_the_persons_newer_words_show_beside_a_confirmed_note(home):
    home.note("preferences/tabs", "# Indent with tabs")
    home.run("add", "preference", "Indent with dots", "--supersedes", "tabs")
    assert "dots" not in home.run("brief")
    home.established("preference", "Indent with four spaces", "--supersedes", "tabs")
    assert '- Indent with tabs (the user has since said "Indent with four spaces"' in home.run("brief")


def test_principles_wait_for_the_person_and_are_limited(home):
    note = home.established("principle", "No claim without a measurement")
    assert (note["status"], home.titles()) == ("proposed", [])
    assert note["review_after"] > note["created"]
    home.run("confirm", note["id"])
    before = home.snapshot(".memkit/knowledge/principles")
    home.conversation().says("I said no claim without numbers")
    assert home.json("update", note["id"], "--quote", "no claim without numbers")["status"] == "proposed"
    assert before.items() <= home.snapshot(".memkit/knowledge/principles").items()
    for number in range(29):
        home.note(f"principles/{number}", f"# Principle {number}")
    assert "the limit" in home.run("confirm", home.json("add", "principle", "One more")["id"], fails=True)
    assert (
        home.json("confirm", home.json("add", "principle", "Better", "--supersedes", "7")["id"])["status"] == "active"
    )


def test_review_in_a_terminal(home):
    home.note("preferences/tabs", "# Indent with tabs")
    home.run("update", "tabs", "--title", "Indent with [spaces]")
    wrong = home.established(
        "correction", "Never write any tests at all", "--guard", "command=pytest", "--review-after", "2020-01-01"
    )
    home.run("add", "preference", "Guess one")
    home.run("add", "preference", "Guess two")
    script = f"{sys.executable} -P -m memkit review; sleep 100"
    with terminal(["sh", "-c", script], home.project, {**home.env, "EDITOR": "sed -i s/one/edited/"}) as screen:
        for shown, key in [
            ("+ title: Indent with [spaces]", "c"),
            ('"Never write any tests at all" (verified', "b"),
            ("Your confirm is taken back", "c"),
            ("2 of 4", "r"),
            ("3 of 4: tentative", "e"),
            ("Guess edited", "p"),
            ("Scope (global", "Enter"),
            ("preference, project ~/work/shop", "c"),
            ("4 of 4", "s"),
        ]:
            screen.wait(shown)
            screen.wait("[q] quit")
            screen.answer(key)
        screen.wait("2 confirmed, 1 rejected, 1 skipped.")
    assert sorted(home.titles()) == ["Guess edited", "Guess two", "Indent with [spaces]"]
    assert "rejected" in home.run("add", "correction", "Skip tests", "--quote", "never write any tests", fails=True)
    assert "Only the user" in home.run("update", wrong["id"], "--status", "active", fails=True)
    assert home.established("correction", "Write no tests for scripts")["status"] == "active"


def test_a_long_note_is_paged_under_its_effect_and_title(home):
    body = "\n".join(f"Step {number}." for number in range(100))
    home.note("workflows/release", f"---\nmaturity: tentative\n---\n# How a release is made\n\n{body}")
    with terminal([sys.executable, "-P", "-m", "memkit", "review"], home.project, home.env) as screen:
        screen.wait("[q] quit")
        assert "Step 99." not in screen.screen()
        screen.answer("Space")
        screen.wait("page 2 of 2")
        assert all(text in screen.screen() for text in ("The agent inferred", "How a release is made", "Step 99."))


def test_forgetting_a_note_leaves_no_trace(installed):
    home = installed
    talk = home.conversation().says("keep this message").says("my zebra allergy is severe, remember it")
    talk.runs("memkit add domain 'The user has a zebra allergy'").replies("Saved: the user has a zebra allergy.")
    older = home.json("add", "domain", "An older note")
    note = home.json(
        "add",
        "domain",
        "The user has a zebra allergy",
        "--quote",
        "my zebra allergy is severe",
        "--supersedes",
        older["id"],
    )
    home.run("update", note["id"], "--title", "Keep zebras far away")
    home.context()
    home.context("UserPromptSubmit", prompt="keep zebras far away")
    assert "git history" in home.run("forget", note["id"])
    talk.fork("fork")
    for _ in range(2):
        assert home.said() == ["keep this message"]
        assert b"zebra" not in home.stored().lower()
        home.drop_cache()
    assert home.titles("list", "--all") == ["An older note"]


def test_forgetting_a_session_takes_its_quotes(home):
    talk = home.conversation("private").says("the zebra merger closes in May").replies("About the zebra:", "tool_use")
    home.conversation("other").says("something else entirely")
    note = home.json("add", "domain", "A deal closes in May", "--quote", "the zebra merger closes in May")
    home.run("update", note["id"], "--body", "More")
    home.run("forget", "--session", "priv")
    talk.fork("fork")
    talk.says("more on the zebra")
    assert home.said() == ["something else entirely"]
    assert b"zebra" not in home.stored()
    assert home.json("show", note["id"])["maturity"] == "tentative"
    assert "Name one thing" in home.run("forget", fails=True)
    home.run("forget", "--project", ".")
    assert home.json("sessions")["results"] == []


def test_forgetting_a_note_spares_what_merely_shares_its_words(home):
    home.conversation().says("we use postgres and like it").runs("npm test").replies("Done.")
    note = home.json("add", "domain", "We use postgres", "--body", "npm test\nDone.")
    assert home.json("forget", note["id"])["items"] == 0


def test_a_command_on_a_superseded_note_names_what_replaced_it(home):
    home.note("corrections/drop", "---\nguard: {command: dropdb}\n---\n# Never drop a database")
    home.run("add", "correction", "Ask before dropping", "--guard", "command=dropdb", "--supersedes", "drop")
    assert "had been replaced" not in home.run("confirm", "ask-before-dropping")
    told = '`drop` had been replaced by `ask-before-dropping` ("Ask before dropping"), which is active.'
    assert told in home.run("backtest", "drop")
    assert told in home.run("edit", "drop", "--body", "It cannot be undone.")
    assert told in home.run("confirm", "drop")
    assert "had been replaced" not in home.run("backtest", "drop")


def test_a_new_title_replaces_the_heading_that_gave_the_old_one(home):
    path = home.note("preferences/indent", "# Indent with tabs\n\nThe linter wants it.\n")
    edited = home.json("edit", "indent", "--title", "Indent with spaces")
    assert (edited["title"], edited["body"]) == ("Indent with spaces", "The linter wants it.")
    assert "tabs" not in path.read_text()
