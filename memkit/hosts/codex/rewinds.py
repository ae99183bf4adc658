"""Following a turn back through rewinds. Each gives it a new position, in a file that points at the one before."""

import itertools
from typing import NamedTuple

from memkit.hosts.codex import HOST, rollouts
from memkit.text import jsontext
from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import text_in

_OPENING_LINES = 20  # of a file, within which its first turn starts


class _Base(NamedTuple):
    """Where a file takes over from an earlier one."""

    thread: str  # the id that ends the earlier file's name
    position: int


def _base_in(meta: JsonObject) -> _Base | None:
    base = meta.get("history_base") or {}
    position = base.get("end_ordinal_exclusive")
    if not isinstance(position, int):
        return None
    return _Base(text_in(base, "thread_id"), position)


def _opening_records(thread: str) -> list[JsonObject]:
    """Empty if the file is gone or damaged."""
    for path in rollouts.paths(HOST.folders(), f"{thread}{rollouts.ENDING}"):
        try:
            with open(path, encoding="utf-8") as file:
                return [jsontext.loads(line) for line in itertools.islice(file, _OPENING_LINES)]
        except (OSError, ValueError):
            continue
    return []


def _earlier_base(base: _Base) -> _Base | None:
    """None unless the turn that is replaced was itself the first after a rewind or a fork."""
    if not base.thread:
        return None
    records = _opening_records(base.thread)
    for record in records:
        if text_in(record.get("payload"), "type") == "task_started":
            if record.get("ordinal") != base.position:
                return None
            return _base_in(records[0]["payload"])
    return None


def first_position(meta: JsonObject) -> str:
    """The position that a file's first turn had before any rewind. Empty if the file continues no other."""
    base = _base_in(meta)
    if base is None:
        return ""
    while (earlier := _earlier_base(base)) and earlier.position < base.position:
        base = earlier
    return str(base.position)
