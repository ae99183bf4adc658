"""A session ends."""

from __future__ import annotations

from memkit.capture import catch_up
from memkit.transcripts import hosts

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Capture what is left of this session, or of all sessions if the host does not say which this is."""
    catch_up.only(view, hosts.discover(view.memory, event.session, event.transcript), event.deadline)
    return Reply()
