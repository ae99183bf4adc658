"""Times as sortable UTC text."""

from __future__ import annotations

import time

HOUR = 3600
DAY = 24 * HOUR


def stamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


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
