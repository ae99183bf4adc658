"""Sequences of commands that recur across sessions."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from memkit.access.view import View
from memkit.store.memory import Memory
from memkit.text import shell
from memkit.text.clip import line
from memkit.text.digests import digest

MIN_SESSIONS = 3
LENGTHS = (3, 4, 5, 6)
RECENT_SESSIONS = 500


@dataclass
class Routine:
    project: str
    steps: tuple[str, ...]
    sessions: dict[int, str] = field(default_factory=dict)  # the row of each session, and when it ran there
    commands: list[str] = field(default_factory=list)  # as last typed

    @property
    def ref(self) -> str:
        return digest(f"routine {self.project} {sorted(set(self.steps))}")


def _name_steps(memory: Memory) -> None:
    query = "SELECT id, text FROM items WHERE kind = 'command' AND id > (SELECT coalesce(max(item), 0) FROM steps)"
    named = [(id, "\n".join(shell.steps(text))) for id, text in memory.db.execute(query).fetchall()]
    if named:
        with memory.cache_lock():
            memory.db.executemany("REPLACE INTO steps VALUES (?, ?)", named)


def find(view: View, minimum: int = MIN_SESSIONS) -> list[Routine]:
    """Each project's routines, the most frequent and longest first, without their own fragments."""
    _name_steps(view.memory)
    hidden = view.hidden_sessions()
    runs: dict[tuple[int, str], list[tuple[str, str, str]]] = defaultdict(list)
    rows = view.memory.db.execute(
        """SELECT s.id, s.project, steps, text, time FROM (SELECT * FROM sessions ORDER BY ended DESC, path LIMIT ?) s
        JOIN items i ON i.session = s.id JOIN steps ON item = i.id WHERE steps != '' ORDER BY s.ended, s.path, i.id""",
        (RECENT_SESSIONS,),
    )
    for session, project, steps, text, time in rows:
        if session not in hidden:
            run = runs[session, project]
            run += [(step, text, time) for step in steps.split("\n") if not run or run[-1][0] != step]
    found: dict[tuple[str, tuple[str, ...]], Routine] = {}
    for (session, project), run in runs.items():
        for length in LENGTHS:
            for window in (run[start : start + length] for start in range(len(run) - length + 1)):
                names = tuple(step for step, _, _ in window)
                if len(set(names)) == length and not all(name.startswith("git ") for name in names):
                    routine = found.setdefault((project, names), Routine(project, names))
                    routine.sessions[session] = window[-1][2]
                    routine.commands = [text for _, text, _ in window]
    kept: list[Routine] = []
    frequent = [routine for routine in found.values() if len(routine.sessions) >= minimum]
    for routine in sorted(frequent, key=lambda r: (-len(r.sessions) * len(r.steps), r.project, r.steps)):
        overlaps = (len(set(routine.steps) & set(other.steps)) for other in kept if other.project == routine.project)
        if all(overlap * 3 < len(routine.steps) * 2 for overlap in overlaps):
            routine.commands = [line(text, 160) for text in dict.fromkeys(routine.commands)]
            kept.append(routine)
    return kept
