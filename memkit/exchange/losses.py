"""Telling a mass deletion from tidying up. In doubt, a deletion is not passed on."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from memkit.exchange.remote import Files

MANY = 5
_FEWEST = 2  # fewer than `MANY` are a mass deletion only if they are most of the notes

Verdict = Literal["delete", "keep"]


class Loss(NamedTuple):
    side: Literal["here", "remote"]  # where the notes have gone from
    paths: list[str]
    is_total: bool  # no note is left there


Judge = Callable[[Loss], Verdict]


def gone(before: Files, after: Files) -> list[str]:
    """The notes that were deleted or emptied. One that was only moved is not among them."""
    arrived = {content for path, content in after.items() if path not in before}
    return sorted(
        path
        for path, content in before.items()
        if content.strip() and not after.get(path, b"").strip() and content not in arrived
    )


def is_mass(lost: int, total: int) -> bool:
    left = total - lost
    return lost >= MANY or (lost >= _FEWEST and lost > left)
