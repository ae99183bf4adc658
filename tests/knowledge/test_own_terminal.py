"""What the person types at their own terminal is theirs. No agent's call passes for that."""

import os
import pty
import subprocess
import sys

import pytest

MEMKIT = [sys.executable, "-P", "-m", "memkit"]
RUN_IT = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
ADD = ("add", "preference", "Use British spelling")


def at_terminal(home, *arguments, env=None, owner="terminal"):
    """Run memkit on a terminal that a program of this name has opened. Returns its exit code."""
    program = home.path / owner
    if not program.exists():
        program.symlink_to(os.path.realpath(sys.executable))
    near, far = pty.openpty()
    try:
        command = [program, "-c", RUN_IT, *MEMKIT, *arguments]
        return subprocess.call(command, cwd=home.project, env={**home.env, **(env or {})}, stdin=far, stdout=far)
    finally:
        os.close(near)
        os.close(far)


def test_the_persons_add_is_confirmed_and_theirs(home):
    assert at_terminal(home, *ADD) == 0
    assert home.json("show", "use-british-spelling")["maturity"] == "confirmed"
    assert "inferred" not in home.run("brief")
    assert "agent" not in home.run("log")


def test_the_person_retires_a_note_without_a_quote(home):
    note = home.established("preference", "Write every title in capitals")
    assert at_terminal(home, "update", note["id"], "--status", "archived") == 0
    assert home.titles() == []


@pytest.mark.parametrize(
    "how",
    [
        {"env": {"CLAUDECODE": "1"}},
        {"env": {"KIRO_SESSION_ID": "k1"}},
        {"env": {"TERM_PROGRAM": "kiro"}},
        {"env": {"CODEX_THREAD_ID": "t1"}},
        {"owner": "kiro-cli-chat"},
        {"owner": "codex"},
    ],
)
def test_an_agent_with_a_terminal_is_still_an_agent(home, how):
    assert at_terminal(home, *ADD, **how) == 0
    assert home.json("show", "use-british-spelling")["maturity"] == "tentative"
    assert at_terminal(home, "add", "domain", "A file", "--file", home.write("private.md", "Text."), **how) == 1


def test_file_is_confined_to_drafts_whenever_the_caller_may_be_an_agent(home):
    private = home.write("private.md", "The text.")
    refused = home.spawn("add", "domain", "A file", "--file", private)
    assert (refused.returncode, home.titles()) == (1, [])
    assert "drafts" in refused.stderr
    assert at_terminal(home, "add", "domain", "A file", "--file", private) == 0
    assert home.json("show", "a-file")["body"] == "The text."


def test_the_persons_add_is_undone_as_one_act_and_only_by_them(home):
    assert at_terminal(home, *ADD) == 0
    assert at_terminal(home, "undo", owner="codex") == 1
    assert at_terminal(home, "undo") == 0
    assert home.titles("list", "--all") == []
