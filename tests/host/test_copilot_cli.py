"""The whole loop, in the real Copilot CLI."""

import json
import re
import shutil
import sys

import pytest
import real_claude
from real_copilot import Copilot, bash, patch, tool
from real_host import wait_for

pytestmark = pytest.mark.real_host

BRIEF = "[memkit] What this user"
WORDS = "From now on write commit subjects in the imperative, it reads better in the log"
BLOCK = "---\nguard: {command: touch, mode: block}\n---\n# Never use touch"


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copilot")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def copilot(home, unpacked):
    host = Copilot(home, unpacked)
    home.run("install", "--target", "copilot-cli")
    yield host
    assert home.log == ""


def pre_approve(home):
    home.run("install", "--target", "copilot-cli", "--pre-approve")


def recorded(home):
    return "".join(path.read_text() for path in home.path.glob(".copilot/session-state/*/events.jsonl"))


def taught(home):
    """The `memkit add` command of the installed steering, with the person's words."""
    steering = (home.path / ".copilot/instructions/memkit.instructions.md").read_text()
    command = re.search(r"^memkit add .*$", steering, re.MULTILINE)[0]
    return command.replace("their exact words", "write commit subjects in the imperative")


def test_said_in_copilot_is_known_in_claude_code_and_the_persons_commands_still_ask(home, copilot, claude):
    script = {
        "From now on": [bash(taught(home)), bash("memkit list"), "Saved for all projects."],
        "Drop that": [bash("memkit forget write-commit-subjects-in-the-imperative --yes"), "Left alone."],
    }
    with copilot.interactive(script) as terminal:
        terminal.say(WORDS)
        terminal.wait("2. Yes, and don't ask again for `memkit`")  # the answer that install names
        terminal.answer("2")
        terminal.wait("Saved for all projects.")
        assert copilot.succeeded() == [True, True]
        terminal.say("Drop that")
        terminal.wait("`memkit forget` is the user's to decide")
    assert copilot.sent(0).count("memkit is this user's lasting memory") == 1
    (note,) = home.json("list")["results"]
    assert (note["maturity"], note["scope"], note["evidence"][0]["verified"]) == ("established", "global", True)

    claude.headless("Tidy the readme", ["Done."], cwd=home.repository("blog"))
    assert "- Write commit subjects in the imperative" in claude.sent(0).partition(BRIEF)[2]


def test_said_in_claude_code_is_known_in_copilot_and_nothing_comes_twice(home, copilot, claude):
    with claude.interactive({"From now on": [real_claude.bash(taught(home)), "Saved for all projects."]}) as terminal:
        terminal.say(WORDS)
        terminal.wait("Saved for all projects.")
    assert home.json("list")["results"][0]["maturity"] == "established"

    copilot.headless("Tidy the readme", ["Done."], cwd=home.repository("blog"))
    sent = copilot.sent(0)
    assert "- Write commit subjects in the imperative" in sent.partition(BRIEF)[2]
    for text in (BRIEF, "memkit is this user's lasting memory", "<name>memkit-learn</name>"):
        assert sent.count(text) == 1, text


def test_in_the_home_folder_claude_codes_hooks_do_not_answer_too(home, copilot, installed):
    """There `~/.claude/settings.json` is also the project's."""
    home.note("preferences/tabs", "# Indent with tabs")
    with copilot.interactive({"Tidy": ["All tidy."]}, cwd=home.path) as terminal:
        terminal.say("Tidy the readme")
        terminal.wait("All tidy.")
    assert copilot.sent(0).count(BRIEF) == 1
    assert b"".join(home.snapshot(".memkit/journal").values()).count(b'"injected"') == 1


def test_a_blocked_command_does_not_run(home, copilot):
    home.note("corrections/touch", BLOCK)
    copilot.headless("Make the flag", [bash("cd . && touch flag"), bash("mkdir other"), "Done."], "--allow-all")
    assert "Never use touch" in copilot.results()[0]
    assert [path.name for path in home.project.iterdir()] == ["other"]


