"""The file behind an open session's state. It is only appended to, so that parallel hooks need no lock."""

import os
import time
from collections.abc import Mapping
from typing import Any

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import clock, jsontext
from memkit.text.jsontext import JsonObject

KEPT_DAYS = 30  # as long as hosts keep a session that can be resumed


def _folder(memory: Memory) -> str:
    return memory.path("cache", "live")


def prune(memory: Memory) -> None:
    """Once a day, remove the files of sessions that have long been idle."""
    if memory.mark("pruned") == clock.today():
        return
    oldest = time.time() - KEPT_DAYS * clock.DAY
    with memory.folder_lock():
        for entry in files.entries(_folder(memory)):
            if entry.is_file() and entry.stat().st_mtime < oldest:
                files.remove(entry.path)
        memory.set_mark("pruned", clock.today())


def remove_all(memory: Memory) -> None:
    for entry in files.entries(_folder(memory)):
        if entry.is_file():
            files.remove(entry.path)


class SessionLog:
    """Lines of JSON, in which a key's last value is the one that holds."""

    def __init__(self, memory: Memory, name: str) -> None:
        self._memory = memory
        self._path = os.path.join(_folder(memory), files.safe_name(name))
        self._values = {key: value for line in self._lines() for key, value in line.items()}

    def _lines(self) -> list[JsonObject]:
        text = (files.read(self._path) or b"").decode("utf-8", "replace")
        *complete_lines, _ = text.split("\n")
        found = []
        for line in complete_lines:
            try:
                found.append(dict(jsontext.loads(line)))
            except (ValueError, TypeError):
                continue
        return found

    def get(self, key: str) -> Any:
        return self._values.get(key)

    def under(self, prefix: str) -> JsonObject:
        """The values whose keys start so, by the rest of the key."""
        pairs = self._values.items()
        return {key.removeprefix(prefix): value for key, value in pairs if key.startswith(prefix) and value is not None}

    def read_attachment(self) -> JsonObject:
        """What is too large for every hook to parse is kept in a file of its own."""
        try:
            return dict(jsontext.loads((files.read(f"{self._path}.json") or b"{}").decode("utf-8", "replace")))
        except (ValueError, TypeError):
            return {}

    def write_attachment(self, values: Mapping[str, object]) -> None:
        if self._memory.unwritable:
            return
        try:
            files.write(f"{self._path}.json", jsontext.dumps(values).encode("utf-8", "replace"), durable=False)
        except OSError:
            return

    def set(self, values: Mapping[str, object]) -> None:
        """Store these values; None removes one. On a full disk they last only for this process."""
        self._values.update(values)
        if not values or self._memory.unwritable:
            return
        try:
            files.append_line(self._path, jsontext.dumps(values))
        except OSError:
            return

    def claim(self, key: str) -> bool:
        """True for exactly one of all the processes that ever claim this key."""
        if key in self._values:
            return False
        self.set({key: os.getpid()})
        claimants = [line[key] for line in self._lines() if key in line]
        return not claimants or claimants[0] == os.getpid()
