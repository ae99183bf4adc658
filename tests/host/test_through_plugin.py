"""The plugin in the real Claude Code. Its set-up installs from a folder of wheels, which needs a package index."""

import contextlib
import json
import re
import subprocess
import sys
import tomllib

import pytest
from plugin_home import NAME, Plugin, copy_repository
from real_claude import Claude, bash, tool
from real_host import wait_for
from scratch_home import REPOSITORY
from test_packaging import index_settings

STEERING = "memkit is this user's lasting memory"
URL = "https://localhost/memkit.git"
SKILLS = [path.parent.name for path in REPOSITORY.glob("skills/*/SKILL.md")]


@pytest.fixture
def claude(home):
    """memkit is not installed, and the plugin is, from a git URL. The host takes no `file:` URL, so git maps one."""
    host = Claude(home)
    host.clone = copy_repository(home.repository("a clone"))
    commit(home, host.clone)
    home.write(".gitconfig", f'[url "{host.clone.as_uri()}"]\ninsteadOf = {URL}\n')
    host.env["GIT_CONFIG_GLOBAL"] = str(home.path / ".gitconfig")
    manage(host, "marketplace", "add", URL)
    manage(host, "install", NAME)
    yield host
    Plugin(home).wait()


def commit(home, clone):
    home.git(clone, "add", ".")
    home.git(clone, "commit", "-m", "A version")


def manage(claude, *arguments):
    command = [*claude.unshare, claude.program, "plugin", *arguments]
    env = claude.env | {"ANTHROPIC_API_KEY": ""}  # with a key, it first spends a while trying to reach its server
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def set_up_by_hand(home, claude):
    plugin = Plugin(home)
    (plugin.root,) = plugin.root.parent.iterdir()
    return plugin.set_up_by_hand()


def put_python_first(home, claude, script):
    """The set-up takes the first `python3` on the PATH."""
    home.write("first/python3", f"#!/bin/sh\n{script}\n").chmod(0o755)
    claude.env["PATH"] = f"{home.path}/first:{claude.env['PATH']}"


@contextlib.contextmanager
def set_up_held_back(home, claude, then):
    """The set-up cannot get on while the file that this yields is there."""
    gate = home.write("gate", "")
    put_python_first(home, claude, f'while [ -e "{gate}" ]; do sleep 1; done; {then}')
    try:
        yield gate
    finally:
        gate.unlink(missing_ok=True)


def offer_wheels(home, claude):
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())
    needed = [*project["build-system"]["requires"], *project["project"]["dependencies"]]
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", home.path / "wheels", *needed]
    subprocess.run(command, env={**index_settings(), **home.env}, check=True)
    claude.env |= {"PIP_CONFIG_FILE": "/dev/null", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(home.path / "wheels")}


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_the_marketplace_and_the_plugin_are_valid(claude):
    for path in (claude.clone, claude.clone / ".claude-plugin/plugin.json"):
        assert "Validation passed" in manage(claude, "validate", path)


