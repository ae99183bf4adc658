"""Sequences of commands that recur across sessions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memkit.access.sessions import Command
from memkit.access.view import View
from memkit.store import ranks
from memkit.store.memory import Memory
from memkit.text import shell
from memkit.text.clip import line
from memkit.text.digests import digest

MIN_SESSIONS = 3
LENGTHS = (3, 4, 5, 6)
RECENT_SESSIONS = 500
_COMMAND_CHARS = 160
_FRAGMENT_SHARE = 2 / 3  # of a routine's steps that a better one has too, from which it is that one's fragment


class Routine(NamedTuple):
    project: str
    steps: tuple[str, ...]
    sessions: dict[int, str]  # the row of each session, and when it ran there
    commands: list[str]  # as last typed

    @property
    def ref(self) -> str:
        return digest(f"routine {self.project} {sorted(set(self.steps))}")


class _Step(NamedTuple):
    name: str
    command: Command


def _index_steps(memory: Memory) -> None:
    steps = {id: shell.steps(text) for id, text in ranks.commands_without_steps(memory).items()}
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
            routine = found.setdefault((last.project, names), Routine(last.project, names, {}, []))
            routine.sessions[last.session_row] = last.time
            routine.commands[:] = [step.command.text for step in window]
    return list(found.values())


def _is_fragment(routine: Routine, other: Routine) -> bool:
    shared = set(routine.steps) & set(other.steps)
    return routine.project == other.project and len(shared) >= len(routine.steps) * _FRAGMENT_SHARE


def find(view: View, least_sessions: int = MIN_SESSIONS) -> list[Routine]:
    """Each project's routines, the most frequent and longest first, without their own fragments."""
    _index_steps(view.memory)
    frequent = [routine for routine in _every_sequence(view) if len(routine.sessions) >= least_sessions]
    frequent.sort(key=lambda routine: (-len(routine.sessions) * len(routine.steps), routine.project, routine.steps))
    kept: list[Routine] = []
    for routine in frequent:
        if not any(_is_fragment(routine, better) for better in kept):
            commands = [line(text, _COMMAND_CHARS) for text in dict.fromkeys(routine.commands)]
            kept.append(routine._replace(commands=commands))
    return kept
