"""Which titles get room when not all of them fit."""

from collections.abc import Callable
from itertools import groupby

from memkit.access.headings import Heading
from memkit.folder.kinds import RULE_TYPES, Tier

# The share of the room that each tier is sure of, so that none can crowd out another. What is left goes by tier.
_SHARES = {
    Tier.PRINCIPLE: 0.15,
    Tier.ALWAYS: 0.25,
    Tier.RECENT: 0.125,  # for its rules, and as much again for its decisions and facts
    Tier.RULE: 0.2,
    Tier.FACT: 0.1,
    Tier.UNVOUCHED: 0.05,
}


def _kind(note: Heading) -> tuple[Tier, bool]:
    return note.tier, note.tier == Tier.RECENT and note.type in RULE_TYPES


def _take(notes: list[Heading], room: float, size: Callable[[Heading], int]) -> dict[int, int]:
    """By row, the sizes of as many of the first notes as fit."""
    taken = {}
    for note in notes:
        needed = size(note)
        if needed > room:
            break
        room -= needed
        taken[note.row] = needed
    return taken


def choose(notes: list[Heading], room: int, size: Callable[[Heading], int]) -> list[Heading]:
    """`notes` are in the order of what a miss costs, and so is the result."""
    chosen: dict[int, int] = {}
    for (tier, _), of_kind in groupby(notes, key=_kind):
        chosen |= _take(list(of_kind), room * _SHARES[tier], size)
    chosen |= _take([note for note in notes if note.row not in chosen], room - sum(chosen.values()), size)
    return [note for note in notes if note.row in chosen]