def test_from_first_use_through_the_loop_to_an_update(home, claude):
    plugin = Plugin(home)
    offer_wheels(home, claude)
    before = home.conversation("before", days_ago=3)
    for subject in ("migrations", "fixtures", "logging", "imports", "routes"):
        before.says(f"From now on always keep {subject} in a file of their own, because we review them apart")
    save = 'memkit add preference "Write commit subjects in the imperative" --scope global'
    save += ' --quote "write commit subjects in the imperative"'
    script = {"Good morning": ["Hello."], "The user asked for": ["Rules added."], "Are you there": ["Still here."]}
    held_back = set_up_held_back(home, claude, then=f'exec "{sys.executable}" "$@"')
    with held_back as gate, claude.interactive(script) as terminal:
        terminal.wait("memkit is setting itself up in the background")
        terminal.say("Good morning")
        terminal.wait("Hello.")
        assert not home.memory.exists()
        gate.unlink()
        plugin.wait()
        assert "Installed" in (plugin.data / "set-up.log").read_text()
        terminal.say("Are you there")
        terminal.wait("Run /memkit:permissions once")
        terminal.wait("Still here.")
        terminal.say("/memkit:permissions")
        wait_for(lambda: "Bash(memkit add *)" in home.settings.read_text(), terminal.screen)
        terminal.wait("Rules added.")
    assert claude.sent().count(STEERING) == 1

    with claude.interactive({"From now on": [bash(save), "Saved."]}) as terminal:
        terminal.say("From now on write commit subjects in the imperative, it reads better")
        terminal.wait("Saved.")  # a permission prompt would stop short of this
    assert claude.sent().count(STEERING) == 1
    assert home.json("show", "write-commit-subjects-in-the-imperative")["maturity"] == "established"

    with claude.interactive({"Tidy the readme": ["Done."]}, home.repository("blog")) as terminal:
        terminal.say("Tidy the readme")
        terminal.wait("Done.")
    assert "- Write commit subjects in the imperative" in claude.sent(0).partition("[memkit] What this user")[2]
    assert "to be learned from. Background learning is due" not in claude.sent(0)
    assert "in a file of their own" not in home.run("pending", "--auto")
    assert "in a file of their own" in home.run("pending")

    skill = home.path / ".claude/skills/memkit-learn/SKILL.md"
    skill.write_text(skill.read_text() + "\nWrite every title in Dutch.\n")
    replace_in(claude.clone / "skills/memkit-learn/SKILL.md", "# Learn from past sessions", "# Learn anew")
    replace_in(claude.clone / "memkit/__init__.py", '__version__ = "', '__version__ = "9')
    commit(home, claude.clone)
    manage(claude, "marketplace", "update", "memkit")
    manage(claude, "update", NAME)
    with claude.interactive({}):
        wait_for(plugin.lock.exists)
    plugin.wait()  # the update outlives the session
    assert ("# Learn anew" in skill.read_text(), "in Dutch." in skill.read_text()) == (True, True)
    launcher = home.memory / "bin/memkit"
    assert subprocess.check_output([launcher, "--version"], text=True).startswith("memkit 9")
    doctor = subprocess.run([launcher, "doctor"], capture_output=True, text=True)
    assert doctor.returncode == 0, doctor.stdout
    upgrade = subprocess.run([launcher, "upgrade"], capture_output=True, text=True)
    assert f"claude plugin update {NAME}" in upgrade.stderr
    assert home.log == ""


def test_the_set_up_outlives_a_session_that_ends_first(home, claude):
    with set_up_held_back(home, claude, then='[ "$1" = -I ]'):
        assert claude.headless("Good morning", ["Hello."]).strip() == "Hello."
        assert Plugin(home).lock.exists()
    wait_for((Plugin(home).data / "news").exists)


def test_a_set_up_that_fails_is_told_to_the_person(home, claude):
    put_python_first(home, claude, '[ "$1" = -I ] || { echo "No space left on device"; exit 1; }')
    with claude.interactive({"Good morning": ["Hello."], "memkit is not set up yet": ["Try later."]}) as terminal:
        terminal.wait("memkit is setting itself up in the background")
        wait_for((Plugin(home).data / "news").exists, terminal.screen)
        Plugin(home).wait()
        terminal.say("Good morning")
        terminal.wait("memkit could not be set up. No space left on device")
        terminal.wait("Hello.")
        terminal.say("/memkit:permissions")
        terminal.wait("Try later.")


def test_the_rules_can_be_asked_for_again(home, claude):
    set_up_by_hand(home, claude)
    home.run("install", "--pre-approve")  # from now on the host asks before `memkit install`
    with claude.interactive({"Installed for Claude Code": ["They were there."]}) as terminal:
        terminal.say("/memkit:permissions")
        terminal.wait("They were there.")


@pytest.mark.parametrize("first", ["memkit", "plugin"])
def test_leaving_in_either_order_keeps_only_the_notes(home, claude, first):
    set_up_by_hand(home, claude)
    home.run("install", "--pre-approve")
    home.note("preferences/tabs", "# Indent with tabs")
    if first == "memkit":
        home.run("uninstall")
        claude.headless("Good morning", ["Hello."])
        assert (STEERING in claude.sent(0), "Indent with tabs" in claude.sent(0)) == (False, False)
    manage(claude, "uninstall", NAME)
    if first == "plugin":
        assert "was removed or disabled" in home.run("status")
        home.run("uninstall")
    manage(claude, "marketplace", "remove", "memkit")
    claude.headless("Good morning", ["Hello."])
    assert "memkit" not in claude.sent(0)
    assert "memkit" not in home.settings.read_text()
    assert list(home.path.glob(".claude/memkit*")) + list(home.path.glob(".claude/*/memkit*")) == []
    assert home.titles() == ["Indent with tabs"]


