"""Any event inside `memkit run`. Nothing is captured or recalled, so a run cannot set off more work."""

import os

from memkit.store.memory import Memory

from . import safe_commands
from .event import Event, Reply

_REFUSAL = "[memkit] This run may use only memkit's own commands, one at a time, and drafts."


def _is_allowed(event: Event, memory: Memory) -> bool:
    action = event.action
    if action.writes:
        return all(memory.in_drafts(os.path.join(event.cwd, action.cwd, write.path)) for write in action.writes)
    return safe_commands.is_exactly_one(action)


def run(event: Event, memory: Memory) -> Reply:
    """Refuse all but memkit's safe commands and drafts, whatever else the user's settings allow."""
    if event.name == "pre-tool" and not _is_allowed(event, memory):
        return Reply(stop="block", reason=_REFUSAL)
    return Reply()
