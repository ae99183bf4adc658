"""The conversation has been compacted, on a host that keeps the brief through that."""

from __future__ import annotations

from memkit.folder.live import Live
from memkit.recall import reminders

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    reminders.forget_shown(Live(view.memory, event.live_key))
    return Reply()
