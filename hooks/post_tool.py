"""The agent has run a command or written a file. The launcher skips this while there is no `requires` guard."""

from memkit.access.view import View
from memkit.guards import requires
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Note what `requires` guards are owed. A subagent's writes count for its session."""
    requires.after_action(view, SessionState(view.memory, event.session_key), event.action)
    return Reply()
