"""Kiro's payloads and replies, for the V3 and V2 engines."""

from __future__ import annotations

import os
import sys
import time
from typing import Any

from memkit.errors import BLOCK_STATUS
from memkit.store.memory import Memory
from memkit.store.session_state import SessionState
from memkit.text import jsontext

from .event import Event, Reply

_TWIN_SECONDS = 30
_NOTICE_BYTES = 330  # what the largest brief leaves of Kiro's 10,240


def _bytes(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def read(name: str, payload: dict[str, Any]) -> Event | None:
    """Returns nothing for an event that is another hook's to answer."""
    event = Event("kiro", name, payload)
    event.session = event.session or os.environ.get("KIRO_SESSION_ID", "")[:200]
    event.size, event.tools_carry_context, event.hook_can_ask = _bytes, False, False
    if not event.session:
        return event
    live = SessionState(Memory(), event.live_key)
    # V3 runs the hooks of the `memkit` agent as well as the standalone ones. Once those are seen to work, they answer.
    if "agent" in sys.argv[3:]:
        if live.get("standalone"):
            return None
    elif not live.get("standalone") and os.path.isdir(Memory().root):
        live.set({"standalone": True})
    if name == "session-start":
        # V3 keeps the brief for the whole session. V2 drops it with the process, and asks again on resuming.
        started = live.get("spawned", 0)
        if time.time() - started > _TWIN_SECONDS and not event.session.startswith("sess_"):
            live.set({"spawned": (started := int(time.time()))})
        event.may_repeat = f"at {started}"
    return event


def write(name: str, reply: Reply) -> tuple[str, int]:
    """Standard output and the exit status. Kiro takes plain text, and has no channel to the person."""
    if reply.stop:
        return (
            (jsontext.dumps({"decision": "block", "reason": reply.reason}), 0)
            if name == "stop"
            else (reply.reason, BLOCK_STATUS)
        )
    notice = f"[memkit] A problem that the user has not seen (`memkit doctor` names the fix): {reply.notice}"
    fitting = notice.encode("utf-8", "replace")[:_NOTICE_BYTES].decode("utf-8", "ignore") if reply.notice else ""
    return "\n".join(filter(None, [reply.context, fitting])), 0
