"""A turn ends."""

from memkit.access.view import View
from memkit.capture import catch_up, discovery
from memkit.recall import nudges
from memkit.store.session_state import Length, SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Send the agent back if a guard requires it; otherwise capture the turn, as far as the host has written it."""
    state = SessionState(view.memory, event.context_key)
    if state.owed_guards():  # few turns owe one
        from memkit.guards import requires
        from memkit.recall import reminders

        verdict = requires.turn_ends(view, state, continuing=event.continuing)
        if verdict.stop:
            return Reply(stop=verdict.stop, reason=verdict.reason)
        reminders.defer(state, verdict.notes)
    sources = discovery.for_hook(view.memory, event.host.name, event.session, event.transcript)
    read = catch_up.only(view, sources, event.deadline)
    nudges.record_progress(state, Length(read.tokens, read.tool_calls))
    return Reply()
