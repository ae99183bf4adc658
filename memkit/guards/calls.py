"""Which of the guards that a tool call triggered really match it."""

import os
from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.folder.guard import Guard, guard_from_json
from memkit.folder.kinds import GUARD_MODES, GuardMode
from memkit.guards import content, matching, written
from memkit.store import usage
from memkit.text import jsontext, shell
from memkit.text.clock import Deadline
from memkit.transcripts.action import Action


class Matched(NamedTuple):
    """The notes whose guard matches, by its mode."""

    view: View  # that the headings belong to
    to_block: list[Heading]
    to_ask: list[Heading]
    to_remind: list[Heading]


def _matches_a_write(view: View, heading: Heading, guard: Guard, action: Action, deadline: Deadline) -> bool:
    if not matching.watches_writes(guard):
        return False
    for write in action.writes:
        if deadline.passed():
            return False
        path = os.path.join(view.cwd, action.cwd, write.path)
        if view.memory.in_drafts(path):
            continue
        file = written.locate(view.project, path)
        if not matching.covers(guard, file.paths_for(heading.scope)):
            continue
        if guard.branch and not matching.on_branch(guard, file.checkout.branch):
            continue
        if matching.by_content(guard, write.text):
            return True
    return False


def check(view: View, action: Action, triggered: dict[Heading, str], deadline: Deadline) -> Matched:
    """A guard with a broken pattern is skipped, and recorded for doctor."""
    matched: dict[GuardMode, list[Heading]] = {mode: [] for mode in GUARD_MODES}
    steps = shell.scan(action.command, action.syntax)
    for heading, stored in triggered.items():
        guard = guard_from_json(jsontext.loads(stored))
        try:
            by_command = matching.by_command(guard, steps, os.path.join(view.cwd, action.cwd), action.syntax, {})
            if by_command or _matches_a_write(view, heading, guard, action, deadline):
                matched[guard.mode].append(heading)
        except content.PatternError as error:
            usage.record_broken_pattern(view.memory, heading.id, guard, str(error))
    return Matched(view, matched["block"], matched["ask"], matched["remind"])
