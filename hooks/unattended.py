"""Any event inside `memkit run`. Nothing is captured or recalled, so a run cannot set off more work."""

import os

from memkit.commands import SAFE
from memkit.store.memory import Memory
from memkit.text import shell

from .event import Event, Reply


def run(event: Event, memory: Memory) -> Reply:
    """Refuse all but memkit's safe commands and drafts, whatever else the user's settings allow."""
    action = event.action
    if action.writes:
        safe = all(memory.in_drafts(os.path.join(event.cwd, write.path)) for write in action.writes)
    else:
        safe = any(action.command.startswith(f"memkit {name} ") or action.command == f"memkit {name}" for name in SAFE)
        safe = safe and shell.is_simple(action.command)
    if event.name != "pre-tool" or safe:
        return Reply()
    return Reply(
        stop="block", reason="[memkit] This run may use only memkit's own commands, one at a time, and drafts."
    )
