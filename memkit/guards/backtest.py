"""Replaying a guard on captured history, so that the person sees what it would do before it stops anything."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from memkit.access.view import View
from memkit.capture import sessions
from memkit.errors import MemkitError
from memkit.folder import projects
from memkit.guards import matching
from memkit.knowledge import lookup
from memkit.knowledge.note import Note, guard_values
from memkit.store import journal
from memkit.text import jsontext, shell
from memkit.text.clip import GAP, count, line
from memkit.text.digests import digest

EXAMPLES = 5
# Texts on which a pattern with nested repeats takes exponential time.
_PROBES = ["a" * 40 + "!", "1" * 40 + "!", "a " * 40 + "!", " " * 40 + "!", "x" * 40 + "\0"]


@dataclass
class Replay:
    matched: dict[str, int] = field(default_factory=lambda: defaultdict(int))  # by command, write and turn
    total: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    examples: list[dict[str, str]] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    clipped: int = 0

    def saw(self, unit: str, matched: bool, example: dict[str, str]) -> None:
        self.total[unit] += 1
        self.matched[unit] += matched
        if matched and len(self.examples) < EXAMPLES and all(example["text"] != old["text"] for old in self.examples):
            self.examples.append(example)


def _session(view: View, guard: dict[str, Any], session: Any, replay: Replay) -> None:
    branch, owed = "", None
    rows = view.memory.db.execute(
        "SELECT kind, time, text, extra FROM items WHERE session = ? ORDER BY id", (session["id"],)
    ).fetchall()
    project = projects.locate(session["cwd"])
    wrote = False
    for kind, time, text, extra in [*rows, ("said", "", "", None)]:
        example = {"session": session["session"], "date": time[:10], "text": line(text, 160)}
        applies = matching.on_branch(guard, branch)
        if kind == "place":
            branch = json.loads(extra or "{}").get("branch", "")
        elif kind == "command":
            if "command" in guard:
                replay.saw("command", applies and matching.by_command(guard, shell.commands(text)), example)
            replay.clipped += GAP in text
            owed = None if owed and matching.satisfies(guard, text) else owed
        elif kind == "edit":
            covered = applies and matching.covers(
                guard, project.relative(f"{session['cwd']}/{text}" if text[:1] != "/" else text)
            )
            if "requires" in guard:
                wrote, owed = True, example if covered else owed
            elif "path" in guard and "content" not in guard:
                replay.saw("write", covered, example)
        elif kind in ("said", "script") and wrote and "mid-turn" not in (extra or ""):
            replay.saw("editing turn", owed is not None, owed or example)
            wrote, owed = False, None


def replay(view: View, note: Note) -> Replay:
    guard = note.guard
    if not guard:
        raise MemkitError(
            f'`{note.id}` has no guard. Give it one with `memkit update {note.id} --guard "command=..."`.'
        )
    sessions.refresh(view.memory)
    result, hidden = Replay(), view.hidden_sessions()
    for session in view.memory.db.execute("SELECT * FROM sessions ORDER BY ended DESC, path").fetchall():
        if session["id"] not in hidden and note.scope in view.scopes_of(session["project"], session["cwd"]):
            _session(view, guard, session, result)
    if "content" in guard:
        result.limits.append("`content` cannot be replayed: summaries do not keep the text that was written.")
    if result.clipped and guard.keys() & {"command", "requires"}:
        result.limits.append(f"{count(result.clipped, 'long command')} could be replayed only in part.")
    result.limits.append("What subagents did is not captured, so it is not replayed.")
    return result


def broken(view: View) -> list[str]:
    """A message for each guard whose pattern is invalid, or has run away in a hook or on a probe."""
    found = []
    for note in lookup.visible(view, "row IN (SELECT row FROM triggers WHERE kind = 'write')"):
        mark = digest(jsontext.dumps(note.guard.get("content")))
        troubles = [
            event["problem"] for event in journal.events(view.memory, "guard broken", note.id) if event["guard"] == mark
        ]
        try:
            for pattern in guard_values(note.guard, "content"):
                for probe in _PROBES:
                    matching.finds(pattern, probe)
        except matching.PatternError as error:
            troubles.append(str(error))
        found += [f"The guard of `{note.id}` is being skipped: its content {trouble}." for trouble in troubles[:1]]
    return found
