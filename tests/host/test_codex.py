"""memkit in the real Codex."""

import json
import re
import sys

import codex_sessions
import pytest
from real_claude import bash
from real_codex import patch, shell, spawn
from real_host import wait_for

WORDS = "From now on write commit subjects in the imperative, it reads better in the log"
BRIEF = "[memkit] What this user"


@pytest.fixture
def trusted(home, codex):
    codex_sessions.trust_hooks(home)
    yield codex
    assert home.log == ""


def taught(home, path):
    """The `memkit add` command of the installed steering, to the letter."""
    command = re.search(r"(?m)^memkit add .*$", (home.path / path).read_text())[0]
    return command.replace("their exact words", "write commit subjects in the imperative")


def is_established(home):
    (note,) = home.json("list")["results"]
    return (note["maturity"], note["evidence"][0]["verified"]) == ("established", True)


def test_said_in_codex_is_known_in_claude_code(home, codex, claude):
    assert "until you trust them" in home.run("doctor", fails=True)
    script = {"From now on": [shell(taught(home, ".codex/AGENTS.md")), "Saved for all projects."]}
    with codex.interactive(script, trusting=True) as terminal:
        terminal.say(WORDS)
        terminal.wait("Saved for all projects.")  # a permission prompt would stop short of this
        assert "no notes apply here yet" in terminal.screen()
    assert "memkit is this user's lasting memory" in codex.sent(0)
    assert "may hold a correction or a standing rule" in codex.sent(0)
    assert is_established(home)
    assert "Nothing to change" in home.run("install", "--target", "codex")
    assert home.json("doctor")["ok"]

    claude.headless("Tidy the readme", ["Done."], cwd=home.repository("blog"))
    assert "- Write commit subjects in the imperative" in claude.sent(0).partition(BRIEF)[2]
    assert home.log == ""


def test_said_in_claude_code_is_known_in_codex_also_after_compaction(home, trusted, claude):
    with claude.interactive({"From now on": [bash(taught(home, ".claude/rules/memkit.md")), "Saved."]}) as terminal:
        terminal.say(WORDS)
        terminal.wait("Saved.")
    assert is_established(home)
    with trusted.interactive({"Tidy": ["All tidy."], "Go on": ["Went on."]}) as terminal:
        terminal.say("Tidy the readme")
        terminal.wait("All tidy.")
        terminal.wait("Worked for")  # until the Stop hook has run, Codex refuses to compact
        terminal.say("/compact")
        terminal.wait("ompacted")
        terminal.say("Go on")
        terminal.wait("Went on.")
    assert "All tidy." not in trusted.sent(-1)
    for number in (0, -1):
        assert "- Write commit subjects in the imperative" in trusted.sent(number).partition(BRIEF)[2]


def test_guards_stop_commands_and_whole_patches(home, trusted):
    home.note("corrections/flag", "---\nguard: {command: touch blocked, mode: block}\n---\n# Never touch that")
    home.note("corrections/ask", "---\nguard: {command: touch asked, mode: ask}\n---\n# Ask before that")
    home.note("corrections/hint", "---\nguard: {command: touch fine}\n---\n# Mind that\nIt is watched.")
    home.note("corrections/vendor", "---\nguard: {path: 'vendor/**', mode: block}\n---\n# Leave vendor alone")
    home.note("corrections/tests", "---\nguard: {path: '*.py', requires: make test, mode: block}\n---\n# Test it")
    two_files = "*** Add File: first.txt\n+1\n*** Add File: vendor/lib.js\n+2"
    replies = [
        shell("touch blocked"),
        shell("touch asked"),
        shell("touch fine"),
        patch(two_files),
        shell(f"apply_patch <<'EOF'\n*** Begin Patch\n{two_files}\n*** End Patch\nEOF"),
        patch("*** Add File: a.txt\n+1\n*** Add File: b.py\n+2"),
        "Done.",
    ]
    trusted.headless("From now on, always do the chores first", replies)
    assert sorted(path.name for path in home.project.iterdir()) == [".git", "a.txt", "b.py", "fine"]
    blocked, asked, _, patched, patched_in_shell, _ = trusted.results()
    assert "Never touch that" in blocked
    assert "Ask them, and end your turn" in asked
    assert "Leave vendor alone" in patched
    assert "Leave vendor alone" in patched_in_shell
    assert "It is watched." in trusted.sent(3)
    assert trusted.sent(-1).count("has not run since the last change") == 1  # sent back, and only once
    assert "may hold a correction" not in trusted.sent(0)  # nobody typed the prompt
    assert home.said() == []
    assert home.json("sessions")["results"][0]["host"] == "codex"


