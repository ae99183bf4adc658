"""Sequences of commands that recur across sessions."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memkit.access.sessions import Command
from memkit.access.view import View
from memkit.store import ranks
from memkit.store.memory import Memory
from memkit.text import parts, shell
from memkit.text.clip import line
from memkit.text.digests import digest
from memkit.transcripts import stored_commands

MIN_SESSIONS = 3
LENGTHS = (3, 4, 5, 6)
RECENT_SESSIONS = 500
_COMMAND_CHARS = 90
_EVERYDAY_VERBS = frozenset("test pytest lint build check vet typecheck fmt format add commit push pull".split())
_REQUESTS = 3
_REQUEST_CHARS = 70
_FRAGMENT_SHARE = 2 / 3  # a routine is a fragment of a better one that has this share of its steps


class Routine(NamedTuple):
    project: str
    steps: tuple[str, ...]
    sessions: dict[int, str]  # the row of each session, and when it ran there
    commands: list[str]  # as last typed
    last_items: dict[int, int]  # by session, the item of its last step

    @property
    def ref(self) -> str:
        return digest(f"routine {self.project} {sorted(set(self.steps))}")

    @property
    def is_everyday(self) -> bool:
        """Any agent builds, tests and commits without being told how."""
        return all(step.split()[-1] in _EVERYDAY_VERBS for step in self.steps)


class _Step(NamedTuple):
    name: str
    command: Command


def _index_steps(memory: Memory) -> None:
    steps = {id: stored_commands.steps(text) for id, text in ranks.commands_without_steps(memory).items()}
    if steps:
        with memory.cache_lock():
            ranks.save_steps(memory, steps)


def _steps_by_session(view: View) -> list[list[_Step]]:
    """A step that only repeats the one before it is left out."""
    runs: dict[int, list[_Step]] = defaultdict(list)
    for command in view.sessions.recent_commands(RECENT_SESSIONS):
        run = runs[command.session_row]
        previous = run[-1].name if run else ""
        run.extend(_Step(name, command) for name in command.steps if name != previous)
    return list(runs.values())


def _windows(run: list[_Step]) -> Iterator[list[_Step]]:
    for length in LENGTHS:
        for start in range(len(run) - length + 1):
            yield run[start : start + length]


def _every_sequence(view: View) -> list[Routine]:
    found: dict[tuple[str, tuple[str, ...]], Routine] = {}
    for run in _steps_by_session(view):
        for window in _windows(run):
            names = tuple(step.name for step in window)
            if len(set(names)) < len(names) or all(name.startswith("git ") for name in names):
                continue
            last = window[-1].command
            routine = found.setdefault((last.project, names), Routine(last.project, names, {}, [], {}))
            routine.sessions[last.session_row] = last.time
            routine.last_items[last.session_row] = last.item
            routine.commands[:] = [step.command.text for step in window]
    return list(found.values())


def _is_fragment(routine: Routine, other: Routine) -> bool:
    shared = set(routine.steps) & set(other.steps)
    return routine.project == other.project and len(shared) >= len(routine.steps) * _FRAGMENT_SHARE


def _as_typed(step: str, command_line: str) -> str:
    """The one command of a line that makes this step."""
    for part in stored_commands.intact(command_line):
        for command in shell.through_runners(shell.commands(part)):
            if step in shell.steps(shlex.join(command)):
                return line(shlex.join(command).replace("'$()'", "…"), _COMMAND_CHARS)
    return step


def find(view: View, least_sessions: int = MIN_SESSIONS) -> list[Routine]:
    """Each project's routines, the most frequent and longest first, without their own fragments."""
    _index_steps(view.memory)
    frequent = [routine for routine in _every_sequence(view) if len(routine.sessions) >= least_sessions]
    frequent.sort(key=lambda routine: (-len(routine.sessions) * len(routine.steps), routine.project, routine.steps))
    kept: list[Routine] = []
    for routine in frequent:
        if not any(_is_fragment(routine, better) for better in kept):
            commands = list(map(_as_typed, routine.steps, routine.commands))
            kept.append(routine._replace(commands=commands))
    return kept


def as_procedure(view: View, routine: Routine) -> str:
    """Its steps with their options, and the last requests that led to it, which say when it is wanted."""
    lines = [" → ".join(routine.steps)]
    lines += [f"{number}. {command}" for number, command in enumerate(routine.commands, 1)]
    latest_runs = sorted(routine.last_items.values())[-_REQUESTS:]
    requests = [view.sessions.item_before(item, ["said"]) for item in latest_runs]
    asked = [line(parts.all_typed(request.text), _REQUEST_CHARS) for request in requests if request]
    if asked:
        lines.append(f"Done after: {' / '.join(dict.fromkeys(asked))}")
    return "\n".join(lines)
