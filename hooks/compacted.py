"""The conversation has been compacted, on a host that keeps the session start's words through that.

The rest of the brief, and every reminder, came with a prompt and may now be brought again.
"""

from memkit.access.view import View
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    SessionState(view.memory, event.context_key).start_new_context()
    return Reply()
