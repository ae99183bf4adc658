"""The agent is about to run a command or write a file."""

from __future__ import annotations

from memkit.folder.live import Live
from memkit.recall import match, reminders

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Bring the notes about it."""
    live = Live(view.memory, event.live_key)
    notes = match.for_action(view, event.action)
    if not event.tools_carry_context:
        reminders.defer(live, notes)
        return Reply()
    return Reply(context=reminders.compose(view, live, notes, []))
