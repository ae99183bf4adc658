"""The person sends a message."""

from memkit.access.view import View
from memkit.recall import match, news, nudges, reminders
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Bring the notes that the message is about, and whatever other sessions have saved meanwhile."""
    state = SessionState(view.memory, event.context_key)
    state.record_person_spoke()
    new_notes, facts = news.take(view, state)
    notes = match.about(view, event.prompt, match.PROMPT)
    notes += match.reopened(view, event.prompt)
    notes += reminders.take_deferred(view, state)
    notes += new_notes
    if event.attended:
        facts += nudges.to_save(view, event.prompt)
        facts += nudges.offer_learning(view, state)
    return Reply(context=reminders.deliver(view, state, notes, facts))
