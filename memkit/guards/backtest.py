"""Replaying a guard on captured history, so that the person sees what it would do before it stops anything."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memkit.access.notes import NoteFilter
from memkit.access.sessions import Session
from memkit.access.view import View
from memkit.capture import mirror
from memkit.folder import files, projects
from memkit.folder.guard import Guard
from memkit.folder.note import Note
from memkit.guards import content, matching, written
from memkit.knowledge import verdicts
from memkit.store import usage
from memkit.text import clock, shell
from memkit.text.clip import GAP, count, line
from memkit.transcripts.items import Item

Unit = Literal["command", "write", "editing turn"]

_MOST_EXAMPLES = 5
_EXAMPLE_CHARS = 160
_PROBE_REPEATS = 40
# Texts on which a pattern with nested repeats takes exponential time.
_PROBES = [*(unit * _PROBE_REPEATS + "!" for unit in ("a", "1", "a ", " ")), "x" * _PROBE_REPEATS + "\0"]


class Example(NamedTuple):
    session: str
    date: str
    text: str


class Replay(NamedTuple):
    id: str  # the note's
    matched: Counter[Unit]
    total: Counter[Unit]
    examples: list[Example]
    limits: list[str]  # what could not be replayed

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.id,
            "matched": self.matched.total(),
            "total": self.total.total(),
            "examples": [example._asdict() for example in self.examples],
            "limits": self.limits,
        }


class _Occasion(NamedTuple):
    """A moment at which the guard would have been checked."""

    unit: Unit
    stopped: Item | None  # what it would have objected to


def _occasion(unit: Unit, item: Item, matched: bool) -> _Occasion:
    if matched:
        return _Occasion(unit, item)
    return _Occasion(unit, None)


def _starts_a_turn(item: Item) -> bool:
    return item.is_message and item.details.via != "mid-turn"


def _occasions(guard: Guard, scope: str, session: Session, items: list[Item]) -> Iterator[_Occasion]:
    project = projects.locate(session.cwd)
    branch_by_worktree = {project.worktree: ""}  # as it was then. For other checkouts, today's branch is used.
    turn_has_edits = False
    unmet_edit: Item | None = None  # the last edit since which the required command has not run
    for item in items:
        if item.kind == "place":
            branch_by_worktree[project.worktree] = item.details.branch
        elif item.kind == "command":
            if guard.command:
                matched = matching.by_command(guard, shell.scan(item.text), session.cwd, "sh", branch_by_worktree)
                yield _occasion("command", item, matched)
            if unmet_edit and matching.satisfies(guard, item.text):
                unmet_edit = None
        elif item.kind == "edit":
            file = written.locate(project, os.path.join(session.cwd, item.text))
            branch = branch_by_worktree.get(file.checkout.worktree, file.checkout.branch)
            if not file.checkout.git_dir and files.inside(file.checkout.worktree, project.worktree):
                branch = branch_by_worktree[project.worktree]  # the checkout has gone since
            covered = matching.on_branch(guard, branch) and matching.covers(guard, file.paths_for(scope))
            if guard.requires:
                turn_has_edits = True
                if covered:
                    unmet_edit = item
            elif guard.path and not guard.content:
                yield _occasion("write", item, covered)
        elif turn_has_edits and _starts_a_turn(item):
            yield _Occasion("editing turn", unmet_edit)
            turn_has_edits = False
            unmet_edit = None
    if turn_has_edits:
        yield _Occasion("editing turn", unmet_edit)


def _limits(guard: Guard, clipped_commands: int) -> list[str]:
    limits = []
    if guard.content:
        limits.append("`content` cannot be replayed: summaries do not keep the text that was written.")
    if clipped_commands and (guard.command or guard.requires):
        limits.append(f"{count(clipped_commands, 'long command')} could be replayed only in part.")
    limits.append("What subagents did is not captured, so it is not replayed.")
    return limits


def replay(view: View, note: Note) -> Replay:
    guard = verdicts.require_guard(note)
    mirror.refresh(view.memory)
    matched: Counter[Unit] = Counter()
    total: Counter[Unit] = Counter()
    examples_by_text: dict[str, Example] = {}
    clipped_commands = 0
    for session in view.sessions.find():
        if note.scope not in view.walls.scopes_of(session.project, session.cwd):
            continue
        items = view.sessions.items(session)
        clipped_commands += sum(item.kind == "command" and GAP in item.text for item in items)
        for unit, stopped in _occasions(guard, note.scope, session, items):
            total[unit] += 1
            if stopped:
                matched[unit] += 1
                text = line(stopped.text, _EXAMPLE_CHARS)
                examples_by_text.setdefault(text, Example(session.id, clock.date_of(stopped.time), text))
    examples = list(examples_by_text.values())[:_MOST_EXAMPLES]
    return Replay(note.id, matched, total, examples, _limits(guard, clipped_commands))


def _problems_on_probes(guard: Guard) -> list[str]:
    try:
        for pattern in guard.content:
            for probe in _PROBES:
                content.finds(pattern, probe)
    except content.PatternError as error:
        return [str(error)]
    return []


def broken(view: View) -> list[str]:
    """A message for each guard whose pattern is invalid, or has run away in a hook or on a probe."""
    found = []
    for note in view.notes.find(NoteFilter(trigger="write")):
        guard = verdicts.require_guard(note)
        problems = usage.pattern_problems(view.memory, note.id, guard) or _problems_on_probes(guard)
        if problems:
            found.append(f"The guard of `{note.id}` is being skipped: its content {problems[0]}.")
    return found
