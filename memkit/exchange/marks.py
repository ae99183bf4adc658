"""What machines tell each other beside the notes: which places are a client's, and which notes were forgotten.

Marks are digests, and travel in a commit's message, where an older memkit leaves them alone.
"""

import json
import re
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.store.memory import Memory

HEADING = "Memkit-Marks: 1"
_CLIENT = "Memkit-Client"
_FORGOTTEN = "Memkit-Forgotten"


class ClientMark(NamedTuple):
    client: str
    place: str


class ForgottenMark(NamedTuple):
    path: str  # or the note's identity, which outlasts a renaming
    content: str  # as last synced


class Marks(NamedTuple):
    clients: frozenset[ClientMark] = frozenset()
    forgotten: frozenset[ForgottenMark] = frozenset()

    def joined(self, other: "Marks") -> "Marks":
        return Marks(self.clients | other.clients, self.forgotten | other.forgotten)


class Remembered(NamedTuple):
    """The marks as of the last sync. They outlive a remote that is emptied or replaced."""

    known: Marks = Marks()
    own: Marks = Marks()  # those that follow from this machine's assignments


def render(marks: Marks) -> str:
    lines = [HEADING]
    lines += [f"{_CLIENT}: {mark.client} {mark.place}" for mark in sorted(marks.clients)]
    lines += [f"{_FORGOTTEN}: {mark.path} {mark.content}" for mark in sorted(marks.forgotten)]
    return "\n".join(lines)


def _pairs(label: str, message: str) -> list[tuple[str, str]]:
    return re.findall(rf"^{label}: (\w+) (\w+)$", message, re.MULTILINE)


def parse(message: str) -> Marks:
    clients = frozenset(ClientMark(*pair) for pair in _pairs(_CLIENT, message))
    forgotten = frozenset(ForgottenMark(*pair) for pair in _pairs(_FORGOTTEN, message))
    return Marks(clients, forgotten)


def _path(memory: Memory) -> str:
    return memory.path("sync.git", "memkit-marks.json")


def load(memory: Memory) -> Remembered:
    content = files.read(_path(memory))
    if content is None:
        return Remembered()
    try:
        kept = json.loads(content)
        return Remembered(parse(kept["known"]), parse(kept["own"]))
    except (ValueError, KeyError, TypeError) as error:
        name = files.display_path(_path(memory))
        raise MemkitError(f"{name} is damaged. Nothing was changed. Delete it, then sync again.") from error


def save(memory: Memory, remembered: Remembered) -> None:
    kept = {"known": render(remembered.known), "own": render(remembered.own)}
    files.write(_path(memory), json.dumps(kept).encode())
