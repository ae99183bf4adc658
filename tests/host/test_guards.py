import pytest
from real_claude import bash, tool


def test_a_blocked_command_does_not_run(home, claude):
    home.note(
        "corrections/a", "---\ntitle: Never touch the flag\nguard: {command: touch flag, mode: block}\n---\nIt deploys."
    )
    claude.headless("Go", [bash("touch other"), bash("true && touch flag"), "Done."], "--allowedTools", "Bash")
    assert [path.name for path in home.project.iterdir()] == ["other"]
    assert claude.results()[1][0]
    assert '"Never touch the flag". It deploys.' in claude.results()[1][1]


def test_a_reminder_approves_nothing(home, claude):
    home.note("corrections/a", "---\ntitle: Careful\nguard: {command: touch}\n---\n")
    claude.headless("Go", [bash("touch flag"), "Done."], "--permission-mode", "default")
    assert list(home.project.iterdir()) == []


def test_requires_sends_the_agent_back_once(home, claude):
    home.note("corrections/a", "---\ntitle: Test it\nguard: {path: src, requires: make test, mode: block}\n---\n")
    write = tool("Write", file_path=str(home.project / "src/a.py"), content="x")
    again = tool("Write", file_path=str(home.project / "src/b.py"), content="x")
    script = {"has not run since": [again, "Still not tested."]}
    assert "Still not tested." in claude.headless(
        "Go", [write, "Done."], "--permission-mode", "acceptEdits", script=script
    )
    assert len(claude.requests) == 4


# The rig runs the host as root, to which it refuses bypassPermissions.
@pytest.mark.parametrize("mode", ["default", "acceptEdits", "auto", "plan"])
@pytest.mark.parametrize("action", ["plain", "by path", "write"])
def test_the_host_asks_before_what_is_the_persons(home, claude, mode, action):
    note = home.json("add", "preference", "A guess")
    call = {
        "plain": bash("memkit confirm a-guess"),
        "by path": bash(f"{home.memory}/bin/memkit confirm a-guess"),
        "write": tool("Write", file_path=str(home.memory / "knowledge/preferences/forged.md"), content="# Forged"),
    }[action]
    with claude.interactive({"Go ahead": [call, "It ran."]}, mode=mode) as terminal:
        terminal.say("Go ahead")
        terminal.wait("Do you want to")
    assert [(one["id"], one["maturity"]) for one in home.json("list")["results"]] == [(note["id"], "tentative")]


def test_a_host_that_may_not_ask_refuses_what_is_the_persons(home, claude):
    home.run("add", "preference", "A guess")
    calls = [bash("touch flag"), bash("memkit confirm a-guess"), bash(f"{home.memory}/bin/memkit confirm a-guess")]
    claude.headless("Go", [*calls, "Done."], "--permission-mode", "dontAsk", "--allowedTools", "Bash")
    assert [failed for failed, _ in claude.results()] == [False, True, True]
    assert home.json("show", "a-guess")["maturity"] == "tentative"


def test_a_blocked_command_passes_once_after_allow(home, claude):
    home.note("corrections/no-tee", "---\ntitle: Never use tee\nguard: {command: tee, mode: block}\n---\n")
    first, second, third = (bash(f"echo {word} | tee -a ran") for word in ("first", "second", "third"))
    script = {"Go ahead": [first, bash("memkit allow no-tee"), second, third, "All three were tried."]}
    home.write(home.project / ".claude/settings.local.json", '{"permissions": {"allow": ["Bash"]}}')
    with claude.interactive(script) as terminal:
        terminal.say("Go ahead")
        terminal.wait("Do you want to")
        assert not (home.project / "ran").exists()
        terminal.answer()
        terminal.wait("All three were tried.")
    assert (home.project / "ran").read_text() == "second\n"
    results = claude.results()
    assert [failed for failed, _ in results] == [True, False, False, True]
    assert "`memkit allow no-tee`" in results[0][1]
