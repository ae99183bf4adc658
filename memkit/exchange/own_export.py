"""memkit's own export: JSON Lines, with one note and its topics on each line. Anyone may have written such a file."""

import json
import re
from typing import NamedTuple

from memkit.access.notes import OWN
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.kinds import ALWAYS
from memkit.folder.note import Evidence, Note, note_from_json
from memkit.knowledge import filing, notekeys, request, showing, topicfile, topics
from memkit.text import jsontext, yamltext
from memkit.text.clip import line
from memkit.text.jsontext import JsonObject
from memkit.text.redact import clean, holds_secret, printable, redact

MAX_BYTES = 50_000_000
_TOPIC_LINES = "topic_lines"
_DERIVED_KEYS = ("path", "confidence", "repeats", "warning")  # an export has them, but a note does not
_FIRST_BYTES = 200
_USABLE_ID = re.compile(r"[^\W_][\w .,+&'()-]{0,99}")


class Entry(NamedTuple):
    note: Note  # with the id that it had, if a file can be named so
    topic_lines: dict[str, str]


class Contents(NamedTuple):
    entries: list[Entry]
    problems: list[str]  # a sentence for each line that is no note


def text(view: View) -> str:
    all_lines = topics.load(view.memory).by_key
    exported = []
    for shown in showing.show_all(view, view.notes.find(OWN)):
        keys = shown.to_json()
        owners = ["", *view.walls.owners(shown.note.scope)]
        wanted = [topics.key_of(owner, name) for owner in owners for name in topics.names_in(shown.note)]
        if lines := {key: all_lines[key].when for key in wanted if key in all_lines}:
            keys[_TOPIC_LINES] = lines
        exported.append(json.dumps(keys, ensure_ascii=False) + "\n")
    return "".join(exported)


def _start_of(path: str, size: int) -> bytes:
    with open(path, "rb") as file:
        return file.read(size)


def looks_like_an_export(path: str) -> bool:
    return bool(re.match(rb'\W*\{\s*"id":', _start_of(path, _FIRST_BYTES).replace(b"\0", b"")))


def _redacted(value: object) -> object:
    if isinstance(value, str):
        return redact(printable(value))
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    if isinstance(value, dict):
        return {printable(key): _redacted(item) for key, item in value.items()}
    return value


def _checked_keys(stated: JsonObject) -> JsonObject:
    """A note's file may spell a key in any case, so `Maturity` is checked here as `maturity`."""
    keys: JsonObject = {}
    for written, value in stated.items():
        key = yamltext.key_name(written)
        if key not in notekeys.READERS:
            keys[printable(written)] = _redacted(value)
        elif value not in (None, "", [], {}):
            try:
                keys[key] = notekeys.READERS[key](_redacted(value))
            except ValueError as error:
                raise MemkitError(f"`{key}` {error}") from error
    if not keys.get("title") or not keys.get("type"):
        raise MemkitError("it needs a `title` and a `type`")
    return keys


def _topic_lines(stated: object) -> dict[str, str]:
    if not isinstance(stated, dict):
        raise MemkitError(f"`{_TOPIC_LINES}` must be names, each with a line")
    found = {}
    for key, when in stated.items():
        client, name = topics.split_key(key)
        usual_key = topics.key_of(re.sub(r"[^\w .-]", "", client).strip().lower(), filing.checked_name(name))
        found[usual_key] = line(clean(str(when), topicfile.MAX_WHEN_CHARS))
    return found


def _entry(written: str) -> Entry:
    try:
        stated = jsontext.loads(written)
    except ValueError as error:
        raise MemkitError("it is not valid JSON") from error
    if not isinstance(stated, dict):
        raise MemkitError("it is not a note")
    id = str(stated.pop("id", None) or "")
    if not _USABLE_ID.fullmatch(id) or files.reserved(id) or id.lower() == "readme" or holds_secret(id):
        id = ""
    body = redact(printable(str(stated.pop("body", None) or ""))).rstrip()
    lines = _topic_lines(stated.pop(_TOPIC_LINES, None) or {})
    keys = _checked_keys({key: value for key, value in stated.items() if key not in _DERIVED_KEYS})
    note = note_from_json(id, "", body, keys)
    if note.guard:
        request.checked(request.Request(guard=note.guard))
    return Entry(note, lines)


def read(path: str) -> Contents:
    name = display_path(path)
    data = _start_of(path, MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise MemkitError(f"{name} is larger than {MAX_BYTES:,} bytes. Split it between two lines.")
    contents = Contents([], [])
    for number, written in enumerate(files.decode(data, name).split("\n"), 1):
        if written.strip():
            try:
                contents.entries.append(_entry(written))
            except MemkitError as error:
                contents.problems.append(f"line {number}: {error}")
            except RecursionError:
                contents.problems.append(f"line {number}: it is nested too deeply")
    if not contents.entries and not contents.problems:
        raise MemkitError("empty")
    if not contents.entries and len(contents.problems) > 1:
        raise MemkitError(f"not what `memkit export` writes, which is a note a line ({contents.problems[0]})")
    return contents


def without_trust(note: Note) -> Note:
    """The note as a guess: it cannot stop a call, pin itself, or pass its quotes off as the person's."""
    status = note.status
    if note.type == "principle" and status == "active":
        status = "proposed"
    guard = note.guard
    if guard and guard.stops_calls:
        guard = guard.downgrade_to_remind()
    quoted = [entry for entry in note.evidence if entry.quote]
    return note._replace(
        status=status,
        maturity="tentative",
        confirmed="",
        user_backed=False,
        guard=guard,
        topics=[name for name in note.topics if topics.name_of(name) != ALWAYS],
        evidence=[Evidence(entry.quote, date=entry.date, verified=False) for entry in quoted],
    )
