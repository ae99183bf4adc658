"""The JSON that a host sends to a hook."""

import os
from collections.abc import Callable

from memkit.hosts.host import EventName, Host
from memkit.text import jsontext
from memkit.text.clock import Deadline
from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import path_in, text_in

from .event import Event

MAX_INPUT_BYTES = 32_000_000
MAX_SESSION_CHARS = 200
MAX_SUBAGENT_CHARS = 100
CAPTURE_SECONDS = 1.0  # with start-up and the brief, a session start stays under 1.5 s

_INPUT_SECONDS = 1.0
_STDIN = 0
_CAN_SELECT_PIPES = os.name != "nt"  # a thread serves everywhere, but takes longer to load
_PIECE_BYTES = 1 << 20
_TAIL_BYTES = 64  # enough to see past any space after the closing brace


class _Input:
    """Standard input, as far as it has been read."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.payload: JsonObject | None = None

    def _read(self, has_more: Callable[[], bool]) -> None:
        """Read until the data is a whole JSON object, or there is no more."""
        try:
            while self.payload is None and len(self.data) < MAX_INPUT_BYTES and has_more():
                piece = os.read(_STDIN, _PIECE_BYTES)
                if not piece:
                    return
                self.data.extend(piece)
                self.payload = _whole_object(self.data)
        except OSError:
            return

    def read_as_it_comes(self, deadline: Deadline) -> None:
        import select

        def has_more() -> bool:
            ready, _, _ = select.select([_STDIN], [], [], deadline.left())
            return bool(ready) and not deadline.passed()

        self._read(has_more)

    def read_in_thread(self, deadline: Deadline) -> None:
        import threading

        reader = threading.Thread(target=self._read, args=[lambda: True], daemon=True)
        reader.start()
        reader.join(deadline.left())


def _whole_object(data: bytearray) -> JsonObject | None:
    if not data[-_TAIL_BYTES:].rstrip().endswith(b"}"):
        return None
    try:
        payload: JsonObject = jsontext.loads(data.decode("utf-8", "replace"))
    except ValueError:
        return None
    return payload


def read_stdin() -> JsonObject | None:
    """The object on standard input: empty if nothing came, and None if something else did.

    Some hosts send nothing, or never close the stream, so the wait has a limit.
    """
    given = _Input()
    if _CAN_SELECT_PIPES:
        given.read_as_it_comes(Deadline(_INPUT_SECONDS))
    else:
        given.read_in_thread(Deadline(_INPUT_SECONDS))
    if not given.data:
        return {}
    return given.payload


def _deadline() -> Deadline:
    """A hook that `memkit doctor` tries has no deadline, so that a slow first start is not taken for a fault."""
    if os.environ.get("MEMKIT_DOCTOR"):
        return Deadline()
    return Deadline(CAPTURE_SECONDS)


def to_event(host: Host, name: EventName, payload: JsonObject) -> Event:
    """Read the keys that most hosts share. An adapter renames its host's keys first, or amends the result."""
    subagent = text_in(payload, "agent_id")[:MAX_SUBAGENT_CHARS]
    return Event(
        host=host,
        name=name,
        deadline=_deadline(),
        cwd=path_in(payload, "cwd") or os.getcwd(),
        session=text_in(payload, "session_id")[:MAX_SESSION_CHARS],
        source=text_in(payload, "source"),
        transcript=path_in(payload, "transcript_path"),
        subagent=subagent,
        prompt=text_in(payload, "prompt"),
        action=host.read_action(text_in(payload, "tool_name"), payload.get("tool_input")),
        attended=not subagent,
        continuing=payload.get("stop_hook_active") is True,
    )