def test_a_patch_is_stopped_whole_by_a_guard_on_its_last_file(home, copilot):
    home.note("corrections/generated", "---\nguard: {path: 'gen/**', mode: block}\n---\n# Never edit generated code")
    copilot.env["COPILOT_MODEL"] = "gpt-5.4"
    guarded = patch("*** Add File: a.py", "+x = 1", "*** Add File: gen/b.py", "+y = 2")
    harmless = patch("*** Add File: c.py", "+x = 1", "*** Add File: d.py", "+# see gen/b.py")
    copilot.headless("Add the modules", [guarded, harmless, "Done."], "--allow-all")
    assert "Never edit generated code" in copilot.results()[0]
    assert sorted(path.name for path in home.project.iterdir()) == ["c.py", "d.py"]
    home.run("capture")  # the host writes its file late, and this run was quick
    (session,) = home.json("sessions")["results"]
    assert [text for kind, text in home.story(session["session"]) if kind == "edit"] == ["c.py", "d.py"]


def test_pre_approval_passes_exactly_one_safe_command(home, copilot):
    home.note("preferences/tabs", "# Indent with tabs")
    copilot.headless("List them", [bash("memkit list"), "Done."])
    assert copilot.succeeded() == [False]

    pre_approve(home)
    safe = ["memkit list", 'memkit add domain "Logs are in /var/log/shop; see https://example.com/logs"']
    others = [
        "memkit list && touch flag",
        "memkit list > flag",
        'memkit search "$(touch flag)"',
        "memkit list # it's\ntouch flag # that's",
        "touch flag",
        "memkit forget tabs --yes",
    ]
    copilot.headless("List them", [*map(bash, safe + others), "Done."])
    assert copilot.succeeded() == [True] * len(safe) + [False] * len(others), copilot.results()
    assert list(home.project.iterdir()) == []
    assert len(home.titles()) == 2


@pytest.mark.parametrize("missing", ["launcher", "python"])
def test_calls_run_when_memkit_cannot_start(home, copilot, missing):
    launcher = home.memory / "bin/memkit-hook"
    if missing == "launcher":
        launcher.unlink()
    else:
        launcher.write_text(re.sub(r"(?m)^python=.*", "python=/nonexistent/python", launcher.read_text()))
    long_file = tool(
        "create", path=str(home.project / "long.txt"), file_text="line\n" * 40_000
    )  # more than a pipe holds
    with copilot.interactive({"Make them": [bash("touch flag"), long_file, "Both made."]}, "--allow-all") as terminal:
        terminal.say("Make them")
        terminal.wait("Both made.")
        assert ("Memory is off" in terminal.screen()) == (missing == "python")
    assert sorted(path.name for path in home.project.iterdir()) == ["flag", "long.txt"]


def test_reminders_reach_the_model_and_the_rules_a_subagent(home, copilot):
    home.note("corrections/a", "---\ntitle: Create indexes concurrently\ncues: slow query\n---\nIt locked the table.")
    home.note("corrections/b", "---\ntitle: Migrations must roll back\npaths: '*.sql'\n---\nA release was stuck.")
    write = tool("create", path=str(home.project / "1.sql"), file_text="SELECT 1;")
    launch = tool("task", name="look", description="Look", agent_type="explore", prompt="Survey the files", mode="sync")
    replies = [write, launch, "Done."]
    copilot.headless("Speed up this slow query", replies, "--allow-all", script={"Survey the files": ["Nothing."]})
    assert ("It locked the table." in copilot.sent(0), "A release was stuck." in copilot.sent(0)) == (True, False)
    assert "A release was stuck." in copilot.sent(1)
    assert "standing rules:" in copilot.sent(2)


