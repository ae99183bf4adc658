"""Times as sortable UTC text."""

import time
from datetime import UTC, datetime

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_DATE_CHARS = len("2000-01-01")
_DATE_AND_TIME_CHARS = len("2000-01-01T00:00:00")
_WITHOUT_SEPARATORS = str.maketrans("", "", "-T:")
_SEPARATOR_PLACES = slice(4, 17, 3)


def stamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def _is_utc_stamp(text: str) -> bool:
    """Whether this is a time in the form that hosts write, such as 2000-01-01T00:00:00.000Z."""
    if not text.endswith("Z") or len(text) <= _DATE_AND_TIME_CHARS:
        return False
    digits = text[:_DATE_AND_TIME_CHARS].translate(_WITHOUT_SEPARATORS)
    return text[_SEPARATOR_PLACES] == "--T::" and digits.isdecimal()


def from_iso(text: str) -> str:
    """An ISO time in UTC, to the second; empty if it is not one. A time without a zone is taken as UTC."""
    if _is_utc_stamp(text):
        return text[:_DATE_AND_TIME_CHARS] + "Z"
    try:
        moment = datetime.fromisoformat(text)
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=UTC)
        return stamp(moment.timestamp())
    except (ValueError, OverflowError, OSError):
        return ""


def ago(seconds: float) -> str:
    return stamp(max(time.time() - seconds, 0))


def ahead(seconds: float) -> str:
    return stamp(time.time() + seconds)


def date_of(moment: str) -> str:
    return moment[:_DATE_CHARS]


def to_the_minute(moment: str) -> str:
    """A time as it is written for people: 2000-01-01 12:30."""
    return moment.replace("T", " ").rpartition(":")[0]


def today() -> str:
    return date_of(stamp())


def days_since(date: str) -> int:
    """Whole days from a YYYY-MM-DD date to today; 0 for a date that cannot be read."""
    try:
        then = datetime.fromisoformat(date_of(date))
    except ValueError:
        return 0
    return (datetime.fromisoformat(today()) - then).days


class Deadline:
    """A point in time after which work is left for later."""

    def __init__(self, seconds: float = float("inf")) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def passed(self) -> bool:
        return time.monotonic() >= self._end
