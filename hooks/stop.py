"""A turn ends."""

from memkit.access.view import View
from memkit.capture import catch_up, discovery
from memkit.guards import enforce
from memkit.recall import nudges, reminders
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Send the agent back if a guard requires it; otherwise capture the turn, as far as the host has written it."""
    live = SessionState(view.memory, event.context_key)
    verdict = enforce.turn_ends(view, live, continuing=event.continuing)
    if verdict.mode:
        return Reply(stop=verdict.mode, reason=verdict.reason)
    reminders.defer(live, verdict.notes)
    read = catch_up.only(
        view, discovery.for_hook(view.memory, event.host.name, event.session, event.transcript), event.deadline
    )
    nudges.note_progress(live, read.tokens, read.tool_calls)
    return Reply()
