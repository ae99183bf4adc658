import json

import pytest
from copilot_sessions import answer, before_command, context, hook_command, one_turn, printed

SUBAGENT = {"sessionId": "helper", "agentId": "helper", "parentAgentId": "live"}
REFUNDS = "---\ncues: [refund webhook]\n---\n# Verify the refund webhook\nIt is replayed."


@pytest.fixture(autouse=True)
def installed_in_copilot(home):
    home.run("install", "--target", "copilot-cli")


def decision(reply):
    return reply.get("permissionDecision")


def test_nothing_is_approved_unless_the_person_chose_that_and_then_guards_come_first(home):
    home.note("corrections/undo", "---\nguard: {command: memkit undo, mode: block}\n---\n# Never undo")
    assert before_command(home, "memkit list") == {}
    home.run("install", "--target", "copilot-cli", "--pre-approve")
    lines = ["memkit list", "memkit list && make", "make", "memkit undo", "memkit confirm x", "bin/memkit forget x"]
    assert [decision(before_command(home, line)) for line in lines] == ["allow", None, None, "deny", "ask", "ask"]
    assert before_command(home, "memkit list", env={"MEMKIT_OFF": "1"}) == {}
    assert home.log == ""


def test_the_persons_commands_ask_even_when_the_hook_fails(home):
    home.configure("brief_chars: [")
    home.drop_cache()  # which holds the last settings that could be read
    lines = ["memkit confirm x", "cd docs && memkit forget x --yes", "memkit list", "make"]
    assert [decision(before_command(home, line)) for line in lines] == ["ask", "ask", None, None]
    home.expect_traceback("not valid YAML")


def test_a_write_to_the_memory_asks_but_a_draft_is_left_to_the_host(home):
    paths = [home.memory / "knowledge/preferences/x.md", "../../.memkit/config.yaml", home.memory / "drafts/x.md", "x"]
    replies = [answer(home, "preToolUse", toolName="create", toolArgs={"path": str(path)}) for path in paths]
    assert list(map(decision, replies)) == ["ask", "ask", None, None]


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("edit", {"path": "src/a.py", "old_str": "x", "new_str": "print(1)"}),
        ("create", json.dumps({"path": "src/a.py", "file_text": "print(1)"})),
        ("apply_patch", "*** Begin Patch\n*** Add File: a.md\n+x\n*** Update File: src/a.py\n+print(1)\n*** End Patch"),
    ],
)
def test_guards_see_each_way_of_writing(home, tool, given):
    home.note("corrections/print", "---\nguard: {path: 'src/**', content: 'print', mode: ask}\n---\n# Log, never print")
    reply = answer(home, "preToolUse", toolName=tool, toolArgs=given)
    assert (decision(reply), "Log, never print" in reply["permissionDecisionReason"]) == ("ask", True)


@pytest.mark.parametrize("given", [b"", b"nonsense", b"[]", b'{"toolName": "apply_patch", "toolArgs": 3, "cwd": []}'])
def test_odd_input_denies_nothing(home, given):
    done = home.shell(hook_command(home, "preToolUse"), given)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize("script", [None, "exit 2", "if then", "exec /nonexistent/python", "set -e; false"])
def test_no_hook_fails_when_its_launcher_does(home, script):
    launcher = home.memory / "bin/memkit-hook"
    launcher.unlink()
    if script:
        launcher.write_text(script)
    for trigger in json.loads((home.path / ".copilot/hooks/memkit.json").read_text())["hooks"]:
        assert printed(home, trigger) == []


def test_only_the_persons_part_of_a_prompt_brings_reminders(home):
    home.note("corrections/refunds", REFUNDS)
    skill = 'The user explicitly invoked the "/ship" skill.\n\n<skill-context name="ship">\n{}\n</skill-context>'
    assert context(home, "userPromptSubmitted", prompt=skill.format("Test the refund webhook")) == ""
    notification = "<system_notification>refund webhook</system_notification>"
    assert context(home, "userPromptSubmitted", prompt=notification) == ""
    assert context(home, "userPromptSubmitted", prompt="Fix the refund webhook", **SUBAGENT) == ""
    asked = skill.format("Ship it.\n\nARGUMENTS: fix the refund webhook")
    assert "It is replayed." in context(home, "userPromptSubmitted", prompt=asked)
    assert home.log == ""


@pytest.mark.parametrize(
    "expanded",
    [
        "The user has requested a code review via the /review command. {own}\n\nAdditional instructions: {words}",
        "You are now in fleet mode. {own}\n\nUser request: {words}",
        "<orchestrator_constraint>\nresearch on the following topic:\n\n**{words}**\n\n{own}",
    ],
)
def test_what_a_built_in_command_writes_brings_no_reminder_and_is_not_to_be_saved(home, expanded):
    home.note("corrections/refunds", REFUNDS)
    own = "From now on, never skip the refund webhook."
    assert context(home, "userPromptSubmitted", prompt=expanded.format(own=own, words="the header")) == ""
    asked = expanded.format(own="Go.", words="the refund webhook")
    assert "It is replayed." in context(home, "userPromptSubmitted", prompt=asked)
    assert home.log == ""


def test_after_compaction_the_first_hook_of_the_main_agent_brings_the_brief_once(home):
    home.note("preferences/tabs", "# Indent with tabs")
    assert "Indent with tabs" in context(home, "sessionStart", source="new")
    assert before_command(home, "make") == {}
    for _ in range(2):
        assert printed(home, "preCompact") == []
        assert before_command(home, "make", **SUBAGENT) == {}
        assert "Indent with tabs" in before_command(home, "make")["additionalContext"]
        assert context(home, "userPromptSubmitted", prompt="go on") == ""
    assert "Indent with tabs" in context(home, "sessionStart", source="resume")
    assert home.log == ""


def test_a_subagents_edit_is_owed_by_its_session_and_sends_it_back_once(home):
    home.note("corrections/test", "---\nguard: {path: '*.py', requires: make test, mode: block}\n---\n# Always test")
    home.index()
    edit = {"toolName": "create", "toolArgs": {"path": "a.py", "file_text": "x"}}
    printed(home, "postToolUse", **edit, **SUBAGENT)
    assert answer(home, "agentStop", **SUBAGENT) == {}
    sent_back = answer(home, "agentStop")
    assert sent_back["decision"] == "block"
    printed(home, "userPromptSubmitted", prompt=sent_back["reason"])
    printed(home, "postToolUse", **edit)
    assert answer(home, "agentStop") == {}  # older versions have no stop_hook_active
    assert home.log == ""


def test_the_person_is_shown_a_problem(home):
    home.configure("brief_chars: [")
    shown = [one["message"] for one in printed(home, "sessionStart") if one.get("type") == "progress"]
    assert any("config.yaml" in message and "memkit doctor" in message for message in shown)
    home.expect_traceback("not valid YAML")


def test_a_session_start_in_either_host_catches_up_on_the_other(home, installed):
    home.conversation("earlier").says("Never deploy on Fridays")
    printed(home, "sessionStart")
    assert b"Never deploy on Fridays" in b"".join(home.snapshot(".memkit/sessions").values())
    one_turn(home, "s1", "Always sign tags")
    home.hook("SessionStart")
    assert b"Always sign tags" in b"".join(home.snapshot(".memkit/sessions").values())
