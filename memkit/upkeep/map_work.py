"""The work that keeps the map of topics useful. A memory whose titles fit the brief with room to spare needs none."""

from collections.abc import Sequence

from memkit.access.headings import Heading
from memkit.access.view import View

_NEARLY_FULL = 0.75  # of the budget, from which notes are filed, so that the map is ready before it is needed
_MOST_CHARS = 18_000  # about what two hooks carry, however high the budget is set
_MAP_SHARE = 0.43  # of the budget: what the second hook carries, less the words around the map
_ENTRY_CHARS = len("- \n")
_UNFILED_WORTH_A_DREAM = 10


def _budget(view: View) -> int:
    return max(min(view.settings.brief_chars, _MOST_CHARS), 1)


def room_for_map(view: View) -> int:
    """About how many characters the topics' names and lines can take before they are cut."""
    return int(_budget(view) * _MAP_SHARE)


def _share_of_budget(view: View, notes: Sequence[Heading]) -> float:
    chars = sum(len(note.title.encode()) + len(note.label) + _ENTRY_CHARS for note in notes)
    return chars / _budget(view)


def needs_map(view: View, notes: Sequence[Heading]) -> bool:
    return _share_of_budget(view, notes) >= _NEARLY_FULL


def filing_is_due(view: View, applicable: Sequence[Heading]) -> bool:
    """Whether the brief here is nearly full and several notes are under no topic, or it is full and any is."""
    unfiled = sum(not note.topics for note in applicable)
    if not unfiled:
        return False
    share = _share_of_budget(view, applicable)
    return share >= 1 or (share >= _NEARLY_FULL and unfiled >= _UNFILED_WORTH_A_DREAM)
