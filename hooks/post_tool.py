"""The agent has run a command or written a file. The launcher skips this unless a guard has need of it."""

from memkit.access.view import View
from memkit.guards import requires
from memkit.store import retries
from memkit.store.session_state import SessionState

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Record which `requires` guards now wait for their command, and which guards the call got past.

    A subagent's writes count for its session.
    """
    state = SessionState(view.memory, event.session_key)
    requires.after_action(view, state, event.action)
    if event.unchecked:
        from memkit.guards import enforce

        skipped = enforce.after_unchecked(view, state, event.action, event.deadline)
        retries.record_unchecked(view.memory, event.session_key, skipped)
    retries.prune(view.memory)
    return Reply()
