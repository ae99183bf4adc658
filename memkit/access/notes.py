"""The notes, and the changes to them, that may be seen from one folder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memkit.access.walls import Walls
from memkit.folder.kinds import GLOBAL, NoteClass
from memkit.folder.note import Note
from memkit.store import headings, notes
from memkit.store.memory import Memory
from memkit.store.notes import ACTIVE, EVERY, OWN, NoteFilter, Unreadable

if TYPE_CHECKING:  # a session start reads no history, so that is loaded when it is asked for
    from memkit.store.changes import ChangeRecord

__all__ = ["ACTIVE", "EVERY", "OWN", "NoteFilter", "VisibleNotes"]


class VisibleNotes:
    def __init__(self, memory: Memory, walls: Walls, classes: Sequence[NoteClass] | None) -> None:
        self._memory = memory
        self._walls = walls
        self._classes = classes

    def find(self, wanted: NoteFilter = EVERY) -> list[Note]:
        """The weightiest first."""
        found = notes.find(self._memory, wanted._replace(classes=self._classes))
        return [note for note in found if self._walls.sees_scope(note.scope)]

    def applicable(self, wanted: NoteFilter = ACTIVE) -> list[Note]:
        """Like `find`, for the notes that apply in this project."""
        excepted = headings.excepted_in(self._memory, self._walls.scopes)
        return [note for note in self.find(wanted) if note.scope in self._walls.scopes and note.id not in excepted]

    def with_terms(self, terms: Sequence[str], limit: int) -> list[Note]:
        return self.find(NoteFilter(paths=notes.paths_with_terms(self._memory, terms, limit)))

    def by_relevance(
        self, worth: dict[str, float], *, only_active: bool, limit: int | None
    ) -> list[tuple[Note, float]]:
        relevance = notes.relevance(self._memory, worth, only_active=only_active, limit=limit)
        return [(note, relevance[note.path]) for note in self.find(NoteFilter(paths=list(relevance)))]

    def unreadable(self) -> list[Unreadable]:
        return [file for file in notes.unreadable(self._memory) if self._walls.sees_scope(file.scope)]

    def type_is_used(self, type_name: str) -> bool:
        return notes.type_is_used(self._memory, type_name)

    def total(self) -> int:
        """The number of all readable notes, hidden ones too."""
        return notes.count_readable(self._memory)

    def total_in_topic(self, name: str) -> int:
        """The number of all notes that name this topic, hidden and retired ones too."""
        return notes.count_in_topic(self._memory, name)

    def history(self, note: Note) -> "list[ChangeRecord]":
        """The changes to one note, oldest first."""
        from memkit.store import changes

        return changes.of_note(self._memory, note.id)

    def changes(self, since: str = "") -> "list[ChangeRecord]":
        """Newest first. A change is hidden if any of its notes is hidden now, or was at the time."""
        from memkit.store import changes

        scopes_now = notes.scopes_by_id(self._memory)
        found = []
        for change in changes.newest_first(self._memory, since):
            scopes = [*change.scopes, *(scopes_now.get(id, GLOBAL) for id in change.notes)]
            if all(self._walls.sees_scope(scope) for scope in scopes):
                found.append(change)
        return found
