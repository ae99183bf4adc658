"""The person sends a message."""

from memkit.access.view import View
from memkit.recall import match, news, nudges, reminders
from memkit.recall.context import Context, topics_about
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Bring the notes and topics that the message is about, and whatever other sessions have saved meanwhile."""
    if event.loses_brief:
        from . import compacted

        compacted.run(event, view)
    state = SessionState(view.memory, event.context_key)
    state.record_prompt(can_answer=event.attended)
    new_notes, facts = news.take(view, state)
    prompt = match.without_links_and_name(event.prompt, view.project.id)
    notes = match.about(view, prompt, match.PROMPT)
    notes += match.reopened(view, prompt)
    notes += reminders.take_deferred(view, state)
    notes += new_notes
    if event.attended:
        facts += nudges.to_save(view, event.prompt)
        facts += nudges.offer_learning(view, state)

    context = Context(view, state, event.host.context_limit)
    context.add_rest_of_brief()
    context.add_reminders(notes, facts)
    context.add_changed_keep_file()
    context.add_topics([*topics_about(view, state, prompt, match.PROMPT), *state.take_deferred_topics()])
    return Reply(context=context.text)