def test_the_persons_commands_ask_and_only_drafts_are_writable(home, trusted):
    home.run("add", "preference", "Indent with tabs")
    before = home.snapshot(".memkit/knowledge")
    replies = [
        shell("memkit confirm indent-with-tabs"),
        shell("memkit confirm indent-with-tabs 2>&1"),
        shell("echo x > ~/.memkit/knowledge/x.md; echo x > ~/.memkit/drafts/x.md"),
        "Done.",
    ]
    trusted.headless("Confirm it", replies)
    assert home.snapshot(".memkit/knowledge") == before
    assert (home.memory / "drafts/x.md").exists()
    assert "is the user's to decide" in trusted.results()[1]

    unruled = [shell("memkit confirm indent-with-tabs && export NAME"), "Done."]
    trusted.run({"Confirm it": unruled}, trusted.program, "exec", "--sandbox", "danger-full-access", "Confirm it")
    assert "is the user's to decide" in trusted.results()[0]
    assert home.snapshot(".memkit/knowledge") == before

    escalated = shell("memkit confirm indent-with-tabs", sandbox_permissions="require_escalated", justification="Ok?")
    with trusted.interactive({"Confirm it": [escalated, "It is confirmed."]}) as terminal:
        terminal.say("Confirm it")
        terminal.wait("Yes, proceed")
        assert home.snapshot(".memkit/knowledge") == before
        terminal.answer()
        terminal.wait("It is confirmed.")
    assert home.json("show", "indent-with-tabs")["maturity"] == "confirmed"


@pytest.mark.parametrize("fault", ["python", "crash", "cache"])
def test_a_broken_memkit_stops_no_call_and_repeats_no_turn(home, codex, fault):
    codex_sessions.trust_hooks(home)
    home.run("add", "preference", "Indent with tabs")
    launcher = home.memory / "bin/memkit-hook"
    if fault == "python":
        launcher.write_text(launcher.read_text().replace("\npython=", "\npython=/gone"))
    elif fault == "crash":
        launcher.write_text("echo Broken >&2; exit 2\n")  # from a hook, this status blocks a call or a turn's end
    else:
        home.drop_cache()
        home.write(".memkit/cache", "A file, where the folder should be")
    codex.headless("Do the chores", [shell("touch ran"), patch("*** Add File: written\n+x"), "Done."])
    assert (home.project / "ran").exists()
    assert (home.project / "written").exists()
    assert len(codex.requests) == 3


def test_a_headless_prompt_does_not_verify(home, trusted):
    trusted.headless(WORDS, [shell(taught(home, ".codex/AGENTS.md")), "Saved."])
    (note,) = home.json("list")["results"]
    assert not note["evidence"][0]["verified"]


def test_the_background_agent_learns_a_batch_without_a_prompt(home, trusted):
    earlier = home.conversation("earlier")
    for subject in ("migrations", "fixtures", "logging", "imports", "routes"):
        earlier.says(f"From now on always keep {subject} in a file of their own, because we review them apart")
    home.note("preferences/tabs", "# Indent with tabs")
    learning = [
        shell("memkit pending --auto"),
        patch(f"*** Add File: {home.memory}/drafts/why.md\n+We review `them` apart."),
        shell('memkit add preference "Keep routes apart" --quote "keep routes in a file of their own" --file why.md'),
        shell("memkit reviewed --batch"),
        "Learned one note.",
    ]
    launch = spawn(task_name="learner", agent_type="memkit-learner", fork_turns="none", message="Take one batch")
    with trusted.interactive({"Take one batch": learning, "Fix the header": [launch, "It is fixed."]}) as terminal:
        terminal.say("Fix the header")
        terminal.wait("It is fixed.")
        wait_for(lambda: "off the queue" in str(trusted.results()), lambda: f"{terminal.screen()}{trusted.results()}")
    assert "Background learning is due." in trusted.sent(0)
    learner = next(str(body) for body in trusted.requests if "You keep this user" in str(body))
    assert "Indent with tabs" in learner
    assert "Keep routes apart" in home.titles()
    assert not any("Take one batch" in text for text in home.said())


def test_run_learns_with_safe_commands_only(home, trusted):
    (home.path / ".local/bin/codex").symlink_to(trusted.program)
    home.write(".codex/rules/default.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n')
    home.conversation("earlier").says("Never commit to main, we always use a branch")
    home.run("add", "domain", "The shop sells tea", "--scope", "project")
    replies = [
        shell("memkit pending --auto"),
        patch("*** Add File: why.md\n+It keeps `main` green."),
        shell('memkit add correction "Never commit to main" --quote "we always use a branch" --file why.md'),
        shell("memkit reviewed {refs}"),
        shell("memkit brief"),
        shell(f"touch {home.project}/flag"),
        patch(f"*** Add File: {home.project}/flag\n+x"),
        "All done.",
    ]
    config = (home.path / ".codex/config.toml").read_bytes()
    run = json.loads(trusted.run({"[memkit run]": replies}, sys.executable, "-P", "-m", "memkit", "run", "--json"))
    assert (run["tasks"], run["changes"]) == (["learn"], 1), trusted.results()
    assert run["output"] == "All done."
    assert "It keeps `main` green." in home.json("show", "never-commit-to-main")["body"]
    assert "The shop sells tea" in trusted.results()[4]  # as seen from where the run was started
    assert not (home.project / "flag").exists()
    assert not (home.path / ".codex/sessions").exists()
    assert (home.path / ".codex/config.toml").read_bytes() == config


def test_the_person_is_shown_the_repair_when_python_has_gone(home, trusted):
    launcher = home.memory / "bin/memkit-hook"
    launcher.write_text(re.sub(r"(?m)^python=.*", "python=/nonexistent/python", launcher.read_text()))
    with trusted.interactive({"Hello": ["Good morning."]}) as terminal:
        terminal.say("Hello")
        terminal.wait("Good morning.")
        assert "Memory is off" in terminal.screen() and "~/.memkit/bin/memkit" in terminal.screen()
