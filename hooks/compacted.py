"""The conversation is compacted, on a host that runs no session start after that.

The agent has lost the reminders and the second part of the brief, so they may be sent again.
"""

from memkit.access.view import View
from memkit.knowledge import building
from memkit.store.session_state import SessionState

from .event import Event, Reply


def _send_whole_brief_next(event: Event, view: View, state: SessionState) -> None:
    """Record the whole brief as unsent, so that the next prompt or tool call brings it."""
    from memkit.recall import brief

    whole = brief.compose(view, [], event.host.context_limit)
    state.record_brief(whole.titles, whole.text, has_map=whole.has_map, is_partial=not building.is_complete(view))
    state.record_keep_file_briefed("")


def run(event: Event, view: View) -> Reply:
    state = SessionState(view.memory, event.context_key)
    state.start_new_context()
    if event.loses_brief:
        _send_whole_brief_next(event, view, state)
    return Reply()
