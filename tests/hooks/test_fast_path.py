"""No hook loads a slow module on its usual path: the notes are indexed, and the session has gone a little further."""

import json
import re

import codex_sessions
import copilot_sessions
import pytest
from kiro_stores import user, v3

from memkit import hosts

SLOW = {"yaml", "jinja2", "typer", "click", "rich", "dataclasses", "pathlib", "logging", "subprocess"}
NOTES = {
    "pnpm": "---\nguard: {command: npm install}\ncues: npm install\n---\n# Use pnpm",
    "force": "---\nguard: {command: git push --force, branch: main, mode: block}\n---\n# Never force-push",
    "tests": "---\nguard: {path: 'src/**', requires: make test, mode: block}\n---\n# Test what you change",
}
# For each host, a way to write a session's transcript.
TRANSCRIPTS = {
    "claude-code": lambda home, name, words: home.conversation(f"sess_{name}").says(words).runs("make lint"),
    "kiro": lambda home, name, words: v3(home, name, [user(words)], ids=name),
    "codex": lambda home, name, words: codex_sessions.write(home, f"sess_{name}", codex_sessions.turn(words)),
    "copilot-cli": lambda home, name, words: copilot_sessions.one_turn(home, f"sess_{name}", words),
}


def installed_commands(home, host):
    """Each hook command in the host's settings, with the event that it is for."""
    found = {}
    for path, content in home.snapshot().items():
        if path.endswith(".json") and not path.startswith(".memkit/"):
            for literal in re.findall(r'"(?:[^"\\]|\\.)*"', content.decode()):
                if "memkit-hook" in literal:
                    found[json.loads(literal)] = re.search(rf"{host.name} ([a-z-]+)", literal)[1]
    return found


class Session:
    """One hook command, run in a session of its own."""

    def __init__(self, home, command, name):
        self.home, self.command, self.name = home, command, name

    def fire(self, **fields):
        """What the hook printed. Its process must have started, and kept clear of the slow modules."""
        record = self.home.write("modules.txt", "")
        payload = {"session_id": f"sess_{self.name}", "cwd": str(self.home.project), **fields}
        done = self.home.shell(self.command, payload, {"WITNESS_MODULES": str(record)})
        self.loaded = set(record.read_text().split())
        assert "memkit.hooks.main" in self.loaded, self.command
        assert self.loaded & SLOW == set(), self.command
        assert len([name for name in self.loaded if name.startswith("memkit.hooks.hosts.")]) == 1
        return (done.stdout + done.stderr).decode()


def play(session, host, event):
    """What usually happens at this event, and the signs that the hook did its work."""
    words = f"Always run the linter in {session.name}"
    TRANSCRIPTS[host.name](session.home, session.name, words)
    shell, editor = host.shell_tools[0], host.editing_tools[0]
    edit = {"path": str(session.home.project / "src/a.py"), "content": "x = 1"}
    if editor == "apply_patch":
        edit = {"command": "*** Begin Patch\n*** Add File: src/a.py\n+x = 1\n*** End Patch"}
    if event == "pre-tool":
        reminder = session.fire(tool_name=shell, tool_input={"command": "npm install"})
        assert ("Use pnpm" in reminder) == host.tools_carry_context
        assert "Never force-push" in session.fire(tool_name=shell, tool_input={"command": "git push --force"})
        assert session.fire(tool_name=editor, tool_input=edit) == ""
    elif event == "post-tool":
        assert session.fire(tool_name=editor, tool_input=edit) == ""
        assert session.fire(tool_name=shell, tool_input={"command": "make test"}) == ""
    elif event in ("session-start", "subagent-start", "prompt"):
        assert "Use pnpm" in session.fire(prompt="npm install it")
    else:
        assert session.fire() == ""
    if event in ("stop", "session-end"):
        assert words.encode() in session.home.stored()


@pytest.mark.parametrize("name", hosts.NAMES)
def test_hooks_work_without_the_slow_imports(home, name):
    host = hosts.load(name)
    home.repository("shop", "git@example.com:acme/shop.git")
    home.run("install", "--target", name)
    home.configure("brief_chars: 5000")
    for title, text in NOTES.items():
        home.note(f"corrections/{title}", text)
    commands = installed_commands(home, host)
    assert {"session-start", "prompt", "pre-tool", "post-tool", "stop"} <= set(commands.values())
    start = next(command for command, event in commands.items() if event == "session-start")
    home.shell(start, {"session_id": "first", "cwd": str(home.project)})
    for number, (command, event) in enumerate(commands.items()):
        session = Session(home, command, f"number{number}x")
        play(session, host, event)
        others = {hosts.module_name(other) for other in hosts.NAMES if other != name}
        assert [module for module in session.loaded if module.removeprefix("memkit.hooks.hosts.") in others] == []
        if event != "session-start":  # which catches up on every host
            assert [module for module in session.loaded if module.removeprefix("memkit.hosts.") in others] == []
    assert home.log == ""


def test_a_session_start_with_nothing_new_loads_nothing_that_reads_transcripts_or_history(home):
    """It lists the transcripts of every host, so this also holds each reader's own imports light."""
    home.run("install", "--target", "claude-code")
    home.note("corrections/pnpm", NOTES["pnpm"])
    TRANSCRIPTS["claude-code"](home, "earlier", "Always run the linter")
    commands = installed_commands(home, hosts.load("claude-code"))
    start = Session(home, next(command for command, event in commands.items() if event == "session-start"), "now")
    home.shell(start.command, {"session_id": "first", "cwd": str(home.project)})
    assert b"Always run the linter" in home.stored()
    assert "Use pnpm" in start.fire()
    assert start.loaded & {"memkit.hosts.codex.reader", "memkit.hosts.copilot_cli.reader"} == set()  # both are absent
    assert (
        start.loaded & {"memkit.transcripts.recorder", "memkit.text.redact", "hashlib", "memkit.store.changes"} == set()
    )
