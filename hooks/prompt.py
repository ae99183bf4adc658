"""The person sends a message."""

from memkit.access.view import View
from memkit.guards import turns
from memkit.recall import match, nudges, reminders
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Bring the notes that the message is about, and whatever other sessions have saved meanwhile."""
    live = SessionState(view.memory, event.context_key)
    turns.person_spoke(live)
    news, facts = reminders.news(view, live)
    notes = [*match.about(view, event.prompt, match.PROMPT), *match.reopened(view, event.prompt)]
    notes += [*reminders.deferred(view, live), *news]
    if event.attended:
        facts += [*nudges.to_save(view, event.prompt), *nudges.to_review(view, live)]
    return Reply(context=reminders.compose(view, live, notes, facts))
