"""What every host in the registry must do, through its installed hook commands."""

import json

import codex_sessions
import copilot_sessions
import kiro_stores
import pytest

from memkit import hosts


class ClaudeCode:
    """A stand-in for the host: its files, and what it makes of each hook's output."""

    folder = ".claude"

    def __init__(self, home):
        self.home = home

    def write_users_settings(self):
        self.home.write(self.home.settings, '{\n\t"hooks": {"Stop": [ ]},\n\t"permissions": {"allow": ["Read"]}\n}')

    def start_session(self):
        """What the model is told."""
        return self.home.context("SessionStart")

    def send_prompt(self, text):
        """What the model is told."""
        return self.home.context("UserPromptSubmit", prompt=text)

    def refusal_of(self, command):
        """Why a shell command may not run. None if it may."""
        reply = self.home.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
        output = reply.get("hookSpecificOutput", {})
        if output.get("permissionDecision") == "deny":
            return output["permissionDecisionReason"]
        return None

    def finish_turn(self, said):
        """Write a turn to the transcript, then run the stop hook."""
        talk = self.home.conversation("live").says(said).replies("Done.")
        self.home.hook("Stop", transcript_path=str(talk.path))


class Kiro:
    folder = ".kiro"

    def __init__(self, home):
        self.home = home

    def write_users_settings(self):
        rule = "{capability: shell, match: ['git *'], effect: allow}"
        self.home.write(".kiro/settings/permissions.yaml", f"# mine\nrules:\n- {rule}  # git")

    def start_session(self):
        return kiro_stores.output(self.home, "SessionStart")

    def send_prompt(self, text):
        return kiro_stores.output(self.home, "UserPromptSubmit", prompt=text)

    def refusal_of(self, command):
        done = kiro_stores.fire(self.home, "PreToolUse", tool_name="execute_bash", tool_input={"command": command})
        if done.returncode == 0:
            return None
        assert done.returncode == 2
        return done.stderr.decode()

    def finish_turn(self, said):
        kiro_stores.v3(self.home, "live", [kiro_stores.user(said)])
        kiro_stores.output(self.home, "Stop")


class CopilotCli:
    folder = ".copilot"

    def __init__(self, home):
        self.home = home

    def write_users_settings(self):
        self.home.write(".copilot/settings.json", '// mine\n{"theme": "dim"}')
        self.home.write(".copilot/hooks/mine.json", '{"version": 1, "hooks": {}}')

    def start_session(self):
        return copilot_sessions.context(self.home, "sessionStart")

    def send_prompt(self, text):
        return copilot_sessions.context(self.home, "userPromptSubmitted", prompt=text)

    def refusal_of(self, command):
        answer = copilot_sessions.before_command(self.home, command)
        if answer.get("permissionDecision") == "deny":
            return answer["permissionDecisionReason"]
        return None

    def finish_turn(self, said):
        path = copilot_sessions.one_turn(self.home, "live", said)
        copilot_sessions.printed(self.home, "agentStop", transcriptPath=str(path))


class Codex:
    folder = ".codex"

    def __init__(self, home):
        self.home = home

    def write_users_settings(self):
        self.home.write(".codex/hooks.json", '{"description": "mine",\n "hooks": {"Stop": [ ]}}')
        self.home.write(".codex/config.toml", "model = 'mine'  # fast\n\n[tui]\nanimations = false")
        self.home.write(".codex/AGENTS.md", "Be brief.")

    def do_the_persons_step(self):
        self.home.write(".profile", 'PATH="$HOME/.local/bin:$PATH"\n')
        codex_sessions.trust_hooks(self.home)

    def start_session(self):
        return codex_sessions.context(self.home, "SessionStart")

    def send_prompt(self, text):
        return codex_sessions.context(self.home, "UserPromptSubmit", prompt=text)

    def refusal_of(self, command):
        return codex_sessions.refusal(self.home, "Bash", command)

    def finish_turn(self, said):
        path = codex_sessions.write(self.home, "live", codex_sessions.turn(said))
        codex_sessions.hook(self.home, "Stop", transcript_path=str(path))


STAND_INS = {"claude-code": ClaudeCode, "kiro": Kiro, "codex": Codex, "copilot-cli": CopilotCli}


@pytest.fixture(params=hosts.NAMES)
def name(request):
    return request.param


@pytest.fixture
def host(home, name):
    assert name in STAND_INS, f"{name} needs a stand-in in this file: see the guide to adding a host"
    return STAND_INS[name](home)


@pytest.fixture
def running(home, name, host):
    home.run("install", "--target", name)
    yield host
    assert home.log == ""


def test_install_rerun_and_uninstall(home, name, host):
    host.write_users_settings()
    original = home.snapshot(host.folder)
    home.run("install", "--target", name)
    assert b"memkit-hook" in b"".join(home.snapshot(host.folder).values())

    installed = home.snapshot()
    assert "Nothing to change" in home.run("install", "--target", name)
    assert home.snapshot() == installed

    home.run("uninstall", "--target", name)
    assert home.snapshot(host.folder) == original


def test_uninstall_leaves_no_file_where_there_was_none(home, name, running):
    assert home.snapshot(running.folder)
    home.run("uninstall", "--target", name)
    assert home.snapshot(running.folder) == {}


def test_doctor_runs_its_hooks(home, name, running):
    if hasattr(running, "do_the_persons_step"):
        running.do_the_persons_step()
    report = home.json("doctor")
    assert report["ok"]
    ran = [check["name"] for check in report["checks"] if check["detail"] == "ran"]
    assert ran
    assert all(check.startswith(hosts.load(name).title) for check in ran)


def test_brief(home, running):
    home.note("preferences/tabs", "# Indent with tabs")
    assert "Indent with tabs" in running.start_session()


def test_reminder(home, running):
    home.note("corrections/refunds", "---\ncues: [refund webhook]\n---\n# Verify the refund webhook\nIt is replayed.")
    running.start_session()
    assert running.send_prompt("What time is it in Lisbon?") == ""
    assert "It is replayed." in running.send_prompt("Please fix the refund webhook")


def test_block(home, running):
    home.note("corrections/pnpm", "---\nguard: {command: npm install, mode: block}\n---\n# Use pnpm")
    running.start_session()
    assert running.refusal_of("pnpm install") is None
    assert "Use pnpm" in running.refusal_of("npm install left-pad")


def test_capture(home, name, running):
    running.finish_turn("Always pass the time zone explicitly")
    assert b"Always pass the time zone explicitly" in b"".join(home.snapshot(f".memkit/sessions/{name}").values())


def test_its_record_keeps_the_released_keys(home, name, running):
    (path,) = (home.memory / "installed").glob(f"{name}-*.json")
    record = json.loads(path.read_text())
    assert (record["host"], record["root"], record["active"]) == (name, str(home.path / running.folder), True)
    assert record["files"]
    for file, text in record["files"].items():
        assert text in (home.path / running.folder / file).read_text()
