"""Dates as people write them."""

import datetime
import re
import time

_UNAMBIGUOUS = ("%Y %m %d", "%Y%m%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y")
_DAY_FIRST, _MONTH_FIRST = "%d %m %Y", "%m %d %Y"
_TIME_OF_DAY = r"(?:T|,? )\d{1,2}:\d\d.*"
_DECORATION = r"(?<=\d)(st|nd|rd|th)\b|[-/.,年月日]|^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*"


def _reading(text: str, spelling: str) -> str:
    try:
        return time.strftime("%Y-%m-%d", time.strptime(text, spelling))
    except ValueError:
        return ""


def _is_in_usual_form(text: str) -> bool:
    """Whether it is YYYY-MM-DD already, as nearly every date is. This check is far quicker than `strptime`."""
    try:
        return datetime.date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False


def parse(value: object) -> str:
    """A date in any common spelling, as YYYY-MM-DD. One that could be read two ways is refused."""
    if _is_in_usual_form(str(value)):
        return str(value)
    text = re.sub(_TIME_OF_DAY, "", str(value).strip())
    text = " ".join(re.sub(_DECORATION, " ", text).split())
    for spelling in _UNAMBIGUOUS:
        if date := _reading(text, spelling):
            return date
    day_first = _reading(text, _DAY_FIRST)
    if day_first and "." in str(value):  # dotted dates put the day first
        return day_first
    readings = {day_first, _reading(text, _MONTH_FIRST)} - {""}
    if len(readings) == 1:
        return readings.pop()
    raise ValueError(f"has `{value}`, which is not a date that can be read one way only; write it as YYYY-MM-DD")
