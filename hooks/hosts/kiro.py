"""Kiro's payloads and replies, for the V3 and V2 engines."""

import os
import time

from memkit.errors import BLOCK_STATUS
from memkit.hosts.kiro import HOST, NOTICE_BYTES
from memkit.store.session_state import SessionState
from memkit.text import jsontext

from .. import payload
from ..event import Event, Reply
from . import Adapter, Call, Output

_V3_SESSION_PREFIX = "sess_"
_SAME_START_SECONDS = 30


def _record_start(state: SessionState, session: str) -> int:
    """Returns a time that is the same for all hooks of one start.

    V3 keeps the brief for the whole session. V2 drops it with the process, and asks again on resuming.
    """
    started = state.host_number("spawned")
    is_v2 = not session.startswith(_V3_SESSION_PREFIX)
    if is_v2 and time.time() - started > _SAME_START_SECONDS:
        started = int(time.time())
        state.set_host_number("spawned", started)
    return started


def _notice_for_model(notice: str) -> str:
    text = f"[memkit] A problem that the user has not seen (`memkit doctor` names the fix): {notice}"
    return text.encode("utf-8", "replace")[:NOTICE_BYTES].decode("utf-8", "ignore")


class Kiro:
    def receive(self, call: Call) -> Event | None:
        """V3 runs the `memkit` agent's hooks as well as the standalone ones. Once those have run, they alone answer."""
        event = payload.to_event(HOST, call.name, call.payload)
        if not event.session:
            session = os.environ.get(HOST.session_variable, "")
            event = event._replace(session=session[: payload.MAX_SESSION_CHARS])
        if not event.session:
            return event

        state = SessionState(call.memory, event.context_key)
        from_agent = "agent" in call.arguments
        standalone_has_run = state.host_number("standalone")
        if from_agent and standalone_has_run:
            return None
        if not from_agent and not standalone_has_run and os.path.isdir(call.memory.root):
            state.set_host_number("standalone", 1)

        if call.name == "session-start":
            started = _record_start(state, event.session)
            event = event._replace(may_repeat=f"at {started}")
        return event

    def respond(self, call: Call, reply: Reply) -> Output:
        """Kiro takes plain text, and has no channel to the person."""
        if reply.stop and call.name == "stop":
            return Output(jsontext.dumps({"decision": "block", "reason": reply.reason}))
        if reply.stop:
            return Output(reply.reason, BLOCK_STATUS)
        parts = []
        if reply.context:
            parts.append(reply.context)
        if reply.notice:
            parts.append(_notice_for_model(reply.notice))
        return Output("\n".join(parts))


ADAPTER: Adapter = Kiro()
