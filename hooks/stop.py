"""A turn ends."""

from __future__ import annotations

from memkit.capture import catch_up
from memkit.folder.live import Live
from memkit.guards import enforce
from memkit.recall import nudges, reminders
from memkit.transcripts import hosts

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Send the agent back if a guard requires it; otherwise capture the turn, as far as the host has written it."""
    live = Live(view.memory, event.live_key)
    verdict = enforce.turn_ends(view, live, continuing=event.continuing)
    if verdict.mode:
        return Reply(stop=verdict.mode, reason=verdict.reason)
    reminders.defer(live, verdict.notes)
    read = catch_up.only(view, hosts.discover(view.memory, event.session, event.transcript), event.deadline)
    nudges.note_progress(live, read.tokens, read.tool_calls)
    return Reply()
