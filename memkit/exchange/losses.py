"""Telling a mass deletion from tidying up. In doubt, a deletion is not passed on."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from memkit.exchange.remote import Files

_MANY = 5
_FEWEST = 2  # fewer than `_MANY` are a mass deletion only if they are most of the notes

Verdict = Literal["delete", "keep"]


class Loss(NamedTuple):
    side: Literal["here", "remote"]  # where the notes have gone from
    paths: list[str]
    is_total: bool  # no note is left there

    @property
    def is_a_lost_folder(self) -> bool:
        """Whether all of many notes have gone from this machine, which is taken for an accident."""
        return self.side == "here" and self.is_total and len(self.paths) >= _MANY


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
    return lost >= _MANY or (lost >= _FEWEST and lost > left)
