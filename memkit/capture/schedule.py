"""When learning may start by itself. It spends the user's tokens, so it is rationed."""

from typing import Literal, NamedTuple

from memkit.access.sessions import Promising
from memkit.access.view import View
from memkit.capture import ranking, signals
from memkit.store import installs, journal
from memkit.store.memory import Memory
from memkit.text import clock

_Spending = Literal["learning offered", "batch taken"]


class Backlog(NamedTuple):
    recent: list[Promising]  # the promising items since the install, oldest first
    history: int  # how many there are from before it


def history_ends(memory: Memory) -> str:
    """What was said before the first install is history, and is learned only on request."""
    return installs.first_install_time(memory)


def backlog(view: View, deadline: clock.Deadline | None = None) -> Backlog:
    ranking.refresh(view.memory, deadline)
    settings = view.settings
    items = view.sessions.promising(
        signals.load(view.memory).promising_at,
        clock.ago(settings.claim_minutes * clock.MINUTE),
        scripts=settings.learn_from_headless,
        apps=settings.learn_from_apps is not False,
    )
    latest_of_each = {item.key: item for item in items}.values()
    start = history_ends(view.memory)
    recent = sorted(item for item in latest_of_each if item.time >= start)
    return Backlog(recent, len(latest_of_each) - len(recent))


def _spent_in_session(view: View, kind: _Spending) -> int:
    return len(journal.events(view.memory, kind, view.session)) if view.session else 0


def _has_room_today(view: View, kind: _Spending) -> bool:
    spent = len(journal.events(view.memory, kind, since=clock.today()))
    return view.settings.auto_learn and spent < view.settings.learn_batches_per_day


def may_take_batch(view: View) -> bool:
    offers = len(journal.events(view.memory, "learning offered", view.session))
    allowed = max(view.settings.learn_batches_per_session, offers)
    return _has_room_today(view, "batch taken") and _spent_in_session(view, "batch taken") < allowed


def _may_offer(view: View, *, long_session: bool) -> bool:
    per_session = view.settings.learn_batches_per_session
    kinds: tuple[_Spending, ...] = ("learning offered", "batch taken")
    if not per_session or not all(_has_room_today(view, kind) for kind in kinds):
        return False
    return long_session or all(_spent_in_session(view, kind) < per_session for kind in kinds)


def reserve_batch(view: View, waiting: list[Promising], *, long_session: bool) -> bool:
    """If learning is due, use up one of the day's batches, so that open sessions cannot overspend together.

    A long session is exempt from the limit per session, but not from the daily one.
    """
    overdue = waiting[0].time <= clock.ago(view.settings.learn_after_hours * clock.HOUR)
    enough = len(waiting) >= view.settings.learn_at_items
    if view.memory.unwritable or not (long_session or overdue or enough):
        return False
    with view.memory.folder_lock():
        journal.refresh(view.memory)
        if not _may_offer(view, long_session=long_session):
            return False
        journal.record(view.memory, "learning offered", [view.session])
    return True
