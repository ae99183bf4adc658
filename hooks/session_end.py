"""A session ends."""

from memkit.access.view import View
from memkit.capture import catch_up, discovery

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Capture what is left of this session, or of all sessions if the host does not say which this is."""
    catch_up.only(
        view, discovery.for_hook(view.memory, event.host.name, event.session, event.transcript), event.deadline
    )
    return Reply()
