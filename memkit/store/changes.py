"""The journal's record of changes to notes, with each file's text before and after."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memkit.store import journal, lineage, versions
from memkit.store.memory import Memory
from memkit.store.versions import FileChange, Version
from memkit.text import clock

__all__ = ["Author", "ChangeRecord", "FileChange", "Version"]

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


def record(memory: Memory, change: ChangeRecord, changed: list[FileChange]) -> None:
    packed = [
        {"path": file.path, "before": versions.pack(file.before.content), "after": versions.pack(file.after.content)}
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
    lineage.unload(memory)


def record_failure(memory: Memory, change: ChangeRecord) -> None:
    """The change was recorded and then could not be made. From now on it is not listed."""
    journal.record(memory, "change failed", [change.id])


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
    """Oldest first, under its earlier ids too. Each names this note alone."""
    own = [_from_event(event) for event in journal.events(memory, "change", note)]
    if own and own[0].action == "add":  # it was made under this id, so the journal's files need not be read
        return own
    renames = lineage.load(memory)
    earlier = [
        _from_event(event)._replace(notes=[note])
        for id in renames.earlier_ids(note)
        for event in journal.events(memory, "change", id)
        if renames.id_now(event.details["id"], id) == note
    ]
    return sorted({change.id: change for change in [*earlier, *own]}.values(), key=lambda change: change.time)


def newest_first(memory: Memory, since: str = "") -> list[ChangeRecord]:
    """Each names its notes by the ids that they have now."""
    by_id: dict[str, ChangeRecord] = {}
    for change in map(_from_event, journal.events(memory, "change", since=since)):
        id = lineage.load(memory).id_now(change.id, change.notes[0])
        named = by_id.setdefault(change.id, change._replace(notes=[])).notes
        if id not in named:
            named.append(id)
    undone: set[str] = set()
    found = []
    for change in reversed(by_id.values()):
        found.append(change._replace(undone=change.id in undone))
        if change.id not in undone:
            undone.update(change.undoes)
    return found


def is_followed_by(memory: Memory, change: ChangeRecord, kind: journal.EventKind) -> bool:
    """Whether an event of this kind came after it. Times are only to the second, so the journal's order decides."""
    query = """SELECT 1 FROM events WHERE kind = :kind AND rowid > (
        SELECT max(rowid) FROM events WHERE kind = 'change' AND time = :time AND json_extract(data, '$.id') = :id)"""
    return bool(memory.db.execute(query, {"kind": kind, "time": change.time, "id": change.id}).fetchone())


def files_by_change(memory: Memory, wanted: list[ChangeRecord]) -> dict[str, list[FileChange]]:
    """The texts are too large for the cache, so they are read from the journal's own files.

    A note that has since been renamed by hand is given under the path that it has now.
    """
    ids = {change.id for change in wanted}
    dates = tuple({clock.date_of(change.time) for change in wanted})
    renames = lineage.load(memory)
    found = {}
    for event in journal.changes_with_files(memory, dates):
        if event.get("id") in ids:
            changed = versions.files_of(event)
            found[event["id"]] = [file._replace(path=renames.path_to_undo(event["id"], file.path)) for file in changed]
    return found
