"""What was saved, and what had to be repeated, over time."""

import datetime
import os
from collections import Counter
from typing import NamedTuple

from memkit.folder.note import Note
from memkit.report import status
from memkit.text import clock

_FEWEST_PERIODS = 4
_MOST_PERIODS = 24
_WEEK_DAYS = 7


class Period(NamedTuple):
    until: str
    saved: int  # of the notes that are active now
    repeated: int


def _age_in_days(date: str, today: datetime.date) -> int:
    try:
        age = today - datetime.date.fromisoformat(date)
    except ValueError:  # evidence that the person typed into a note may have no date, and still counts
        return 0
    return max(age.days, 0)


def _date_saved(note: Note) -> str:
    return note.created or clock.date_of(clock.stamp(os.path.getmtime(note.path)))


def periods(notes: list[Note]) -> list[Period]:
    """Equal periods of whole weeks, from the first date until today."""
    today = datetime.date.fromisoformat(clock.today())
    saved_ages = [_age_in_days(_date_saved(note), today) for note in notes if note.status == "active"]
    repeat_ages = [_age_in_days(entry.date, today) for note in notes for entry in status.repeats_since_saved(note)]
    oldest = max(saved_ages + repeat_ages, default=0)
    weeks_each = oldest // (_WEEK_DAYS * _MOST_PERIODS) + 1
    days_each = weeks_each * _WEEK_DAYS
    saved = Counter(age // days_each for age in saved_ages)
    repeated = Counter(age // days_each for age in repeat_ages)
    number = max(oldest // days_each + 1, _FEWEST_PERIODS)
    return [
        Period(str(today - datetime.timedelta(days=back * days_each)), saved[back], repeated[back])
        for back in reversed(range(number))
    ]
