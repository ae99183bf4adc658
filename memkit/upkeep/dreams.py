"""A dream is one pass of an agent over the work list: when it is due, who holds it, and what it reported."""

import os

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.store import dreams, installs, journal
from memkit.store.dreams import Dream
from memkit.text import clock
from memkit.text.clip import line
from memkit.upkeep import map_work

DUE = "A dream is due."
RUN_VARIABLE = "MEMKIT_RUN"
HOLD_MINUTES = 60
SUMMARY_CHARS = 400
_CLEANED_CHARS = 2000
_ID_BYTES = 3


def running() -> str:
    """The id of the `memkit run` that started this process, if one did."""
    return os.environ.get(RUN_VARIABLE, "")


def _current(view: View) -> Dream | None:
    dream = dreams.last_begun(view.memory)
    if dream and dream.until > clock.stamp() and not dreams.has_ended(view.memory, dream.id):
        return dream
    return None


def batch(view: View) -> str:
    """The dream that this process's changes belong to, by which they can be undone together."""
    if running():
        return running()
    dream = _current(view)
    if dream and dream.session == view.session:
        return dream.id
    return ""


def begin(view: View, minutes: int = HOLD_MINUTES) -> str:
    """Take the hold, so that no other dream starts. Returns the dream's id."""
    with view.memory.folder_lock():
        journal.refresh(view.memory)
        if running():
            return running()
        if other := _current(view):
            raise MemkitError(f"Another dream began at {other.began}, and holds until {other.until}. Stop here.")
        id = f"dream-{os.urandom(_ID_BYTES).hex()}"
        dreams.record_begun(view.memory, id, view.session, until=clock.ahead(minutes * clock.MINUTE))
    return id


def end(view: View, id: str) -> None:
    dreams.record_ended(view.memory, id)


def finish(view: View, summary: str) -> str:
    """Record the report of this session's dream, and return its id. A run keeps the hold until its host exits."""
    from memkit.text.redact import clean

    id = batch(view)
    if not id:
        raise MemkitError("This session holds no dream. Start one with `memkit dream --begin`.")
    text = line(clean(summary, _CLEANED_CHARS), SUMMARY_CHARS)
    dreams.record_report(view.memory, id, text, view.project.id, view.cwd)
    if not running():
        end(view, id)
    return id


def last_report_time(view: View) -> str:
    report = dreams.last_report(view.memory)
    if not report:
        return ""
    return report.time


def is_due(view: View) -> bool:
    """After enough sessions, or sooner if notes must be filed before the brief overflows."""
    settings = view.settings
    rested_since = clock.ago(settings.dream_after_hours * clock.HOUR)
    if last_report_time(view) > rested_since or _current(view):
        return False
    if view.headings.any_unfiled() and map_work.filing_is_due(view, view.headings.applicable()):
        return True
    since = last_report_time(view) or installs.first_install_time(view.memory)
    enough_sessions = view.sessions.total_started_after(since) >= settings.dream_after_sessions
    return since <= rested_since and enough_sessions and view.notes.total() > 0


def take_announcements(view: View) -> list[str]:
    """For the brief of an attended session: the last report, once; and that a dream is due, once a day."""
    memory = view.memory
    announcements = []
    report = dreams.last_report(memory)
    if report and view.walls.sees_place(report.project, report.cwd) and not dreams.was_mentioned(memory, report.dream):
        dreams.record_mentioned(memory, report.dream)
        announcements.append(f"The last dream reported: {report.summary} (`memkit undo {report.dream}` takes it back.)")
    if view.settings.auto_dream and not dreams.was_offered_today(memory) and is_due(view):
        dreams.record_offered(memory)
        announcements.append(DUE)
    return announcements
