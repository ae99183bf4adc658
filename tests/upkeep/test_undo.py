import sys

import pytest

MINE = {"CLAUDE_CODE_SESSION_ID": "a"}


def test_a_whole_dream_is_undone_byte_for_byte(home):
    keep = home.established("preference", "Lint before each commit", "--cue", "commit")
    other = home.established("preference", "Run the linter first", "--cue", "lint")
    home.note("domain/old", "---\r\nmaturity: tentative\r\ncreated: 2020-01-01 # é\r\n---\r\n# Old".encode("utf-16"))
    home.run("list")
    before = home.snapshot(".memkit/knowledge")
    dream = home.json("dream", "--begin", "--apply", env=MINE)["dream"]
    merged = home.json("update", keep["id"], "--merge", other["id"], "--reason", "same rule", env=MINE)
    assert (merged["evidence"], merged["cues"]) == (keep["evidence"] + other["evidence"], ["commit", "lint"])
    home.run("update", keep["id"], "--title", "Lint first", env=MINE)
    home.conversation("a").says("meanwhile, always sign commits")
    meanwhile = home.json("add", "preference", "Sign commits", "--quote", "meanwhile, always sign commits", env=MINE)
    home.run("dream", "--finish", "Done.", env=MINE)
    log = home.json("log", dream)["results"]
    assert [(change["author"], change["action"]) for change in log] == [
        ("agent", "update"),
        ("agent", "update"),
        ("upkeep", "archive"),
    ]
    assert log[1]["reason"] == "same rule"
    home.run("undo", "--dream")
    assert meanwhile["title"] in home.titles()
    home.run("undo")
    assert home.snapshot(".memkit/knowledge") == before
    assert home.json("dream", "--apply")["applied"]["archived"] == []
    assert "undone already" in home.run("undo", dream, fails=True)


def test_undo_walks_back_and_can_itself_be_undone(home):
    home.run("add", "domain", "First")
    home.run("update", "first", "--title", "Second")
    home.run("undo")
    assert home.titles() == ["First"]
    home.run("undo")
    assert home.titles() == []
    assert "nothing to undo" in home.run("undo", fails=True)
    home.run("undo", home.json("log")["results"][0]["id"])
    assert home.titles() == ["First"]


def test_undo_spares_hand_edits_and_the_persons_changes(home):
    home.run("add", "domain", "First")
    path = home.note("domain/first", "# Mine now")
    assert "has changed since" in home.run("undo", fails=True)
    home.run("confirm", "first")
    assert "the user's own" in home.run("undo", home.json("log")["results"][0]["id"], fails=True)
    assert "Mine now" in path.read_text()


@pytest.fixture
def slow_host(installed):
    """A `claude` that never finishes."""
    installed.write(".local/bin/claude", f"#!{sys.executable}\nimport time\ntime.sleep(600)").chmod(0o755)
    return installed


def test_run_starts_no_host_without_work_and_has_a_time_limit(slow_host):
    assert "Nothing to learn" in slow_host.run("run")
    slow_host.conversation().says("Never commit to main, we always use a branch")
    assert "inside a run" in slow_host.run("run", env={"MEMKIT_RUN": "x"}, fails=True)
    assert "time limit" in slow_host.run("run", "--timeout", "1", fails=True)
    assert slow_host.json("dream", "--begin")["dream"]
    slow_host.run("uninstall", "--target", "claude-code")
    assert "not installed" in slow_host.run("run", fails=True)
