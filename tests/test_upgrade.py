"""A home that the first release installed and used. The package is then upgraded, and nothing else is touched."""

import json
import shutil
import subprocess
import sys

import pytest
from kiro_stores import fire, output, user, v3
from scratch_home import REPOSITORY, require

pytestmark = pytest.mark.skipif(sys.version_info >= (3, 15), reason="the first release does not start on this Python")

RELEASE = "bac7421"
USERS_SETTINGS = {
    ".claude/settings.json": '{\n\t"model": "opus",\n\t"permissions": {"allow": ["Bash(ls *)"]}\n}',
    ".kiro/settings/permissions.yaml": "# mine\nrules:\n  - {capability: shell, match: [ls], effect: allow}\n",
    ".kiro/settings/cli.json": '{"chat.defaultAgent": "mine"}\n',
}
QUESTIONS = [
    ["list", "--all"],
    ["show", "install-packages-with-pnpm"],
    ["search", "pnpm"],
    ["search", "linter", "--sessions"],
    ["sessions"],
    ["sessions", "past"],
    ["pending", "--all"],
    ["review"],
    ["log"],
    ["backtest", "never-force-push"],
]
NOTES = {
    "domain/ledger": "---\ncues: [ledger rounding]\n---\n# The ledger rounds half to even",
    "corrections/tests": "---\nguard: {path: 'src/**', requires: make test, mode: block}\n---\n# Test what you change",
}


@pytest.fixture
def release(home, tmp_path):
    command = ["git", "-c", "safe.directory=*", "-C", REPOSITORY, "archive", "-o", tmp_path / "release.tar", RELEASE]
    require(subprocess.run(command, capture_output=True).returncode == 0, f"the git history back to {RELEASE}")
    shutil.unpack_archive(tmp_path / "release.tar", tmp_path / "release")
    return tmp_path / "release"


def ask(home, *arguments):
    """Through the launcher, and so of whichever memkit is installed."""
    command = [home.memory / "bin/memkit", *arguments, "--json"]
    done = subprocess.run(command, cwd=home.project, env=home.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def use(home):
    """Install in both hosts, and leave something of every kind that memkit stores."""
    home.repository("shop", "git@example.com:acme/shop.git")
    for path, text in USERS_SETTINGS.items():
        home.write(path, text)
    home.talk = home.conversation("past").says("no, we use pnpm here").runs("git push --force")
    home.talk.says("Always run the linter").replies("I will.")
    v3(home, "past", [user("Never squash a merge")])
    for arguments in (["--target", "claude-code"], ["--target", "kiro", "--default-agent"]):
        assert home.spawn("install", *arguments).returncode == 0
    for name, text in NOTES.items():
        home.note(name, text)
    ask(home, "add", "correction", "Install packages with pnpm", "--quote", "no, we use pnpm here")
    ask(home, "add", "correction", "Never force-push", "--guard", "command=git push --force")
    ask(home, "confirm", "never-force-push", "--guard", "block")
    home.write(home.project / ".memkit/domain/team.md", "---\nguard: {command: make deploy}\n---\n# No deploys by hand")
    ask(home, "trust")
    ask(home, "confirm", "team", "--guard", "block")
    home.before_update = home.snapshot(".memkit/knowledge/corrections")
    ask(home, "update", "install-packages-with-pnpm", "--body", "npm writes a second lock file.")
    home.context(session="running")
    output(home, "SessionStart", "sess_running")


@pytest.fixture
def released(home, python, release):
    python.install(release)
    use(home)
    return home


@pytest.fixture
def upgraded(released, python):
    python.install(REPOSITORY)
    return released


def assert_guards_block(home):
    for command, title in (("git push --force", "Never force-push"), ("make deploy", "No deploys by hand")):
        reply = home.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})["hookSpecificOutput"]
        assert reply["permissionDecision"] == "deny"
        assert title in reply["permissionDecisionReason"]
        for trigger in ("PreToolUse", "preToolUse"):
            done = fire(home, trigger, trigger, tool_name="execute_bash", tool_input={"command": command})
            assert (done.returncode, title.encode() in done.stderr) == (2, True)


