"""The headings of the notes that may be seen from one folder."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memkit.access.walls import Walls
from memkit.store import headings
from memkit.store.headings import Heading, Phrases, TriggerKind
from memkit.store.memory import Memory
from memkit.text import clock

if TYPE_CHECKING:
    from memkit.store.conflicts import Conflict

__all__ = ["Heading", "Phrases", "VisibleHeadings"]


class VisibleHeadings:
    def __init__(self, memory: Memory, walls: Walls) -> None:
        self._memory = memory
        self._walls = walls

    @cached_property
    def excepted_ids(self) -> set[str]:
        """The notes that do not hold here, because a narrower one makes an exception to them."""
        return headings.excepted_in(self._memory, self._walls.scopes)

    def applies(self, heading: Heading) -> bool:
        return (
            heading.status == "active" and heading.scope in self._walls.scopes and heading.id not in self.excepted_ids
        )

    def _visible(self, found: list[Heading]) -> list[Heading]:
        return [heading for heading in found if self._walls.sees_scope(heading.scope)]

    def applicable(self) -> list[Heading]:
        """The active notes that apply here, in the order in which they earn room in the brief."""
        excepted = self.excepted_ids
        return [
            heading for heading in headings.active_in(self._memory, self._walls.scopes) if heading.id not in excepted
        ]

    def any_unfiled(self) -> bool:
        """Whether a note of the scopes here is under no topic. It is much quicker than `applicable`."""
        return headings.any_unfiled(self._memory, self._walls.scopes)

    def every_active(self) -> list[Heading]:
        return self._visible(headings.every_active(self._memory))

    def in_topic(self, name: str) -> list[Heading]:
        return [heading for heading, _ in self.triggered("topic", [name])]

    def conflicts(self, scopes: Sequence[str] = ()) -> "list[Conflict]":
        """The conflicts between notes that apply here. With `scopes`, those between notes of these scopes."""
        from memkit.store import conflicts  # only a hook that has something to say needs them

        if not scopes:
            found = conflicts.within(self._memory, self._walls.scopes)
            return [conflict for conflict in found if conflict.other_id not in self.excepted_ids]
        return conflicts.within(self._memory, [scope for scope in scopes if self._walls.sees_scope(scope)])

    def excepted_by(self, found: Sequence[Heading]) -> list[Heading]:
        """The active notes that these notes make, or made, an exception to. Only notes of the scopes here count."""
        rows = [heading.row for heading in found if heading.scope in self._walls.scopes]
        wider = self.with_ids(headings.superseded_ids(self._memory, rows))
        return [heading for heading in wider if heading.status == "active"]

    def with_ids(self, ids: Sequence[str]) -> list[Heading]:
        return self._visible(headings.with_ids(self._memory, ids))

    def changed_since(self, time: float) -> list[Heading]:
        return self._visible(headings.changed_since(self._memory, time))

    def any_changed_since(self, time: float) -> bool:
        return headings.any_changed_since(self._memory, time)

    def triggered(self, kind: TriggerKind, keys: Sequence[str]) -> list[tuple[Heading, str]]:
        """The notes that apply here and have a trigger under one of these keys, each with the trigger's value."""
        found = headings.triggered(self._memory, kind, keys, self._walls.scopes)
        return [(heading, value) for heading, value in found if heading.id not in self.excepted_ids]

    def proposed_changes(self) -> dict[str, str]:
        return headings.proposed_changes(self._memory, self._walls.scopes)

    def count_awaiting_verdict(self) -> int:
        """How many notes `memkit review` would list, in all projects. It reads no note, so a hook can afford it."""
        return headings.count_awaiting_verdict(self._memory, clock.today())

    def best_by_terms(
        self, worth: dict[str, float], scopes: Sequence[str], limit: int
    ) -> list[tuple[Heading, Phrases]]:
        """`scopes` are those that apply where the text was written."""
        found = headings.best_by_terms(self._memory, worth, scopes, limit)
        visible = [(heading, phrases) for heading, phrases in found if self._walls.sees_scope(heading.scope)]
        return [(heading, phrases) for heading, phrases in visible if heading.id not in self.excepted_ids]

    def body(self, heading: Heading) -> str:
        return headings.body(self._memory, heading)

    def term_counts(self, terms: Sequence[str]) -> dict[str, int]:
        """How common each term is. These counts, and the total, are over all notes, and only weigh terms."""
        return headings.term_counts(self._memory, terms)

    def total(self) -> int:
        return headings.count(self._memory)
