"""The file behind an open session's state. It is only appended to, so that parallel hooks need no lock."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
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


def remove_of_sessions(memory: Memory, sessions: Sequence[str]) -> None:
    """Their subagents' files go too."""
    starts = tuple(map(files.safe_name, sessions))
    for entry in files.entries(_folder(memory)):
        if entry.is_file() and entry.name.startswith(starts):
            files.remove(entry.path)


def _without(value: object, unwanted: Callable[[str], bool]) -> object:
    if isinstance(value, dict):
        return {key: _without(item, unwanted) for key, item in value.items() if not unwanted(key)}
    if isinstance(value, list):
        kept = []
        for item in value:
            if isinstance(item, str) and "\n" in item:  # a part of the brief, whose other lines are still to be sent
                kept.append(_without(item, unwanted))
            elif not unwanted(str(item)):
                kept.append(item)
        return kept
    if isinstance(value, str):
        return "\n".join(line for line in value.split("\n") if not unwanted(line))
    return value


def remove_words(memory: Memory, may_hold: Callable[[bytes], bool], unwanted: Callable[[str], bool]) -> None:
    """Take keys, entries and lines of text out of every session's state. The rest of it goes on working."""
    for entry in files.entries(_folder(memory)):
        data = files.read(entry.path) if entry.is_file() else None
        if not data or not may_hold(data):
            continue
        lines = []
        for line in data.decode("utf-8", "replace").split("\n"):
            try:
                lines.append(jsontext.dumps(_without(jsontext.loads(line), unwanted)) + "\n")
            except ValueError:
                continue
        files.write(entry.path, "".join(lines).encode("utf-8", "replace"), durable=False)


class SessionLog:
    """Lines of JSON, in which a key's last value is the one that holds."""

    def __init__(self, memory: Memory, name: str) -> None:
        self._memory = memory
        self._path = os.path.join(_folder(memory), files.safe_name(name))
        self._values = {key: value for line in self._lines() for key, value in line.items()}

    def _lines(self, containing: str = "") -> list[JsonObject]:
        text = files.read_utf8(self._path)
        *complete_lines, _ = text.split("\n")
        found = []
        for line in complete_lines:
            if containing not in line:
                continue
            try:
                found.append(dict(jsontext.loads(line)))
            except (ValueError, TypeError):
                continue
        return found

    def get(self, key: str) -> Any:
        return self._values.get(key)

    def under(self, prefix: str) -> JsonObject:
        """The values whose keys start with this prefix, by the rest of the key."""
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
        claimants = [line[key] for line in self._lines(containing=jsontext.dumps(key)) if key in line]
        return not claimants or claimants[0] == os.getpid()