def assert_requires_sends_back(home, session):
    home.hook("PostToolUse", session, tool_name="Edit", tool_input={"file_path": "src/a.py"})
    assert "`make test` has not run" in home.hook("Stop", session)["reason"]
    output(home, "PostToolUse", f"sess_{session}", tool_name="fs_write", tool_input={"path": "src/a.py"})
    assert "`make test` has not run" in json.loads(output(home, "Stop", f"sess_{session}"))["reason"]


def test_a_running_session_keeps_its_guards(upgraded):
    assert_guards_block(upgraded)
    assert_requires_sends_back(upgraded, "running")


def test_requires_holds_when_a_write_is_the_first_event(upgraded):
    assert_requires_sends_back(upgraded, "running")


def test_reminders_and_briefs_arrive(upgraded):
    home, prompt = upgraded, "fix the ledger rounding"
    assert "half to even" in home.context("UserPromptSubmit", prompt=prompt)
    assert "half to even" in output(home, "UserPromptSubmit", prompt=prompt)
    for brief in (
        home.context(session="new"),
        output(home, "SessionStart", "sess_new"),
        output(home, "agentSpawn", "v2"),
    ):
        assert "Install packages with pnpm" in brief
        assert "No deploys by hand" in brief
    assert home.log == ""


def test_answers_stay_capture_goes_on_and_a_change_is_undone(released, python):
    home = released
    answers = [ask(home, *question) for question in QUESTIONS]
    summaries = home.snapshot(".memkit/sessions")
    story = ask(home, "sessions", "past")["items"]
    python.install(REPOSITORY)
    assert [ask(home, *question) for question in QUESTIONS] == answers
    assert ask(home, "capture")["sessions"] == 0
    assert home.snapshot(".memkit/sessions") == summaries

    home.hook("Stop", "past", transcript_path=str(home.talk.says("Write dates in full").path))
    v3(home, "past", [user("Never squash a merge"), user("Sign every tag")])
    output(home, "Stop", "sess_past")
    written = b"".join(home.snapshot(".memkit/sessions").values())
    for words in (b"Always run the linter", b"Write dates in full", b"Never squash a merge", b"Sign every tag"):
        assert written.count(words) == 1
    assert ask(home, "sessions", "past")["items"][:-1] == story

    ask(home, "undo")
    assert home.snapshot(".memkit/knowledge/corrections") == home.before_update


@pytest.mark.parametrize("reinstall", [True, False])
def test_uninstalling_restores_the_users_settings(upgraded, reinstall):
    home = upgraded
    knowledge = home.snapshot(".memkit/knowledge")
    if reinstall:
        home.run("install")
        installed = home.snapshot(".claude") | home.snapshot(".kiro") | home.snapshot(".memkit/bin")
        home.run("install")
        assert home.snapshot(".claude") | home.snapshot(".kiro") | home.snapshot(".memkit/bin") == installed
        assert_requires_sends_back(home, "later")
        assert_guards_block(home)
    home.run("uninstall")
    left = home.snapshot(".claude") | home.snapshot(".kiro")
    transcripts = (".claude/projects/", ".kiro/sessions/")
    assert {path: data.decode() for path, data in left.items() if not path.startswith(transcripts)} == USERS_SETTINGS
    assert home.snapshot(".memkit/knowledge") == knowledge


@pytest.mark.parametrize("added_since", ["", "  - {capability: shell, match: [make], effect: allow}\n"])
def test_kiro_rules_that_the_release_switched_off_come_back(home, python, release, added_since):
    original = '{"rules": [{"capability": "shell", "match": ["terraform destroy"], "effect": "deny"}]}'
    as_json = home.write(".kiro/settings/permissions.json", original)
    as_yaml = as_json.with_suffix(".yaml")
    python.install(release)
    assert home.spawn("install", "--target", "kiro").returncode == 0
    as_yaml.write_text(as_yaml.read_text() + added_since)
    python.install(REPOSITORY)
    assert "switches off your rules in permissions.json" in home.run("doctor", fails=True)
    home.run("install", "--target", "kiro")
    assert as_yaml.exists() == bool(added_since)
    in_force = as_yaml if added_since else as_json
    assert all(rule in in_force.read_text() for rule in ("terraform destroy", "memkit add *", added_since))
    assert home.json("doctor")["ok"]
    home.run("uninstall", "--target", "kiro")
    assert as_json.read_text() == original
    assert all(rule in in_force.read_text() for rule in ("terraform destroy", added_since))
    assert "memkit" not in in_force.read_text()
