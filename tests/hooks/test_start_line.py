"""The one line that the person sees when a session starts."""


def test_it_counts_the_notes_given_and_what_review_holds(installed):
    home = installed
    assert home.hook("SessionStart")["systemMessage"] == "memkit: no notes apply here yet."
    for name, keys in {
        "plain": "status: active",
        "later": "review_after: 2999-01-01",
        "due": "review_after: 2001-01-01",
        "guess": "maturity: tentative\nreview_after: 2001-01-01",
        "guard": "guard: {command: make, proposed_mode: block}",
        "proposal": "status: proposed",
        "retired": "status: archived\nmaturity: tentative",
        "elsewhere": "scope: project:example.com/a/b\nmaturity: tentative",
    }.items():
        home.note(f"preferences/{name}", f"---\n{keys}\n---\n# Rule {name}")
    assert len(home.json("review")["results"]) == 5
    reply = home.hook("SessionStart")
    assert reply["systemMessage"] == "memkit: 5 notes given to the agent. Waiting for you: 5 notes to review (/memkit)."
    assert reply["hookSpecificOutput"]["additionalContext"].count("\n- Rule") == 5
    assert "systemMessage" not in home.hook("SessionStart", source="compact")


def test_it_says_how_many_notes_are_left_to_the_map(installed):
    for number in range(40):
        installed.note(f"preferences/n{number}", f"---\ntopics: [style]\n---\n# {'A long rule. ' * 5}{number}")
    installed.configure("brief_chars: 1500")
    shown = len(installed.json("brief")["shown"])
    expected = f"memkit: {shown} notes given to the agent, and a map of {40 - shown} more."
    assert installed.hook("SessionStart")["systemMessage"] == expected


def test_the_setting_turns_off_the_line_and_not_the_problems(installed):
    installed.configure("start_line: false")
    assert "systemMessage" not in installed.hook("SessionStart")
    installed.configure("start_line: false\ncolour: red")
    assert installed.hook("SessionStart")["systemMessage"].startswith("memkit: ~/.memkit/config.yaml, line 2")
