"""Guards that require a command after a change. Most turns owe none, so the rest is imported only when needed."""

import os
from typing import TYPE_CHECKING

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.guards.verdict import MOST_RULES, Verdict, quote_rule
from memkit.knowledge import building
from memkit.store.session_state import SessionState
from memkit.text import jsontext

if TYPE_CHECKING:
    from memkit.folder.guard import Guard
    from memkit.transcripts.action import Action


def _with_every_guard(view: View) -> View:
    if building.is_complete(view):
        return view
    from memkit.guards import from_files

    return from_files.view_of_guards(view, ["requires"])


def _guards(view: View) -> "dict[Heading, Guard]":
    triggered = view.headings.triggered("requires", [""])
    if not triggered:
        return {}
    from memkit.folder.guard import guard_from_json

    return {heading: guard_from_json(jsontext.loads(stored)) for heading, stored in triggered}


def _clear_satisfied(state: SessionState, guards: "dict[Heading, Guard]", action: "Action") -> None:
    owed = state.owed_guards()
    if not owed:
        return
    from memkit.guards import matching

    for heading, guard in guards.items():
        if heading.id in owed and matching.satisfies(guard, action.command, action.syntax):
            state.clear_owed([heading.id])


def _record_owed(view: View, state: SessionState, guards: "dict[Heading, Guard]", action: "Action") -> None:
    from memkit.guards import matching, written

    owed = state.owed_guards()
    for write in action.writes:
        file = written.locate(view.project, os.path.join(view.cwd, action.cwd, write.path))
        in_project = [path for path in file.paths if not os.path.isabs(path)]
        if not in_project:
            continue
        branch = file.checkout.branch
        for heading, guard in guards.items():
            if heading.id not in owed and matching.on_branch(guard, branch) and matching.covers(guard, in_project):
                state.record_owed(heading.id)
                owed.add(heading.id)


def after_action(view: View, state: SessionState, action: "Action") -> None:
    """Keep track of which guards are owed their command."""
    view = _with_every_guard(view)
    guards = _guards(view)
    if guards and action.command:
        _clear_satisfied(state, guards, action)
    if guards and action.writes:
        _record_owed(view, state, guards, action)


def _what_is_owed(view: View, heading: Heading, guard: "Guard") -> str:
    commands = " or ".join(f"`{command}`" for command in guard.requires)
    return f"{quote_rule(view, heading)} {commands} has not run since the last change."


def turn_ends(view: View, state: SessionState, *, continuing: bool) -> Verdict:
    """Sends the agent back once at most. `continuing` means that the host says a hook already has."""
    owed = state.owed_guards()
    if not owed:
        return Verdict()
    from memkit.store import allowances, usage

    view = _with_every_guard(view)
    state.clear_owed(owed)
    unmet = {heading: guard for heading, guard in _guards(view).items() if heading.id in owed}
    stopping = [heading for heading, guard in unmet.items() if guard.stops_calls]
    stopping = allowances.use_each(view.memory, stopping)
    if not stopping or continuing or state.was_sent_back():
        usage.record_firing(view.memory, [heading.id for heading in unmet], "remind")
        return Verdict(notes=list(unmet))
    state.record_sent_back()
    usage.record_firing(view.memory, [heading.id for heading in stopping], "block")
    rules = " ".join(_what_is_owed(view, heading, unmet[heading]) for heading in stopping[:MOST_RULES])
    return Verdict("block", f"[memkit] The user's rule is not yet met: {rules} Run it, or tell them why not.")
