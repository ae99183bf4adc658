"""Which of the guards that a tool call triggered really match it."""

import os

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.folder.guard import Guard, guard_from_json
from memkit.folder.kinds import GUARD_MODES, GuardMode
from memkit.guards import branches, content, matching
from memkit.store import usage
from memkit.text import jsontext
from memkit.text.clock import Deadline
from memkit.transcripts.action import Action


def _matches_a_command(view: View, guard: Guard, action: Action, commands: list[list[str]]) -> bool:
    if not guard.command:
        return False
    if guard.branch:
        with_branches = zip(commands, branches.of_commands(view, action, commands), strict=True)
        commands = [command for command, branch in with_branches if matching.on_branch(guard, branch)]
    return matching.by_command(guard, commands)


def _matches_a_write(view: View, guard: Guard, action: Action, deadline: Deadline) -> bool:
    if not action.writes or not matching.on_branch(guard, branches.of_action(view, action)):
        return False
    for write in action.writes:
        if deadline.passed():
            return False
        is_draft = view.memory.in_drafts(os.path.join(view.cwd, action.cwd, write.path))
        if not is_draft and matching.by_write(guard, view.relative(write.path, action.cwd), write.text):
            return True
    return False


def check(
    view: View, action: Action, commands: list[list[str]], triggered: dict[Heading, str], deadline: Deadline
) -> dict[GuardMode, list[Heading]]:
    """The notes whose guard matches, by its mode. A guard with a broken pattern is skipped, and recorded for doctor."""
    matched: dict[GuardMode, list[Heading]] = {mode: [] for mode in GUARD_MODES}
    for heading, stored in triggered.items():
        guard = guard_from_json(jsontext.loads(stored))
        try:
            if _matches_a_command(view, guard, action, commands) or _matches_a_write(view, guard, action, deadline):
                matched[guard.mode].append(heading)
        except content.PatternError as error:
            usage.record_broken_pattern(view.memory, heading.id, guard, str(error))
    return matched
