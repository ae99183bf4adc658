"""The chores that run by themselves at a session start. They are imported only when there is something to do."""

from __future__ import annotations

from memkit.access.view import View
from memkit.store import journal
from memkit.text import clock


def run(view: View, deadline: clock.Deadline) -> None:
    """All of them once a day. In between, only quotes that were captured after their note was saved."""
    memory = view.memory
    if deadline.passed() or not view.config["auto_upkeep"]:
        return
    if not journal.events(memory, "upkeep", clock.today()):
        from memkit.upkeep import chores

        chores.apply(view, deadline)
        return
    newest = memory.db.execute("SELECT max(id) FROM items").fetchone()[0]
    if memory.get("quotes checked") != newest:
        if memory.db.execute("SELECT 1 FROM notes WHERE unverified AND maturity = 'tentative'").fetchone():
            from memkit.upkeep import chores

            chores.promote(view, deadline)
        memory.put("quotes checked", newest)
