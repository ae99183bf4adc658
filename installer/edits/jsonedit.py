"""Editing JSON text in place. Members are spliced in and out, so every other byte stays as its owner wrote it."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text.jsontext import JsonObject

Path = tuple[str | int, ...]
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()
_CONTAINERS = {"[": "a list", "{": "an object"}


class _Member(NamedTuple):
    """Where one member of an object or list stands in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


def _line_at(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _describe_error(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :].lstrip()
    if re.match(r",\s*[}\]]", rest):  # from Python 3.13, the error points at the comma itself
        return f"line {error.lineno}: trailing comma"
    if before.endswith(",") and rest.startswith(("}", "]")):
        return f"line {_line_at(before, len(before))}: trailing comma"
    if rest.startswith(("//", "/*")):
        return f"line {error.lineno}: a comment"
    return f"line {error.lineno}: {error.msg.lower()}"


def parse(data: bytes, name: str) -> JsonObject:
    """The JSON object in these bytes, where a blank file counts as empty. Anything else raises, naming the line."""
    try:
        text = data.decode().lstrip("\ufeff")
        if not text.strip(" \t\r\n"):
            return {}
        value = json.loads(text)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise MemkitError(f"{name} is not UTF-8 (line {line}). Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        raise MemkitError(f"{name} is not valid JSON ({_describe_error(error)}). Fix that line.") from error
    except (RecursionError, ValueError) as error:
        raise MemkitError(f"{name} is nested too deeply, or holds too long a number. Simplify it.") from error
    if not isinstance(value, dict):
        raise MemkitError(f"{name} is not a JSON object (line 1). Fix the file.")
    return value


def read(path: str) -> JsonObject:
    """The JSON object in a file. A missing file counts as empty."""
    return parse(files.read(path) or b"", display_path(path))


class Document:
    def __init__(self, text: str, name: str, empties: dict[str, str]) -> None:
        """`empties` holds the inside of each container that its owner had left empty, by path. It is added to here."""
        self.text = text
        self.name = name
        self.empties = empties
        self._newline = "\n"
        if "\r\n" in text:
            self._newline = "\r\n"
        self._indent = "  "
        first_indent = re.search(r"\n([ \t]+)\S", text)
        if first_indent:
            self._indent = first_indent[1]

    def _skip_space(self, at: int) -> int:
        space = _SPACE.match(self.text, at)
        assert space is not None  # the pattern also matches nothing
        return space.end()

    def _end_of_value(self, at: int) -> int:
        _, end = _DECODER.raw_decode(self.text, at)
        return end

    def _replace(self, start: int, end: int, replacement: str) -> None:
        self.text = self.text[:start] + replacement + self.text[end:]

    def _members(self, start: int) -> tuple[list[_Member], int]:
        """The members of the container that opens here, and where it closes."""
        members: list[_Member] = []
        at = self._skip_space(start + 1)
        while self.text[at] not in "]}":
            if self.text[start] == "{":
                key, after_key = _DECODER.raw_decode(self.text, at)
                colon = self._skip_space(after_key)
                value_start = self._skip_space(colon + 1)
            else:
                key = len(members)
                value_start = at
            end = self._end_of_value(value_start)
            members.append(_Member(key, at, value_start, end))
            at = self._skip_space(end)
            if self.text[at] == ",":
                at = self._skip_space(at + 1)
        return members, at

    def _find(self, path: Path) -> int | None:
        """Where a value starts. Of two members with one key the last counts, as it does for a parser."""
        at = self.text.index("{")
        for depth, key in enumerate(path):
            if isinstance(key, int):
                self._require_container(at, path[:depth], "[")
            else:
                self._require_container(at, path[:depth], "{")
            members, _ = self._members(at)
            found = [member for member in members if member.key == key]
            if not found:
                return None
            at = found[-1].value_start
        return at

    def _require_container(self, at: int, path: Path, opener: str) -> None:
        if self.text[at] != opener:
            line = _line_at(self.text, at)
            dotted = ".".join(map(str, path))
            raise MemkitError(f"{self.name}, line {line}: `{dotted}` should be {_CONTAINERS[opener]}. Fix that line.")

    def get(self, path: Path) -> Any:
        at = self._find(path)
        if at is None:
            return None
        value, _ = _DECODER.raw_decode(self.text, at)
        return value

    def items(self, path: Path) -> list[Any]:
        at = self._find(path)
        if at is None:
            return []
        self._require_container(at, path, "[")
        return list(self.get(path))

    def _insert(self, path: Path, start: int, key: str | None, value: Any) -> None:
        written = json.dumps(value, indent=self._indent, ensure_ascii=False)
        if key is not None:
            written = f"{json.dumps(key)}: {written}"
        outer_break = self._newline + self._indent * len(path)
        inner_break = outer_break + self._indent
        written = inner_break + written.replace("\n", inner_break)
        members, close = self._members(start)
        if members:
            self._replace(members[-1].end, members[-1].end, f",{written}")
        else:
            self.empties.setdefault(json.dumps(path), self.text[start + 1 : close])
            self._replace(start + 1, close, written + outer_break)

    def set(self, path: Path, value: Any) -> None:
        at = self._find(path)
        parent = self._find(path[:-1])
        if at is not None:
            self._replace(at, self._end_of_value(at), json.dumps(value))
        elif parent is None:
            self.set(path[:-1], {path[-1]: value})
        else:
            self._insert(path[:-1], parent, str(path[-1]), value)

    def append(self, path: Path, value: Any) -> None:
        at = self._find(path)
        if at is None:
            self.set(path, [value])
        else:
            self._require_container(at, path, "[")
            self._insert(path, at, None, value)

    def delete(self, path: Path) -> None:
        """Remove a member, and each container that this empties, unless its owner had it there empty."""
        parent = path[:-1]
        start = self._find(parent)
        if start is None or self._find(path) is None:
            return
        members, close = self._members(start)
        position = max(position for position, member in enumerate(members) if member.key == path[-1])
        if position > 0:
            self._replace(members[position - 1].end, members[position].end, "")
        elif len(members) > 1:
            self._replace(members[0].start, members[1].start, "")
        elif not parent or json.dumps(parent) in self.empties:
            self._replace(start + 1, close, self.empties.get(json.dumps(parent), ""))
        else:
            self.delete(parent)

    def discard(self, path: Path, unwanted: Callable[[Any], bool]) -> None:
        for position, item in reversed(list(enumerate(self.items(path)))):
            if unwanted(item):
                self.delete((*path, position))
