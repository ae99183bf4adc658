"""A subagent starts. It has not seen the brief."""

from memkit.access.view import View
from memkit.recall import brief, reminders

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    rules = brief.for_subagent(view)
    reminders.account(view, rules, [])
    return Reply(context=rules)
