"""The agent is about to run a command or write a file."""

from memkit.access.view import View
from memkit.guards import enforce
from memkit.recall import match, reminders
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Let a guard stop it, or else bring the notes about it."""
    live = SessionState(view.memory, event.context_key)
    verdict = enforce.before(view, event.action, event.deadline, host_asks_if_plain=not event.host.hook_can_ask)
    if not event.host.hook_can_ask:
        verdict = enforce.ask_in_chat(live, event.action, verdict)
    if verdict.mode:
        return Reply(stop=verdict.mode, reason=verdict.reason)
    notes = [*verdict.notes, *match.for_action(view, event.action)]
    if not event.host.tools_carry_context:
        reminders.defer(live, notes)
        return Reply()
    return Reply(context=reminders.compose(view, live, notes, []))
