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
    """Take notes in order until one does not fit. Returns their sizes, by row."""
    taken = {}
    for note in notes:
        needed = size(note)
        if needed > room:
            break
        room -= needed
        taken[note.row] = needed
    return taken


def choose(notes: list[Heading], room: int, size: Callable[[Heading], int]) -> list[Heading]:
    """`notes` come with the most important first, and the result keeps that order."""
    chosen: dict[int, int] = {}
    for (tier, _), of_kind in groupby(notes, key=_kind):
        chosen |= _take(list(of_kind), room * _SHARES[tier], size)
    others = [note for note in notes if note.row not in chosen]
    room_left = room - sum(chosen.values())
    chosen |= _take(others, room_left, size)
    return [note for note in notes if note.row in chosen]
