"""A session ends."""

from memkit.access.view import View
from memkit.capture import catch_up, discovery

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Capture what is left of this session, or of all the host's sessions if it does not say which this is."""
    sources = discovery.for_hook(view.memory, event.host.name, event.session, event.transcript)
    catch_up.only(view, sources, event.deadline)
    return Reply()
