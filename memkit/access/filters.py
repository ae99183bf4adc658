"""The filters that a person or an agent asks for. They narrow what is visible, and never widen it."""

from typing import NamedTuple

from memkit.access.walls import Walls
from memkit.folder.kinds import PROJECT
from memkit.folder.note import Note
from memkit.text import clock


class Filters(NamedTuple):
    type: str | None = None
    project: str | None = None  # an id, a name, a folder, or `.` for this one
    since: str | None = None
    until: str | None = None

    def allows_place(self, walls: Walls, project: str, folder: str = "") -> bool:
        if not self.project:
            return True
        if self.project in (".", "here"):
            return project in walls.names
        from memkit.access.patterns import Pattern  # hooks filter by no project

        return Pattern(self.project).covers(walls.names_of(project), [folder])

    def allows_period(self, first: str, last: str) -> bool:
        if self.since and clock.date_of(last) < self.since:
            return False
        return not self.until or clock.date_of(first) <= self.until

    def allows_note(self, walls: Walls, note: Note) -> bool:
        project = walls.names[0] if note.belongs_to_team else note.scope.removeprefix(PROJECT)
        return (
            self.type in (None, note.type)
            and self.allows_place(walls, project)
            and self.allows_period(note.created, note.created)
        )


NO_FILTERS = Filters()
