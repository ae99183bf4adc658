"""The person's permission for one call to pass a guard. It is a file, so only one of several hooks can use it up."""

import os

from memkit.folder import files
from memkit.store import journal
from memkit.store.headings import Heading
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.digests import digest

MINUTES = 10


def _path(memory: Memory, note: str, scope: str) -> str:
    return memory.path("cache", "allowed", digest(f"{scope} {note}"))


def grant(memory: Memory, note: str, scope: str) -> str:
    """Returns when it lapses. Granting again renews it, and does not add a call."""
    until = clock.ahead(MINUTES * clock.MINUTE)
    journal.record(memory, "allowed", [note], until=until)
    files.write(_path(memory, note, scope), until.encode(), durable=False)
    return until


def is_open(memory: Memory, note: str, scope: str) -> bool:
    until = files.read_utf8(_path(memory, note, scope))
    return clock.stamp() <= until <= clock.ahead(MINUTES * clock.MINUTE)


def use(memory: Memory, note: str, scope: str) -> bool:
    """True for exactly one caller."""
    if not is_open(memory, note, scope):
        return False
    try:
        os.remove(_path(memory, note, scope))
    except OSError:
        return False
    journal.append_quietly(memory, "allowance used", [note])
    return True


def use_each(memory: Memory, notes: list[Heading]) -> list[Heading]:
    """Use the allowance of each of these notes. Returns the notes that had none."""
    return [note for note in notes if not use(memory, note.id, note.scope)]
