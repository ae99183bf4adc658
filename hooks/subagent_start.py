"""A subagent starts. It has not seen the brief."""

from memkit.access.view import View
from memkit.recall import brief
from memkit.store import usage

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    rules = brief.for_subagent(view, event.host.context_limit)
    usage.record_context(view.memory, view.session, rules, [])
    return Reply(context=rules)
