"""Kiro's payloads and replies, for the V3 and V2 engines."""

import os
import time

from memkit.errors import ASK_STATUS, BLOCK_STATUS
from memkit.hosts.kiro import ASKS, HOST, NOTICE_BYTES
from memkit.store import retries
from memkit.store.session_state import SessionState
from memkit.text import jsontext
from memkit.transcripts.action import text_in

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


def _event(call: Call) -> Event:
    event = payload.to_event(HOST, call.name, call.payload)
    session = event.session or os.environ.get(HOST.session_variable, "")
    return event._replace(session=session[: payload.MAX_SESSION_CHARS], can_ask=ASKS in call.arguments)


def _is_duplicate(call: Call, state: SessionState) -> bool:
    """V3 runs the `memkit` agent's hooks as well as the standalone ones. Once those have run, they alone answer."""
    return "agent" in call.arguments and bool(state.host_number("standalone"))


def _ran_unchecked(call: Call, event: Event) -> bool:
    """After a block, V3 runs the next call of that tool without the hook before it."""
    if call.name not in ("pre-tool", "post-tool"):
        return False
    if text_in(call.payload, "tool_response").lstrip().startswith("[memkit]"):  # the blocked call itself
        return False
    was_watched = retries.stop_watching(call.memory, event.session_key, text_in(call.payload, "tool_name"))
    return was_watched and call.name == "post-tool"


def _with_skipped_guards(call: Call, reply: Reply) -> Reply:
    """Have the agent tell the person that a call got past a guard.

    It does so before its turn ends, or with the next prompt if that turn was cut short.
    """
    event = _event(call)
    if not retries.has_unreported(call.memory, event.session_key):
        return reply
    if _is_duplicate(call, SessionState(call.memory, event.context_key)):
        return reply
    ids = retries.take_unreported(call.memory, event.session_key)
    if not ids:
        return reply
    from memkit.guards.verdict import unchecked_notice

    notice = unchecked_notice(ids)
    if call.name == "prompt":
        return reply._replace(notice=f"{notice} {reply.notice}".strip())
    reason = f"[memkit] {notice} Tell the user what ran and what it changed. {reply.reason}"
    return reply._replace(stop="block", reason=reason.strip())


def _stop_call(call: Call, reply: Reply) -> Output:
    if reply.stop == "ask":
        decision = {
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask",
            "permissionDecisionReason": reply.reason,
        }
        return Output(jsontext.dumps({"hookSpecificOutput": decision}), ASK_STATUS)
    retries.watch(call.memory, _event(call).session_key, text_in(call.payload, "tool_name"))
    return Output(reply.reason, BLOCK_STATUS)


class Kiro:
    def receive(self, call: Call) -> Event | None:
        event = _event(call)
        if event.session:
            state = SessionState(call.memory, event.context_key)
            if _is_duplicate(call, state):
                return None
            is_first_standalone = "agent" not in call.arguments and not state.host_number("standalone")
            if is_first_standalone and os.path.isdir(call.memory.root):
                state.set_host_number("standalone", 1)
            if call.name == "session-start":
                event = event._replace(may_repeat=f"at {_record_start(state, event.session)}")
        return event._replace(unchecked=_ran_unchecked(call, event))

    def respond(self, call: Call, reply: Reply) -> Output:
        """Kiro takes plain text, and has no channel to the person."""
        if call.name in ("stop", "prompt"):
            reply = _with_skipped_guards(call, reply)
        if reply.stop and call.name == "stop":
            return Output(jsontext.dumps({"decision": "block", "reason": reply.reason}))
        if reply.stop:
            return _stop_call(call, reply)
        parts = []
        if reply.context:
            parts.append(reply.context)
        if reply.notice:
            parts.append(_notice_for_model(reply.notice))
        return Output("\n".join(parts))


ADAPTER: Adapter = Kiro()
