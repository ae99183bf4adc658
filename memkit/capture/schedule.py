"""When learning may start by itself. It spends the user's tokens, so it is rationed."""

from __future__ import annotations

import sys

from memkit.access.view import View
from memkit.capture import ranking
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock


def history_ends(memory: Memory) -> str:
    """What was said before the first install is history, and is learned only on request."""
    installs = journal.events(memory, "installed")
    return str(installs[0]["time"]) if installs else ""


def promising(view: View, deadline: clock.Deadline | None = None) -> tuple[list[tuple[str, int]], int]:
    """The time and row of each promising item since the install, oldest first, and the count of those before it."""
    memory = view.memory
    rules = ranking.refresh(memory, deadline)
    hidden, start = view.hidden_sessions(), history_ends(memory)
    rows = memory.db.execute(
        """SELECT key, time, id, session FROM ranks JOIN items ON id = item WHERE score >= ? AND (kind != 'script' OR ?)
        AND ref NOT IN (SELECT key FROM events WHERE kind = 'reviewed')
        AND ref NOT IN (SELECT ref FROM claims WHERE time > ?) ORDER BY time""",
        (rules["promising_at"], view.config["learn_from_headless"], clock.ago(view.config["claim_minutes"] * 60)),
    )
    latest = {key: (time, id) for key, time, id, session in rows if session not in hidden}
    waiting = sorted(item for item in latest.values() if item[0] >= start)
    return waiting, len(latest) - len(waiting)


def _room(view: View, kind: str, per_session: int) -> bool:
    today = journal.events(view.memory, kind, since=clock.today())
    here = journal.events(view.memory, kind, view.session) if view.session else []
    return (
        bool(view.config["auto_learn"])
        and len(today) < view.config["learn_batches_per_day"]
        and len(here) < per_session
    )


def may_take_batch(view: View) -> bool:
    offers = journal.events(view.memory, "learning offered", view.session)
    return _room(view, "batch taken", max(view.config["learn_batches_per_session"], len(offers)))


def offer(view: View, times: list[str], *, again: bool) -> bool:
    """Whether learning is due. A yes uses up one of the day's batches, so open sessions cannot overspend together.

    `again` is for a long session, which only the daily limit holds back.
    """
    config = view.config
    limit = config["learn_batches_per_session"] and (sys.maxsize if again else config["learn_batches_per_session"])
    overdue = times[0] <= clock.ago(config["learn_after_hours"] * clock.HOUR)
    if view.memory.unwritable or not (again or overdue or len(times) >= config["learn_at_items"]):
        return False
    with view.memory.folder_lock():
        journal.refresh(view.memory)
        due = _room(view, "learning offered", limit) and _room(view, "batch taken", limit)
        if due:
            journal.record(view.memory, "learning offered", [view.session])
    return due
