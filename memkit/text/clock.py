"""Times as sortable UTC text."""

from __future__ import annotations

import time

HOUR = 3600
DAY = 24 * HOUR
_MARKS = str.maketrans("", "", "-T:")


def stamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def from_iso(text: str) -> str:
    """An ISO time in UTC, to the second; empty if it is not one. The usual form is handled without `datetime`."""
    if text.endswith("Z") and len(text) > 19 and text[4:17:3] == "--T::" and text[:19].translate(_MARKS).isdecimal():
        return text[:19] + "Z"
    from datetime import UTC, datetime

    try:
        moment = datetime.fromisoformat(text)
        return stamp(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError, OSError):
        return ""


def ago(seconds: float) -> str:
    return stamp(time.time() - seconds)


def today() -> str:
    return stamp()[:10]


def days_since(date: str) -> int:
    """Whole days from a YYYY-MM-DD date to today; 0 for a date that cannot be read."""
    try:
        noon = time.mktime((int(date[:4]), int(date[5:7]), int(date[8:10]), 12, 0, 0, 0, 0, 0))
        now = time.mktime((*time.gmtime()[:3], 12, 0, 0, 0, 0, 0))
    except (ValueError, OverflowError):
        return 0
    return round((now - noon) / DAY)


class Deadline:
    """A point in time after which work is left for later."""

    def __init__(self, seconds: float = float("inf")) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    def passed(self) -> bool:
        return time.monotonic() >= self._end
