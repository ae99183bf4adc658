"""Claude Code's payloads and replies."""

from __future__ import annotations

import os
from typing import Any

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import jsontext

from .event import Event, Reply

_NAMES = {
    "session-start": "SessionStart",
    "subagent-start": "SubagentStart",
    "prompt": "UserPromptSubmit",
    "pre-tool": "PreToolUse",
}


def read(name: str, payload: dict[str, Any]) -> Event | None:
    """Returns nothing for a prompt that the host itself wrote."""
    event = Event("claude-code", name, payload)
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    if attended == "0" or (not attended and os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")):
        event.attended = False
    if event.prompt.lstrip().startswith("<"):
        from memkit.hosts.claude_code.prompts import persons_words

        event.prompt = persons_words(event.prompt)[0]
        return event if event.prompt else None
    return event


def _put_on_path() -> None:
    """Let the agent's shell run `memkit` by name, whatever the user's PATH."""
    script, folder = os.environ.get("CLAUDE_ENV_FILE"), Memory().path("bin")
    if script and os.path.isdir(folder):
        line = "export PATH='{}':\"$PATH\"".format(folder.replace("'", "'\\''"))
        try:
            if line.encode() not in (files.read(script) or b""):
                files.append_line(script, line)
        except OSError:
            return


def write(name: str, reply: Reply) -> tuple[str, int]:
    """Standard output and the exit status."""
    if name == "session-start":
        _put_on_path()
    output: dict[str, Any] = {}
    if reply.context:
        output["hookSpecificOutput"] = {"hookEventName": _NAMES[name], "additionalContext": reply.context}
    if reply.stop and name == "stop":
        output.update(decision="block", reason=reply.reason)
    elif reply.stop:
        decision = {
            "permissionDecision": "ask" if reply.stop == "ask" else "deny",
            "permissionDecisionReason": reply.reason,
        }
        output["hookSpecificOutput"] = {"hookEventName": _NAMES[name], **decision}
    if reply.notice:
        output["systemMessage"] = f"memkit: {reply.notice}\nRun `memkit doctor` for the fix."
    return jsontext.dumps(output) if output else "", 0
