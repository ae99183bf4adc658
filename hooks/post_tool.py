"""The agent has run a command or written a file."""

from __future__ import annotations

from memkit.folder.live import Live
from memkit.guards import enforce

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Note what `requires` guards are owed. A subagent's writes count for its session."""
    enforce.after(view, Live(view.memory, event.session_key), event.action)
    return Reply()
