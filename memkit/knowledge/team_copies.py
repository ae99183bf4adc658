"""The copies that the person has shared in this repository, and whether they still say what their notes say."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.note import Note
from memkit.knowledge import lookup, team
from memkit.store import facts
from memkit.text import jsontext
from memkit.text.digests import digest

_RETIRED = "retired"
_ENDING = ".md"


class Copy(NamedTuple):
    id: str
    path: str
    note: Note | None  # that it was made from, unless that has been deleted
    is_outdated: bool
    is_edited: bool  # someone has changed the file since, so it is no longer memkit's to write


def _version(note: Note) -> str:
    """Changes when the team should hear of it, and so not with a new quote or topic."""
    if note.status != "active":
        return _RETIRED
    guard = {}
    if note.guard:
        guard = note.guard.without_proposed_mode().to_json()
    said = [note.title, note.body, note.cues, note.paths, note.review_after, sorted(guard.items())]
    return digest(jsontext.dumps(said))


def _in_main_checkout(view: View, path: str) -> str:
    """A copy that was shared from one worktree is the same copy in the others."""
    return view.project.main + path.removeprefix(view.project.worktree)


def record(view: View, note: Note, path: str, content: bytes) -> None:
    facts.record_shared(view.memory, _in_main_checkout(view, path), content, _version(note))


def _copy(path: str, id: str, note: Note | None, sharings: list[facts.Sharing]) -> Copy:
    present = facts.digest_of_copy(path)
    as_written = [sharing for sharing in sharings if sharing.digest == present]
    shared_version = (as_written or sharings)[-1].version
    if note is None:
        is_outdated = shared_version != _RETIRED
    elif shared_version:
        is_outdated = shared_version != _version(note)
    else:
        is_outdated = note.status != "active"
    return Copy(id, path, note, is_outdated, is_edited=not as_written)


def _files(view: View) -> list[str]:
    root = team.folder(view)
    if not root:
        return []
    return sorted(files.signatures(root, (_ENDING,), depth=1))


def find(view: View) -> list[Copy]:
    found = []
    for path in _files(view):
        sharings = facts.sharings(view.memory, [path, _in_main_checkout(view, path)])
        if sharings:
            id = os.path.basename(path).removesuffix(_ENDING)
            own = view.notes.find(NoteFilter(ids=[id], own=True))
            found.append(_copy(path, id, next(iter(own), None), sharings))
    return found


def to_mend(copies: Sequence[Copy]) -> list[Copy]:
    """A copy that someone has edited may be right by now, so it is named only when its note changes."""
    return [copy for copy in copies if copy.is_outdated and not copy.is_edited]


def others_await_trust(view: View, copies: Sequence[Copy]) -> bool:
    """Whether the repository has notes that are not yet trusted, and are not just the person's own."""
    return team.awaits_trust(view) and len(_files(view)) > len(copies)


def _remedy(view: View, copy: Copy) -> str:
    if copy.is_edited:
        return "Someone has edited that file, so mend or delete it by hand, and commit that."
    if copy.note:
        latest = lookup.latest_version(view, copy.note)
        if latest.status == "active" and not team.why_not_shareable(view, latest):
            return f"`memkit share {latest.id}` brings it up to date; then commit it."
        if copy.note.status != "active" and not team.why_not_shareable(view, copy.note):
            return f"`memkit share {copy.note.id}` retires it for the team too; then commit it."
    return "Delete that file, and commit that."


def describe(view: View, copy: Copy) -> str:
    return f"The team's copy, {display_path(copy.path)}, is out of date. {_remedy(view, copy)}"


def _concerns(copy: Copy, ids: Sequence[str]) -> bool:
    return copy.id in ids or (copy.note is not None and copy.note.superseded_by in ids)


def warnings_for_ids(view: View, ids: Sequence[str]) -> list[str]:
    """What to say when these notes have just been changed, or have replaced others."""
    return [describe(view, copy) for copy in find(view) if copy.is_outdated and _concerns(copy, ids)]


def warnings_for(view: View, changed: Sequence[Note]) -> list[str]:
    return warnings_for_ids(view, [note.id for note in changed])
