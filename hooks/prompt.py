"""The person sends a message."""

from __future__ import annotations

from memkit.folder.live import Live
from memkit.guards import turns
from memkit.recall import match, nudges, reminders

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Bring the notes that the message is about, and whatever other sessions have saved meanwhile."""
    live = Live(view.memory, event.live_key)
    turns.person_spoke(live)
    news, facts = reminders.news(view, live)
    notes = [*match.about(view, event.prompt, match.PROMPT), *match.reopened(view, event.prompt)]
    notes += [*reminders.deferred(view, live), *news]
    if event.attended:
        facts += [*nudges.to_save(view, event.prompt), *nudges.to_review(view, live)]
    return Reply(context=reminders.compose(view, live, notes, facts))
