"""Editing JSON text in place. Members are spliced in and out, so every other byte stays as its owner wrote it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memkit.errors import MemkitError

Path = tuple[str | int, ...]
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


@dataclass
class _Member:
    key: str | int
    start: int
    value: int
    end: int


def parse(data: bytes, name: str) -> tuple[str, dict[str, Any]]:
    """The text and value of a JSON object. Anything else raises an error that names the line."""
    try:
        text = data.decode()
        value = json.loads(text.lstrip("\ufeff")) if text.strip("\ufeff \t\r\n") else {}
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise MemkitError(f"{name} is not UTF-8 (line {line}). Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        at = error.pos + ("trailing comma" in error.msg)  # from Python 3.13, the error points at the comma itself
        before, rest = error.doc[:at].rstrip(), error.doc[at:].lstrip()
        trailing = before.endswith(",") and rest.startswith(("}", "]"))
        cause = "trailing comma" if trailing else "a comment" if rest.startswith(("//", "/*")) else error.msg.lower()
        line = before.count("\n") + 1 if trailing else error.lineno
        raise MemkitError(f"{name} is not valid JSON (line {line}: {cause}). Fix that line.") from error
    except (RecursionError, ValueError) as error:
        raise MemkitError(f"{name} is nested too deeply, or holds too long a number. Simplify it.") from error
    if not isinstance(value, dict):
        raise MemkitError(f"{name} is not a JSON object (line 1). Fix the file.")
    return text, value


class Document:
    def __init__(self, text: str, name: str, empties: dict[str, str]) -> None:
        """`empties` holds the inside of each container that its owner had left empty, by path. It is added to here."""
        self.text, self.name, self.empties = text, name, empties
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r"\n([ \t]+)\S", text)
        self._indent = indent[1] if indent else "  "

    def _skip(self, at: int) -> int:
        match = _SPACE.match(self.text, at)
        return match.end() if match else at

    def _members(self, start: int) -> tuple[list[_Member], int]:
        """The members of the container that opens here, and where it closes."""
        members: list[_Member] = []
        at = self._skip(start + 1)
        while self.text[at] not in "]}":
            key, value = len(members), at
            if self.text[start] == "{":
                key, after = _DECODER.raw_decode(self.text, at)
                value = self._skip(self._skip(after) + 1)
            end = _DECODER.raw_decode(self.text, value)[1]
            members.append(_Member(key, at, value, end))
            at = self._skip(end)
            at = self._skip(at + 1) if self.text[at] == "," else at
        return members, at

    def _find(self, path: Path) -> int | None:
        at = self.text.index("{")
        for depth, key in enumerate(path):
            self._expect(at, path[:depth], "[" if isinstance(key, int) else "{")
            found = [member for member in self._members(at)[0] if member.key == key]
            if not found:
                return None
            at = found[-1].value
        return at

    def _expect(self, at: int, path: Path, opener: str) -> None:
        if self.text[at] != opener:
            line, kind = self.text.count("\n", 0, at) + 1, "a list" if opener == "[" else "an object"
            raise MemkitError(
                f"{self.name}, line {line}: `{'.'.join(map(str, path))}` should be {kind}. Fix that line."
            )

    def get(self, path: Path) -> Any:
        at = self._find(path)
        return None if at is None else _DECODER.raw_decode(self.text, at)[0]

    def items(self, path: Path) -> list[Any]:
        at = self._find(path)
        if at is not None:
            self._expect(at, path, "[")
        return self.get(path) or []

    def _insert(self, path: Path, start: int, key: str | None, value: Any) -> None:
        members, close = self._members(start)
        lead = self._newline + self._indent * (len(path) + 1)
        written = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(
            value, indent=self._indent, ensure_ascii=False
        )
        written = lead + written.replace("\n", lead)
        if members:
            self.text = f"{self.text[: members[-1].end]},{written}{self.text[members[-1].end :]}"
        else:
            self.empties.setdefault(json.dumps(path), self.text[start + 1 : close])
            self.text = self.text[: start + 1] + written + self._newline + self._indent * len(path) + self.text[close:]

    def set(self, path: Path, value: Any) -> None:
        at, parent = self._find(path), self._find(path[:-1])
        if at is not None:
            self.text = self.text[:at] + json.dumps(value) + self.text[_DECODER.raw_decode(self.text, at)[1] :]
        elif parent is None:
            self.set(path[:-1], {path[-1]: value})
        else:
            self._insert(path[:-1], parent, str(path[-1]), value)

    def append(self, path: Path, value: Any) -> None:
        at = self._find(path)
        if at is None:
            self.set(path, [value])
        else:
            self._expect(at, path, "[")
            self._insert(path, at, None, value)

    def delete(self, path: Path) -> None:
        """Remove a member, and each container that this empties, unless its owner had it there empty."""
        start = self._find(path[:-1])
        if start is None or self._find(path) is None:
            return
        members, close = self._members(start)
        number = max(number for number, member in enumerate(members) if member.key == path[-1])
        if number:
            self.text = self.text[: members[number - 1].end] + self.text[members[number].end :]
        elif len(members) > 1:
            self.text = self.text[: members[0].start] + self.text[members[1].start :]
        elif len(path) == 1 or json.dumps(path[:-1]) in self.empties:
            self.text = self.text[: start + 1] + self.empties.get(json.dumps(path[:-1]), "") + self.text[close:]
        else:
            self.delete(path[:-1])

    def discard(self, path: Path, unwanted: Callable[[Any], bool]) -> None:
        for number, item in reversed(list(enumerate(self.items(path)))):
            if unwanted(item):
                self.delete((*path, number))
