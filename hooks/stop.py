"""A turn ends."""

from __future__ import annotations

from . import session_end
from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Capture the turn. A last line that the host has yet to write is read next time."""
    return session_end.run(event, view)
