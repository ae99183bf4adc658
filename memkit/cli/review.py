"""`review`: the person goes through what waits for them, one key at a time."""

from __future__ import annotations

import difflib
import sys

import click
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from memkit.access.view import View
from memkit.cli import console, judging, reading
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.knowledge import index, lookup, rules, verdicts
from memkit.knowledge.note import Note, without_wish
from memkit.store.memory import Memory

_KEYS = "[c] confirm  [e] edit  [p] re-scope  [r] reject  [s] skip  [q] quit"
_COLOURS = {"+": "green", "-": "red"}


def _comparable(note: Note) -> list[str]:
    keys = ("title", "scope", "cues", "paths", "guard", "review_after", "proposed_status")
    return [*(f"{key}: {note.meta[key]}" for key in keys if key in note.meta), *note.body.splitlines()]


def _card(view: View, reason: str, note: Note) -> Text:
    text = Text()
    text.append(note.title + "\n", "bold")
    text.append(f"{note.type}, {console.scope_label(note.scope)}\n", "dim")
    text.append(
        "\n".join(reading.describe(view, note)[1:]) + ("" if note.evidence else "\nNo evidence: the agent inferred it.")
    )
    for old in verdicts.replaced_by(view, note) if reason == "proposal" else []:
        text.append(f"\n\nIt would replace {old.id}:", "bold")
        for line in difflib.ndiff(_comparable(old), _comparable(note)):
            if line[0] in _COLOURS:
                text.append(f"\n{line}", _COLOURS[line[0]])
    if wish := note.guard.get("proposed_mode"):
        text.append(f"\n\nConfirming sets its guard to {wish}.\n", "bold yellow")
        text.append("\n".join(judging.replay(view, note)[1]))
    return text


def _edit(view: View, note: Note) -> Note:
    """A mistake opens the editor again on the same text, so that nothing typed is lost."""
    text = files.read_text(note.path)
    while (edited := click.edit(text, extension=".md")) is not None:
        try:
            return verdicts.replace_text(view, note, text := edited)
        except MemkitError as error:
            click.pause(f"{error}\nPress any key to edit again; leave without saving to give up.")
    return note


def _rescope(view: View, note: Note) -> Note:
    sessions = [entry["session"] for entry in note.evidence if "session" in entry]
    row = view.memory.db.execute(
        "SELECT project FROM sessions WHERE session = ?", (sessions[0] if sessions else "",)
    ).fetchone()
    usual = f"project:{row[0] if row else view.project.id}" if note.scope == "global" else "global"
    written = click.prompt("Scope (global, project, project:ID or client:NAME)", default=usual)
    return verdicts.amend(view, note, {"scope": rules.resolve_scope(view, written)}, "re-scope")


def _judge(view: View, screen: Console, heading: str, reason: str, note: Note) -> str:
    """Returns what became of the note."""
    while True:
        screen.print(Panel(_card(view, reason, note), title=Text(f"{heading}: {reason}"), title_align="left"))
        screen.print(Text(_KEYS, "cyan"))
        while (key := click.getchar().lower()) not in list("ceprsq"):
            pass
        try:
            if key == "c":
                verdicts.confirm(view, note, note.guard.get("proposed_mode"))
            elif key == "r" and reason == "guard":  # the wish is turned down, not the note
                verdicts.amend(view, note, {"guard": without_wish(note.guard)}, "reject")
            elif key == "r":
                verdicts.reject(view, note)
            elif key in "ep":
                note = _edit(view, note) if key == "e" else _rescope(view, note)
                continue
        except (MemkitError, OSError, click.ClickException) as error:
            screen.print(Text(str(error), "red"))
            continue
        return {"c": "confirmed", "r": "rejected", "s": "skipped", "q": ""}[key]


def review(memory: Memory, as_json: console.Json = False) -> None:
    """Go through proposals, guards, notes that are due and tentative notes. With --json, only list them.

    Example: memkit review
    """
    view = console.open_notes(memory, persons=True)
    waiting = verdicts.waiting(view)
    if as_json or not waiting:
        listed = [{**lookup.as_json(view, note), "reason": reason} for reason, note in waiting]
        console.report(as_json, {"results": listed}, ["Nothing waits for review."])
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MemkitError(
            "`memkit review` needs a terminal. Without one, use `memkit review --json` and `memkit confirm ID`."
        )
    screen, outcomes = Console(), []
    for number, (reason, listed_note) in enumerate(waiting, 1):
        for note in index.notes(memory, "path = ? AND status IN ('active', 'proposed')", listed_note.path):
            outcomes.append(_judge(view, screen, f"{number} of {len(waiting)}", reason, note))
        if "" in outcomes:
            break
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in ("confirmed", "rejected", "skipped")) + ".")
