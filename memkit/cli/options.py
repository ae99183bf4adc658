"""The options that several commands share."""

from typing import Annotated

from typer import Argument, Option

from memkit.errors import MemkitError
from memkit.text import clock, dates

Json = Annotated[bool, Option("--json", help="Print JSON.")]
NoteWords = Annotated[list[str], Argument(metavar="ID", help="The note's id, or words of its title.")]
ProjectFilter = Annotated[
    str | None, Option("--project", help="Only this project: an id, a name, or `.` for this one.")
]
Since = Annotated[str | None, Option(help="From this date (YYYY-MM-DD, or 7d for a week ago).")]
Until = Annotated[str | None, Option(help="Up to this date.")]
Skill = Annotated[str | None, Option(help="Hold the command to this skill's state schema.")]
EveryStatus = Annotated[bool, Option("--all", help="Proposed, superseded and archived notes too.")]

_MOST_DAYS_DIGITS = 4


def date(written: str | None) -> str | None:
    """The value of --since or --until, as YYYY-MM-DD."""
    if written is None:
        return None
    days = written.removesuffix("d")
    if written.endswith("d") and days.isdecimal() and len(days) <= _MOST_DAYS_DIGITS:
        return clock.date_of(clock.ago(int(days) * clock.DAY))
    try:
        return dates.parse(written)
    except ValueError as error:
        raise MemkitError(f"A date option {error}.") from error
