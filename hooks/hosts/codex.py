"""Codex's payloads and replies. It fails a hook whose output has a key that it does not know, and then goes on."""

import os

from memkit.hosts.codex import HOST
from memkit.transcripts.action import path_in

from .. import payload, replies
from ..event import Event, Reply
from . import Adapter, Call, Output

_TRIGGER_KEY = b'"turn_trigger":'
_HEADLESS_TRIGGERS = (b'"exec"', b'"queue"')
_TAIL_BYTES = 400_000  # a turn's start is followed by all of the host's instructions


def _is_headless(call: Call, transcript: str) -> bool:
    """No payload says so, but the record of the turn's start does. A run that keeps no record names no file."""
    if not transcript:
        return "transcript_path" in call.payload
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
            tail = file.read()
    except OSError:
        return False
    _, found, trigger = tail.rpartition(_TRIGGER_KEY)
    return bool(found) and trigger.startswith(_HEADLESS_TRIGGERS)


def _was_rewound(event: Event) -> bool:
    """Codex reports a rewind as a resume, but it may have dropped the brief. Its file has `_` in the name."""
    return event.source == "resume" and "_" in os.path.basename(event.transcript)


class Codex:
    def receive(self, call: Call) -> Event | None:
        """Gives no event for a prompt that the host itself wrote."""
        event = payload.to_event(HOST, call.name, call.payload)
        if workspace := path_in(call.payload, "workspace_cwd"):
            event = event._replace(cwd=workspace, action=event.action._replace(cwd=event.cwd))
        if call.name in ("session-start", "prompt") and _is_headless(call, event.transcript):
            event = event._replace(attended=False)
        if _was_rewound(event):
            event = event._replace(source="rewind")
        if call.name != "prompt" or not event.prompt:
            return event
        from memkit.hosts.codex.prompts import persons_words

        words = persons_words(event.prompt)
        if not words:
            return None
        return event._replace(prompt=words)

    def respond(self, call: Call, reply: Reply) -> Output:
        if reply.stop == "ask":  # Codex would let the call run
            reply = reply._replace(stop="block")
        return Output(replies.as_json(call.name, reply))


ADAPTER: Adapter = Codex()