def test_the_first_prompts_hook_knows_what_the_brief_holds(home, copilot):
    """The host runs the two hooks side by side."""
    home.write(".memkit/knowledge/keep.txt", "Never keep the names of customers.")
    copilot.headless("Tidy the readme", ["Done."])
    assert copilot.sent(0).count("Never keep the names of customers.") == 1


def test_the_brief_is_there_once_after_compaction_and_after_resuming(home, copilot):
    home.note("preferences/tabs", "# Indent with tabs")
    with copilot.interactive({"First job": ["One done."], "Second job": ["Two done."]}) as terminal:
        terminal.say("First job")
        terminal.wait("One done.")
        assert "memkit: " in terminal.screen()  # the start line
        terminal.say("/compact")
        wait_for(lambda: "session.compaction_complete" in recorded(home), terminal.screen)
        terminal.say("Second job")
        terminal.wait("Two done.")
    assert "One done." not in copilot.sent()
    assert copilot.sent().count("- Indent with tabs") == 1

    copilot.headless("Third job", ["Three done."])
    copilot.headless("Fourth job", ["Four done."], "--continue")
    assert "Three done." in copilot.sent()
    assert copilot.sent().count("- Indent with tabs") == 1


def test_the_brief_is_there_after_a_rewind_and_in_a_fork(home, copilot):
    home.note("preferences/tabs", "# Indent with tabs")
    with copilot.interactive({f"Job {number}": [f"Reply {number}."] for number in range(4)}) as terminal:

        def briefs_in_turn(number):
            terminal.say(f"Job {number}")
            terminal.wait(f"Reply {number}.")
            wait_for(lambda: recorded(home).count('"hookType":"agentStop"') >= 2, terminal.screen)
            return copilot.sent().count("- Indent with tabs")

        assert briefs_in_turn(0) == 1
        terminal.say("/rewind")
        for dialog in ("Rewind to a previous point", "Conversation + files"):
            terminal.wait(dialog)
            terminal.answer()
        terminal.wait("Rewound the conversation")
        terminal.press("C-u")  # the prompt has come back into the input
        assert [briefs_in_turn(1), briefs_in_turn(2)] == [1, 1]
        assert "Reply 0." not in copilot.sent()
        terminal.say("/fork")
        terminal.wait("Forked from")
        assert briefs_in_turn(3) in (1, 2)  # one that came with a prompt is copied too


def test_a_required_command_sends_the_agent_back_once_in_words_that_are_not_the_persons(home, copilot):
    home.note("corrections/test", "---\nguard: {path: '*.py', requires: make test, mode: block}\n---\n# Always test")
    first, second = (tool("create", path=str(home.project / name), file_text="x = 1") for name in ("a.py", "b.py"))
    script = {"rule is not yet met": [second, "Still untested."], "Add a module": [first, "Added."]}
    with copilot.interactive({**script, "Thanks": ["Welcome."]}, "--allow-all") as terminal:
        terminal.say("Add a module")
        terminal.wait("Still untested.")
        terminal.say("Thanks")
        terminal.wait("Welcome.")
    assert copilot.sent().count("rule is not yet met") == 1
    home.run("capture")
    (session,) = home.json("sessions")["results"]
    assert [text for kind, text in home.story(session["session"]) if kind == "said"] == ["Add a module", "Thanks"]


def test_what_built_in_commands_write_is_not_the_persons(home, copilot):
    commands = ["/init", "/security-review", "/review the tabs", "/research tab widths", "/fleet fix the tabs"]
    with copilot.interactive({}) as terminal:
        for turns, command in enumerate(commands, start=1):
            terminal.say(command)
            wait_for(lambda turns=turns: recorded(home).count('"hookType":"agentStop"') >= 2 * turns, terminal.screen)
    assert "This message may hold a correction" not in copilot.sent()
    home.run("capture")
    (session,) = home.json("sessions")["results"]
    said = [text for kind, text in home.story(session["session"]) if kind == "said"]
    assert said == ["the tabs", "tab widths", "fix the tabs"]


