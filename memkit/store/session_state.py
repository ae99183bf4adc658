"""What hooks remember about an open session. An append-only file, so that parallel hooks need no lock."""

from __future__ import annotations

import os
from typing import Any

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import jsontext


class SessionState:
    def __init__(self, memory: Memory, session: str) -> None:
        self._memory = memory
        self._path = memory.path("cache", "live", files.safe_name(session))
        self._values = self._read()

    def _lines(self) -> list[dict[str, Any]]:
        found = []
        for line in (files.read(self._path) or b"").decode("utf-8", "replace").split("\n")[:-1]:
            try:
                found.append(dict(jsontext.loads(line)))
            except (ValueError, TypeError):
                continue
        return found

    def _read(self) -> dict[str, Any]:
        return {key: value for line in self._lines() for key, value in line.items()}

    def get(self, key: str, default: Any = None) -> Any:
        value = self._values.get(key)
        return default if value is None else value

    def under(self, prefix: str) -> dict[str, Any]:
        pairs = self._values.items()
        return {key[len(prefix) :]: value for key, value in pairs if key.startswith(prefix) and value is not None}

    def set(self, values: dict[str, Any]) -> None:
        """Store these values; None removes one. On a full disk they last only for this process."""
        self._values.update(values)
        if values and not self._memory.unwritable:
            try:
                files.append_line(self._path, jsontext.dumps(values))
            except OSError:
                return

    def first(self, key: str) -> bool:
        """True for exactly one of all the processes that ever ask with this key."""
        if key in self._values:
            return False
        self.set({key: os.getpid()})
        return next((line[key] for line in self._lines() if key in line), os.getpid()) == os.getpid()
