"""Tying the notes of one import to each other."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memkit.folder.note import Note


class Record(NamedTuple):
    """An imported ADR."""

    source: str
    id: str
    names: Sequence[str]
    successors: Sequence[str]


def _is_named(record: Record, name: str) -> bool:
    return name.lstrip("0") in [own.lstrip("0") for own in record.names]


def _successor(old: Record, records: Sequence[Record]) -> Record | None:
    """It is looked for in the same file, then in the same folder, then in the folder above, as from `superseded/`."""
    folder = os.path.dirname(old.source)
    others = [record for record in records if record is not old]
    in_file = [record for record in others if record.source == old.source]
    in_folder = [record for record in others if os.path.dirname(record.source) == folder]
    above = [record for record in others if os.path.dirname(record.source) == os.path.dirname(folder)]
    for name in old.successors:
        for candidates in (in_file, in_folder, above):
            if found := [record for record in candidates if _is_named(record, name)]:
                return found[0]
    return None


def tie_successors(notes: dict[str, Note], records: Sequence[Record]) -> None:
    """Tie each superseded ADR to its successor, both ways. `notes` is by id."""
    for old in records:
        if old.successors and (new := _successor(old, records)):
            notes[new.id] = notes[new.id]._replace(supersedes=[*notes[new.id].supersedes, old.id])
            notes[old.id] = notes[old.id]._replace(superseded_by=new.id)


def renamed(note: Note, ids_here: Mapping[str, str]) -> Note:
    """The note with its links under the ids that their notes have here. A link to any other note is dropped."""
    return note._replace(
        supersedes=[ids_here[id] for id in note.supersedes if id in ids_here],
        compatible=[ids_here[id] for id in note.compatible if id in ids_here],
        superseded_by=ids_here.get(note.superseded_by, ""),
        revises=ids_here.get(note.revises, ""),
    )
