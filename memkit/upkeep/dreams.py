"""A dream is one pass of an agent over the work list: when it is due, who holds it, and what it reported."""

from __future__ import annotations

import os
from typing import Any

from memkit.access.view import View
from memkit.capture import schedule
from memkit.errors import MemkitError
from memkit.store import journal
from memkit.text import clock
from memkit.text.clip import line

DUE = "A dream is due."
HOLD_MINUTES = 60
SUMMARY_CHARS = 400


def running() -> str:
    """The id of the `memkit run` that started this process, if one did."""
    return os.environ.get("MEMKIT_RUN", "")


def current(view: View) -> dict[str, Any] | None:
    begun = journal.events(view.memory, "dream begun")[-1:]
    held = (
        begun and begun[0]["until"] > clock.stamp() and not journal.events(view.memory, "dream ended", begun[0]["key"])
    )
    return begun[0] if held else None


def batch(view: View) -> str:
    """The dream that this process's changes belong to, by which they can be undone together."""
    dream = current(view)
    return running() or (dream["key"] if dream and dream["session"] == view.session else "")


def begin(view: View, minutes: int = HOLD_MINUTES) -> str:
    with view.memory.folder_lock():
        journal.refresh(view.memory)
        if running():
            return running()
        if dream := current(view):
            raise MemkitError(f"Another dream began at {dream['time']}, and holds until {dream['until']}. Stop here.")
        id = f"dream-{os.urandom(3).hex()}"
        journal.record(view.memory, "dream begun", [id], session=view.session, until=clock.ago(-minutes * 60))
    return id


def report(view: View, id: str, summary: str) -> None:
    from memkit.text.redact import clean

    text = line(clean(summary, 2000), SUMMARY_CHARS)
    journal.record(view.memory, "dream reported", [id], summary=text, project=view.project.id, cwd=view.cwd)


def end(view: View, id: str) -> None:
    journal.record(view.memory, "dream ended", [id])


def finish(view: View, summary: str) -> str:
    id = batch(view)
    if not id:
        raise MemkitError("This session holds no dream. Start one with `memkit dream --begin`.")
    report(view, id, summary)
    if not running():
        end(view, id)
    return id


def last(view: View) -> str:
    reports = journal.events(view.memory, "dream reported")
    return str(reports[-1]["time"]) if reports else ""


def is_due(view: View) -> bool:
    memory, config = view.memory, view.config
    since = last(view) or schedule.history_ends(memory)
    if since > clock.ago(config["dream_after_hours"] * clock.HOUR) or current(view):
        return False
    sessions = memory.db.execute("SELECT count(*) FROM sessions WHERE started > ?", (since,)).fetchone()[0]
    return bool(sessions >= config["dream_after_sessions"] and memory.db.execute("SELECT 1 FROM contents").fetchone())


def facts(view: View) -> list[str]:
    """For the brief of an attended session: the last report, once; and that a dream is due, once a day."""
    memory, found = view.memory, []
    for told in journal.events(memory, "dream reported")[-1:]:
        if view.sees_session(told["project"], told["cwd"]) and not journal.events(
            memory, "dream mentioned", told["key"]
        ):
            journal.record(memory, "dream mentioned", [told["key"]])
            found.append(f"The last dream reported: {told['summary']} (`memkit undo {told['key']}` takes it back.)")
    if view.config["auto_dream"] and not journal.events(memory, "dream offered", clock.today()) and is_due(view):
        journal.record(memory, "dream offered", [clock.today()])
        found.append(DUE)
    return found
