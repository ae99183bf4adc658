"""The limits on principles."""

from memkit.store import notes
from memkit.store.memory import Memory
from memkit.text import clock

MOST_ACTIVE = 30
_REVIEW_DAYS = 180


def next_review() -> str:
    return clock.date_of(clock.ahead(_REVIEW_DAYS * clock.DAY))


def active_count(memory: Memory) -> int:
    return notes.count_active(memory, "principle")