def test_the_persons_command_does_not_run_under_allow_all_though_the_settings_are_broken(home, unpacked):
    copilot = Copilot(home, unpacked)  # the fixture expects an empty log
    home.run("install", "--target", "copilot-cli")
    home.note("preferences/tabs", "# Indent with tabs")
    home.configure("brief_chars: [")
    home.drop_cache()
    copilot.headless(
        "Drop that", [bash("memkit forget tabs --yes; touch flag"), bash("mkdir other"), "Ok."], "--allow-all"
    )
    assert [path.name for path in home.project.iterdir()] == ["other"]
    home.expect_traceback("not valid YAML")


def test_a_headless_prompt_is_not_the_persons_and_starts_no_learning(home, copilot):
    home.conversation("earlier", days_ago=0).says("We never deploy on Fridays, because support is away")
    home.configure("learn_at_items: 1")
    words = "Always rebase before you merge anything"
    copilot.headless(words, [bash(f'memkit add preference "Rebase first" --quote "{words}"'), "Done."], "--allow-all")
    assert "waits to be learned from." in copilot.sent(0)
    assert "to be learned from. Background learning is due" not in copilot.sent(0)
    assert home.json("show", "rebase-first")["maturity"] == "tentative"


def test_the_background_agent_learns_a_batch_of_claude_codes_without_a_prompt(home, copilot):
    pre_approve(home)
    home.conversation("earlier", days_ago=0).says("We never deploy on Fridays, because support is away")
    home.configure("learn_at_items: 1")
    learning = [
        bash("memkit pending --auto"),
        bash('memkit add decision "Never deploy on Fridays" --quote "We never deploy on Fridays"'),
        bash("memkit reviewed --batch"),
        "Learned one note.",
    ]
    launch = tool(
        "task", name="learn", description="Learn", agent_type="memkit-learner", prompt="One batch", mode="background"
    )
    with copilot.interactive({"One batch": learning, "Fix the header": [launch, "The header is fixed."]}) as terminal:
        terminal.say("Fix the header")
        terminal.wait("The header is fixed.")
        wait_for(lambda: "off the queue" in str(copilot.results()), lambda: f"{terminal.screen()}{copilot.results()}")
    assert "to be learned from. Background learning is due." in copilot.sent(0)
    assert any("# Learn from past sessions" in str(body) and "You keep this" in str(body) for body in copilot.requests)
    assert home.json("show", "never-deploy-on-fridays")["evidence"][0]["verified"]
    assert "One batch" not in home.said()


def test_run_learns_with_safe_commands_and_drafts_only(home, copilot):
    (home.path / ".local/bin/copilot").symlink_to(copilot.program)
    home.conversation("earlier").says("Never commit to main, we always use a branch")
    draft = tool("create", path=str(home.memory / "drafts/why.md"), file_text="Use `$BRANCH`, not main.\n")
    allowed = [
        bash("memkit pending --auto"),
        draft,
        bash('memkit add correction "Never commit to main" --quote "we always use a branch" --file why.md'),
        bash("memkit reviewed {refs}"),
    ]
    refused = [bash(line) for line in ("touch flag", "memkit run", "memkit list; touch flag", "memkit list > flag")]
    refused.append(tool("create", path=str(home.project / "flag"), file_text="x"))
    command = [sys.executable, "-P", "-m", "memkit", "run", "--target", "copilot-cli", "--json"]
    run = json.loads(copilot.run({"[memkit run]": [*allowed, *refused, "All done."]}, *command))
    assert (run["tasks"], run["changes"], run["output"]) == (["learn"], 1, "All done."), copilot.results()
    assert all("This run may use only" in text for text in copilot.results()[len(allowed) :])
    assert list(home.path.rglob("flag")) == []
    assert "Use `$BRANCH`, not main." in home.json("show", "never-commit-to-main")["body"]
    assert home.json("pending")["items"] == []
    home.run("capture")
    assert [one["host"] for one in home.json("sessions")["results"]] == ["claude-code"]
