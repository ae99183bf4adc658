"""The conversation has been compacted, on a host that keeps the brief through that."""

from memkit.access.view import View
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    SessionState(view.memory, event.context_key).start_new_context()
    return Reply()
