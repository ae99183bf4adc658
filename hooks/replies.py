"""A reply in the JSON that several hosts share."""

import json
import os

from memkit.hosts.host import EventName
from memkit.text import jsontext

from .event import Reply

# The hosts' names for the events whose output reaches the model.
_TRIGGERS: dict[EventName, str] = {
    "session-start": "SessionStart",
    "subagent-start": "SubagentStart",
    "prompt": "UserPromptSubmit",
    "pre-tool": "PreToolUse",
}


def _permission_decision(reply: Reply) -> dict[str, str]:
    decision = "deny"
    if reply.stop == "ask":
        decision = "ask"
    return {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reply.reason}


def as_json(name: EventName, reply: Reply) -> str:
    """Empty if there is nothing to say."""
    output: jsontext.JsonObject = {}
    if reply.stop and name == "stop":
        output.update(decision="block", reason=reply.reason)
    elif reply.stop:
        output["hookSpecificOutput"] = _permission_decision(reply)
    elif reply.context:
        output["hookSpecificOutput"] = {"hookEventName": _TRIGGERS[name], "additionalContext": reply.context}
    if message := "\n".join(reply.for_the_person()):
        output["systemMessage"] = f"memkit: {message}"
    if not output:
        return ""
    if os.name == "nt":
        return json.dumps(output)  # in ASCII, since PowerShell may pass it through the console's code page
    return jsontext.dumps(output)
