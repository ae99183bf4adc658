"""Other agents that run the hooks in Claude Code's settings: Cursor, Copilot in VS Code, Grok, Devin and more.

Their tools, transcripts and ways of ending a turn differ, so a hook that one of them starts does nothing.
"""

import os

from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import text_in

_THEIR_KEYS = ("cursor_version", "conversation_id", "workspace_roots", "hookEventName", "sessionId", "timestamp")
_THEIR_VARIABLES = (
    "CURSOR_VERSION",
    "CURSOR_PROJECT_DIR",
    "COPILOT_PROJECT_DIR",
    "GROK_HOOK_EVENT",
    "DEVIN_PROJECT_DIR",
)


def _is_claude_codes_transcript(path: str) -> bool:
    project = os.path.dirname(path)
    return path.endswith(".jsonl") and os.path.basename(os.path.dirname(project)) == "projects"


def started_hook(payload: JsonObject) -> bool:
    """Variables alone prove little, since each program may be started in the other's terminal. In doubt, no."""
    session = text_in(payload, "session_id")
    if session and session == os.environ.get("CLAUDE_CODE_SESSION_ID"):
        return False  # whatever keys a later Claude Code may add
    if any(key in payload for key in _THEIR_KEYS) or text_in(payload, "hook_event_name")[:1].islower():
        return True
    if _is_claude_codes_transcript(text_in(payload, "transcript_path")):
        return False
    if any(os.environ.get(name) for name in _THEIR_VARIABLES):
        return True
    # A program that is not known here still sets the variable that hooks rely on, but not Claude Code's own mark.
    return "CLAUDE_PROJECT_DIR" in os.environ and "CLAUDECODE" not in os.environ
