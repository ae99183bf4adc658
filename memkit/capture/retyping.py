"""Messages that a person broke off and typed again. Only the last version needs judging."""

from itertools import pairwise

from memkit.access.sessions import RankedItem

_LEAST_WORDS = 4
_SHARE_TYPED_AGAIN = 0.9


def _is_retyped(earlier: RankedItem, later: RankedItem) -> bool:
    first_words = earlier.normal.split()
    if earlier.session_row != later.session_row or len(first_words) < _LEAST_WORDS:
        return False
    if later.normal.startswith(f"{earlier.normal} "):  # an early Esc leaves no mark of an interruption
        return True
    later_words = set(later.normal.split())
    typed_again = sum(word in later_words for word in first_words)
    return later.after == "interrupt" and typed_again >= len(first_words) * _SHARE_TYPED_AGAIN


def last_versions(items: list[RankedItem]) -> dict[int, RankedItem]:
    """The last version of each message that was typed again, by the id of the earlier message."""
    messages = [item for item in items if item.normal]
    messages.sort(key=lambda item: (item.session_row, item.id), reverse=True)
    found: dict[int, RankedItem] = {}
    for later, earlier in pairwise(messages):
        if _is_retyped(earlier, later):
            found[earlier.id] = found.get(later.id, later)
    return found
