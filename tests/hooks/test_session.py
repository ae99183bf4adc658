import json

import pytest


@pytest.mark.parametrize("source", ["startup", "resume", "clear", "compact", "fork"])
def test_the_brief_arrives_with_hand_edits(installed, source):
    installed.note("corrections/pnpm", "Just a body")
    installed.note("decisions/far", "---\ntitle: Elsewhere\nscope: project:example.com/a/b\n---\n")
    installed.run("add", "preference", "A guess")
    assert installed.context(source=source).split("\n")[1:] == [
        "In every project:",
        "- pnpm",
        "Unconfirmed (inferred, not stated by the user):",
        "- A guess",
    ]


def test_budgets_hold_whole_entries_in_the_hosts_units(installed):
    titles = {f"Rule {number} {'😀' * 40} end" for number in range(200)}
    for number, title in enumerate(titles):
        installed.note(f"preferences/{number}", f"# {title}")
    installed.index()
    for config, event, limit in [
        ("", "SessionStart", 9900),
        ("", "SubagentStart", 1500),
        ("brief_chars: 50000", "SessionStart", 10_000),
    ]:
        installed.configure(config)
        text = installed.context(event)
        assert limit * 0.8 < len(text.encode("utf-16-le")) // 2 <= limit
        assert {line[2:] for line in text.split("\n") if line.startswith("- ")} <= titles


@pytest.mark.parametrize("event", ["SessionStart", "Stop", "SessionEnd"])
def test_these_events_capture(installed, event):
    talk = installed.conversation().says("some words")
    installed.hook(event, "s1", transcript_path=str(talk.path))
    assert b"some words" in (installed.memory / "sessions/claude-code/s1.md").read_bytes()


def test_memkit_off_turns_hooks_off(installed):
    installed.note("preferences/tabs", "# Tabs")
    installed.conversation().says("some words")
    assert installed.hook("SessionStart", env={"MEMKIT_OFF": "1"}) == {}
    assert b"some words" not in installed.stored()


def test_the_user_is_told_when_capture_fails_and_still_gets_the_brief(installed):
    installed.note("preferences/tabs", "# Tabs")
    installed.conversation().says("some words")
    obstacle = installed.write(".memkit/sessions", "a file in the way")
    assert installed.hook("Stop", "s1") == {}
    reply = installed.hook("SessionStart")
    assert "Capture has been failing" in reply["systemMessage"]
    assert "Tabs" in json.dumps(reply["hookSpecificOutput"])
    obstacle.unlink()
    assert "working again" in installed.hook("SessionStart")["systemMessage"]
    assert installed.hook("SessionStart")["systemMessage"] == "memkit: 1 note given to the agent."


def test_the_user_is_told_of_a_format_that_is_not_understood(installed):
    talk = installed.conversation()
    for _ in range(6):
        talk.raw(type="turn-v9", speaker="person", words="hello")
    assert "does not understand" in installed.hook("SessionStart")["systemMessage"]
    installed.conversation("s2").says("hello")
    assert installed.hook("SessionStart")["systemMessage"] == "memkit: no notes apply here yet."


def test_a_broken_config_keeps_the_brief_and_stops_capture(installed):
    installed.note("preferences/tabs", "# Tabs")
    installed.configure("exclude: [a]")
    installed.hook("SessionStart")
    installed.configure("exclude: [a\n")
    installed.conversation().says("some words")
    reply = installed.hook("SessionStart")
    assert "config.yaml, line 1" in reply["systemMessage"]
    assert "Tabs" in json.dumps(reply["hookSpecificOutput"])
    assert b"some words" not in installed.stored()


def test_a_projects_own_modules_cannot_stand_in_for_memkits(installed):
    installed.note("preferences/tabs", "# Tabs")
    installed.write(installed.project / "yaml.py", "raise SystemExit(1)")
    done = installed.shell(installed.hook_command("SessionStart"), {}, {"PYTHONPATH": "."}, cwd=installed.project)
    assert b"Tabs" in done.stdout
