"""The headings of the notes that may be seen from one folder."""

from collections.abc import Sequence

from memkit.access.walls import Walls
from memkit.store import headings
from memkit.store.headings import Heading, Phrases, TriggerKind
from memkit.store.memory import Memory

__all__ = ["Heading", "Phrases", "VisibleHeadings"]


class VisibleHeadings:
    def __init__(self, memory: Memory, walls: Walls) -> None:
        self._memory = memory
        self._walls = walls

    def _visible(self, found: list[Heading]) -> list[Heading]:
        return [heading for heading in found if self._walls.sees_scope(heading.scope)]

    def applicable(self) -> list[Heading]:
        """The active notes that apply here."""
        return headings.active_in(self._memory, self._walls.scopes)

    def with_ids(self, ids: Sequence[str]) -> list[Heading]:
        return self._visible(headings.with_ids(self._memory, ids))

    def changed_since(self, time: float) -> list[Heading]:
        return self._visible(headings.changed_since(self._memory, time))

    def any_changed_since(self, time: float) -> bool:
        return headings.any_changed_since(self._memory, time)

    def triggered(self, kind: TriggerKind, keys: Sequence[str]) -> list[tuple[Heading, str]]:
        """The notes that apply here and have a trigger under one of these keys, each with the trigger's value."""
        return headings.triggered(self._memory, kind, keys, self._walls.scopes)

    def proposed_changes(self) -> dict[str, str]:
        return headings.proposed_changes(self._memory, self._walls.scopes)

    def best_by_terms(
        self, worth: dict[str, float], scopes: Sequence[str], limit: int
    ) -> list[tuple[Heading, Phrases]]:
        """`scopes` are those that apply where the text was written."""
        found = headings.best_by_terms(self._memory, worth, scopes, limit)
        return [(heading, phrases) for heading, phrases in found if self._walls.sees_scope(heading.scope)]

    def body(self, heading: Heading) -> str:
        return headings.body(self._memory, heading)

    def term_counts(self, terms: Sequence[str]) -> dict[str, int]:
        """How common each term is. These counts, and the total, are over all notes, and only weigh terms."""
        return headings.term_counts(self._memory, terms)

    def total(self) -> int:
        return headings.count(self._memory)
