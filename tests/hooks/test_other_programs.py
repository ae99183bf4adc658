"""Other agents run the hooks in Claude Code's settings too."""

import pytest

from memkit.hosts.claude_code import other_programs

EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd")
OURS = {"session_id": "a", "hook_event_name": "Stop", "transcript_path": "/u/.claude/projects/shop/a.jsonl"}
THEIRS = {**OURS, "transcript_path": "/u/.other/a.jsonl"}
CURSOR = {"conversation_id": "a", "cursor_version": "3.7.21"}
IN_CLAUDE_CODE = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "a", "CLAUDE_PROJECT_DIR": "/shop"}


@pytest.mark.parametrize(
    ("payload", "env", "is_other"),
    [
        ({**THEIRS, **CURSOR}, {}, True),
        ({**THEIRS, "hook_event_name": "stop"}, {}, True),
        ({**THEIRS, "timestamp": "2026-11-01T10:00:00Z"}, {}, True),
        ({"hookEventName": "stop", "sessionId": "a"}, {}, True),
        ({}, {"CURSOR_VERSION": "3.7.21"}, True),
        ({"session_id": "a", "hook_event_name": "Stop"}, {"DEVIN_PROJECT_DIR": "/shop"}, True),
        (THEIRS, {"CLAUDE_PROJECT_DIR": "/shop"}, True),
        ({**THEIRS, **CURSOR, "session_id": "b"}, IN_CLAUDE_CODE, True),
        (OURS, {}, False),
        (OURS, {"CLAUDECODE": "1", "CURSOR_VERSION": "3.7.21"}, False),
        ({**THEIRS, "timestamp": "2026-11-01T10:00:00Z"}, IN_CLAUDE_CODE, False),
    ],
)
def test_who_started_the_hook(monkeypatch, payload, env, is_other):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert other_programs.started_hook(payload) == is_other


def test_another_program_is_never_stopped_and_leaves_no_trace(installed):
    home = installed
    home.note("corrections/push", "---\nguard: {command: git push, mode: block}\n---\n# Never push")
    home.index()
    talk = home.conversation("a").says("Always run the linter")
    fields = {"tool_name": "Bash", "tool_input": {"command": "git push"}, "transcript_path": str(talk.path)}
    before = home.stored()
    for event in EVENTS:
        assert home.hook(event, "a", prompt="Never push", **fields, **CURSOR) == {}
    assert home.stored() == before
    assert home.hook("PreToolUse", "a", **fields)["hookSpecificOutput"]["permissionDecision"] == "deny"