def test_the_marketplace_may_be_a_folder(home, claude):
    manage(claude, "marketplace", "remove", "memkit")
    manage(claude, "marketplace", "add", claude.clone)
    manage(claude, "install", NAME)
    plugin = Plugin(home)
    plugin.root = claude.clone
    plugin.set_up_by_hand()
    claude.headless("Good morning", ["Hello."])
    assert claude.sent(0).count(STEERING) == 1


@pytest.mark.parametrize("route", ["plugin", "plugin and settings"])
def test_everything_arrives_once(home, claude, route):
    if route == "plugin":
        set_up_by_hand(home, claude)
    else:
        home.run("install", "--target", "claude-code")
    home.note("preferences/tabs", "# Indent with tabs")
    launch = tool(
        "Agent", subagent_type="general-purpose", description="Look", prompt="Survey", run_in_background=False
    )
    claude.headless("Delegate it", [launch, "Done."], script={"Survey": ["Nothing there."]})
    for request in (claude.sent(0), claude.sent(1)):
        assert (request.count(STEERING), request.count("- Indent with tabs")) == (1, 1)
    listed = re.findall(r"\\n- ([\w:-]*memkit[\w:-]*): ", claude.sent(0))
    assert sorted(listed) == sorted([*SKILLS, "memkit-learner", "memkit-dreamer"])
    assert (Plugin(home).data / "root").exists()

    claude.headless("/compact", ["A summary."], "--continue")
    claude.headless("Carry on", ["Done."], "--continue")
    assert "Delegate it" not in claude.sent(0)
    assert (claude.sent(0).count(STEERING), claude.sent(0).count("- Indent with tabs")) == (1, 1)


def test_a_guard_blocks(home, claude):
    set_up_by_hand(home, claude)
    home.note(
        "corrections/a", "---\ntitle: Never touch the flag file\nguard: {command: touch flag, mode: block}\n---\n"
    )
    claude.headless("Do it", [bash("touch flag"), "Done."], "--allowedTools", "Bash")
    assert "Never touch the flag file" in claude.results()[0][1]
    assert not (home.project / "flag").exists()


@pytest.mark.parametrize(("agent", "skill"), [("memkit-learner", "memkit-learn"), ("memkit-dreamer", "memkit-dream")])
def test_a_background_agent_has_its_skill_and_its_commands(home, claude, agent, skill):
    plugin = set_up_by_hand(home, claude)
    home.run("install", "--pre-approve")
    assert f"`{agent}`" in plugin.steering.read_text()
    launch = tool("Agent", subagent_type=agent, description="Work", prompt="Take your turn")
    script = {"Take your turn": [bash("memkit status"), "Finished."], "Fix the header": [launch, "It is fixed."]}
    with claude.interactive(script) as terminal:
        terminal.say("Fix the header")
        wait_for(lambda: any("Notes:" in text for _, text in claude.results()), terminal.screen)
    heading = re.search(r"(?m)^# .*", (REPOSITORY / "skills" / skill / "SKILL.md").read_text())[0]
    assert any(heading in str(body) and "Take your turn" in str(body) for body in claude.requests)


def test_run_needs_no_permission_rules_and_is_held_to_safe_commands(home, claude):
    set_up_by_hand(home, claude)
    home.settings.write_text(json.dumps(json.loads(home.settings.read_text()) | {"permissions": {"allow": ["Bash"]}}))
    (home.path / ".local/bin/claude").symlink_to(claude.program)
    home.conversation("earlier").says("Never commit to main, we always use a branch")
    replies = [
        tool("Write", file_path=str(home.memory / "drafts/why.md"), content="Reviews happen on branches."),
        bash('memkit add correction "Never commit to main" --quote "we always use a branch" --file why.md'),
        bash("touch flag"),
        "All done.",
    ]
    command = claude.beside_model({"[memkit run]": replies}, sys.executable, "-P", "-m", "memkit", "run")
    done = subprocess.run(command, cwd=home.project, env=claude.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [failed for failed, _ in claude.results()] == [False, False, True]
    assert home.titles() == ["Never commit to main"]
