"""The chores that run by themselves at a session start. They are imported only when there is something to do."""

from memkit.access.view import View
from memkit.store import journal, notes
from memkit.text import clock


def _check_late_quotes(view: View, deadline: clock.Deadline) -> None:
    newest = view.sessions.newest_item_id()
    if (view.memory.mark("quotes checked") or 0) == newest:
        return
    if notes.any_tentative_with_unverified_quote(view.memory):
        from memkit.upkeep import chores

        chores.establish(view, deadline)
    view.memory.set_mark("quotes checked", newest)


def run(view: View, deadline: clock.Deadline) -> None:
    """All of them once a day. In between, only quotes that were captured after their note was saved."""
    if deadline.passed() or not view.settings.auto_upkeep:
        return
    if journal.has(view.memory, "upkeep", clock.today()):
        _check_late_quotes(view, deadline)
    else:
        from memkit.upkeep import chores

        chores.apply(view, deadline)
