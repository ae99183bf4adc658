"""The journal's record of changes to notes, with each file's text before and after."""

import base64
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from memkit.folder import files
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock, jsontext
from memkit.text.digests import digest_bytes
from memkit.text.jsontext import JsonObject
from memkit.text.redact import redact

Author = Literal["agent", "person", "upkeep"]


class ChangeRecord(NamedTuple):
    id: str
    author: Author
    action: str
    reason: str
    notes: list[str]
    batch: str = ""  # the dream or run that it is part of
    scopes: Sequence[str] = ()  # of every version that it touches. They decide who may see it.
    undoes: Sequence[str] = ()
    time: str = ""
    undone: bool = False


class Version(NamedTuple):
    content: bytes | None  # None where there was no file
    exact: bool = True  # False where a secret had to be left out of the journal

    @property
    def text(self) -> str:
        return files.decode(self.content or b"", "a note")


class FileChange(NamedTuple):
    path: str  # from `knowledge/`, with forward slashes
    before: Version
    after: Version


def _pack(content: bytes | None) -> object:
    """A file's bytes as the journal holds them. A secret that someone typed into a note is not copied there."""
    if content is None:
        return None
    text = files.decode(content, "a note")
    if redact(text) != text:
        return {"redacted": redact(text), "digest": digest_bytes(content)}
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def _unpack(packed: object) -> Version:
    if packed is None:
        return Version(None)
    if not isinstance(packed, dict):
        return Version(str(packed).encode())
    if "redacted" in packed:
        return Version(str(packed["redacted"]).encode(), exact=False)
    return Version(base64.b64decode(packed.get("base64", "")))


def record(memory: Memory, change: ChangeRecord, changed: list[FileChange]) -> None:
    packed = [
        {"path": file.path, "before": _pack(file.before.content), "after": _pack(file.after.content)}
        for file in changed
    ]
    details: dict[str, object] = {"batch": change.batch, "scopes": change.scopes}
    if change.undoes:
        details["undoes"] = change.undoes
    journal.record(
        memory,
        "change",
        change.notes,
        id=change.id,
        author=change.author,
        action=change.action,
        reason=change.reason,
        files=packed,
        **details,
    )


def _from_event(event: journal.Event) -> ChangeRecord:
    details = event.details
    return ChangeRecord(
        id=details["id"],
        author=details["author"],
        action=details["action"],
        reason=details["reason"],
        notes=[event.key],
        batch=details.get("batch", ""),
        scopes=details.get("scopes", []),
        undoes=details.get("undoes", []),
        time=event.time,
    )


def of_note(memory: Memory, note: str) -> list[ChangeRecord]:
    """Oldest first. Each names this note alone."""
    return [_from_event(event) for event in journal.events(memory, "change", note)]


def newest_first(memory: Memory, since: str = "") -> list[ChangeRecord]:
    by_id: dict[str, ChangeRecord] = {}
    for change in map(_from_event, journal.events(memory, "change", since=since)):
        if change.id in by_id:
            by_id[change.id].notes.extend(change.notes)
        else:
            by_id[change.id] = change
    undone: set[str] = set()
    found = []
    for change in reversed(by_id.values()):
        found.append(change._replace(undone=change.id in undone))
        if change.id not in undone:
            undone.update(change.undoes)
    return found


def _events_in(paths: Sequence[str]) -> Iterator[JsonObject]:
    for path in paths:
        yield from journal.parse(files.read(path) or b"")


def _files_of(event: JsonObject) -> list[FileChange]:
    return [FileChange(one["path"], _unpack(one["before"]), _unpack(one["after"])) for one in event.get("files", [])]


def files_by_change(memory: Memory, wanted: list[ChangeRecord]) -> dict[str, list[FileChange]]:
    """The texts are too large for the cache, so they are read from the journal's own files."""
    ids = {change.id for change in wanted}
    days = sorted({journal.day_path(memory, clock.date_of(change.time)) for change in wanted})
    return {event["id"]: _files_of(event) for event in _events_in(days) if event.get("id") in ids}


def texts_of(memory: Memory, path: str) -> list[str]:
    """Every text that the journal has of one file."""
    changed = [file for event in _events_in(journal.days(memory)) for file in _files_of(event) if file.path == path]
    return [version.text for file in changed for version in (file.before, file.after) if version.content]


class Purge(NamedTuple):
    """What `forget` takes out of the journal."""

    keys: set[str]  # events are dropped that are about these alone
    path: str  # every version of this file is dropped
    clean_note: Callable[[str], str]  # applied to the versions of other files
    gives_away: Callable[[str], bool]  # whether a reason or a report must be blanked


def _purge_event(event: JsonObject, purge: Purge) -> None:
    touched = not purge.keys.isdisjoint(event["keys"])
    event["keys"] = [key for key in event["keys"] if key not in purge.keys]
    if "files" in event:
        event["files"] = [file for file in event["files"] if file["path"] != purge.path]
    for file in event.get("files", []):
        for side in ("before", "after"):
            text = _unpack(file[side]).text
            cleaned = purge.clean_note(text)
            if cleaned != text:
                file[side] = _pack(cleaned.encode())
                touched = True
    for name in ("reason", "summary"):
        if name in event and (touched or purge.gives_away(event[name])):
            event[name] = ""


def rewrite_journal(memory: Memory, purge: Purge) -> None:
    for path in journal.days(memory):
        before = files.read(path) or b""
        lines = []
        for event in journal.parse(before):
            _purge_event(event, purge)
            if event["keys"]:
                lines.append(jsontext.dumps(event) + "\n")
        after = "".join(lines).encode("utf-8", "replace")
        if after != before:
            files.write(path, after)
