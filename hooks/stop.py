"""A turn ends."""

from __future__ import annotations

from memkit.capture import catch_up
from memkit.folder.live import Live
from memkit.recall import nudges
from memkit.transcripts import hosts

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Capture the turn. A last line that the host has yet to write is read next time."""
    live = Live(view.memory, event.live_key)
    read = catch_up.only(view, hosts.discover(view.memory, event.session, event.transcript), event.deadline)
    nudges.note_progress(live, read.tokens, read.tool_calls)
    return Reply()
