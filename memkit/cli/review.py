"""`review`: the person goes through what waits for them, one key at a time."""

import difflib
import sys
from collections import Counter
from typing import Literal

import click
import typer
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.cli import console, judging, options
from memkit.cli.invocation import open_notes
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.kinds import GLOBAL, PROJECT, GuardMode
from memkit.folder.note import Note
from memkit.folder.projects import scope_label
from memkit.knowledge import showing, verdicts
from memkit.knowledge.verdicts import Reason, Waiting

Choice = Literal["confirm", "edit", "re-scope", "reject", "skip", "quit"]

_CHOICES: dict[str, Choice] = {"c": "confirm", "e": "edit", "p": "re-scope", "r": "reject", "s": "skip", "q": "quit"}
_MENU = "  ".join(f"[{key}] {choice}" for key, choice in _CHOICES.items())
_COLOURS = {"+": "green", "-": "red"}
_COMPARED_KEYS = ("title", "scope", "cues", "paths", "guard", "review_after", "proposed_status")


def _proposed_mode(note: Note) -> GuardMode | None:
    if not note.guard:
        return None
    return note.guard.proposed_mode


def _comparable(note: Note) -> list[str]:
    frontmatter = note.frontmatter()
    lines = [f"{key}: {frontmatter[key]}" for key in _COMPARED_KEYS if key in frontmatter]
    return lines + note.body.splitlines()


def _difference(old: Note, new: Note) -> Text:
    text = Text()
    text.append(f"\n\nIt would replace {old.id}:", "bold")
    for line in difflib.ndiff(_comparable(old), _comparable(new)):
        if line[0] in _COLOURS:
            text.append(f"\n{line}", _COLOURS[line[0]])
    return text


def _card(view: View, reason: Reason, note: Note) -> Text:
    text = Text()
    text.append(f"{note.title}\n", "bold")
    text.append(f"{note.type}, {scope_label(note.scope)}\n", "dim")
    text.append("\n".join(console.details(showing.show(view, note))))
    if not note.evidence:
        text.append("\nNo evidence: the agent inferred it.")
    if reason == "proposal":
        for old in verdicts.superseded_by(view, note):
            text.append(_difference(old, note))
    if note.proposed_scope:
        warning = f"Confirming takes it out of the client's projects, to: {scope_label(note.proposed_scope)}."
        text.append(f"\n\n{warning}", "bold yellow")
    if mode := _proposed_mode(note):
        text.append(f"\n\nConfirming sets its guard to {mode}.\n", "bold yellow")
        text.append("\n".join(judging.replay_lines(judging.catch_up_and_replay(view, note))))
    return text


def _edit(view: View, note: Note) -> Note:
    """A mistake opens the editor again on the same text, so that nothing typed is lost."""
    text = click.edit(files.read_text(note.path), extension=".md")
    while text is not None:
        try:
            return verdicts.replace_text(view, note, text)
        except MemkitError as error:
            click.pause(f"{error}\nPress any key to edit again; leave without saving to give up.")
        text = click.edit(text, extension=".md")
    return note


def _other_scope(view: View, note: Note) -> str:
    """A global note most likely belongs to the project where it came up, and any other note everywhere."""
    if note.scope != GLOBAL:
        return GLOBAL
    first_session = next((entry.session for entry in note.evidence if entry.session), "")
    if session := view.sessions.with_id(first_session):
        return PROJECT + session.project
    return PROJECT + view.project.id


def _rescope(view: View, note: Note) -> Note:
    written = click.prompt("Scope (global, project, project:ID or client:NAME)", default=_other_scope(view, note))
    return verdicts.rescope(view, note, written)


def _read_choice() -> Choice:
    while True:
        key = click.getchar().lower()
        if key in _CHOICES:
            return _CHOICES[key]


def _judge(view: View, screen: Console, position: str, reason: Reason, note: Note) -> Choice:
    """Show a note until the person is done with it. Returns their last choice."""
    while True:
        screen.print(Panel(_card(view, reason, note), title=Text(f"{position}: {reason}"), title_align="left"))
        screen.print(Text(_MENU, "cyan"))
        choice = _read_choice()
        try:
            if choice == "edit":
                note = _edit(view, note)
            elif choice == "re-scope":
                note = _rescope(view, note)
            elif choice == "confirm":
                verdicts.confirm(view, note, _proposed_mode(note))
            elif choice == "reject" and reason == "guard":
                verdicts.reject_proposed_mode(view, note)
            elif choice == "reject":
                verdicts.reject(view, note)
        except (MemkitError, OSError, click.ClickException) as error:
            screen.print(Text(str(error), "red"))
            continue
        if choice not in ("edit", "re-scope"):
            return choice


def _judge_all(view: View, waiting: list[Waiting]) -> Counter[Choice]:
    screen = Console()
    choices: Counter[Choice] = Counter()
    for number, (reason, listed) in enumerate(waiting, 1):
        # An earlier verdict may have changed this note, or superseded it.
        current = view.notes.find(NoteFilter(paths=[listed.path], statuses=["active", "proposed"]))
        if not current:
            continue
        choice = _judge(view, screen, f"{number} of {len(waiting)}", reason, current[0])
        if choice == "quit":
            break
        choices[choice] += 1
    return choices


def review_command(ctx: typer.Context, as_json: options.Json = False) -> None:
    """Go through proposals, guards, notes that are due and tentative notes. With --json, only list them.

    Example: memkit review
    """
    view = open_notes(ctx, persons=True)
    waiting = verdicts.waiting(view)
    if as_json or not waiting:
        all_shown = showing.show_all(view, [one.note for one in waiting])
        listed = [{**shown.to_json(), "reason": one.reason} for one, shown in zip(waiting, all_shown, strict=True)]
        console.report(as_json, {"results": listed}, ["Nothing waits for review."])
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MemkitError(
            "`memkit review` needs a terminal. Without one, use `memkit review --json` and `memkit confirm ID`."
        )
    choices = _judge_all(view, waiting)
    print(f"{choices['confirm']} confirmed, {choices['reject']} rejected, {choices['skip']} skipped.")
