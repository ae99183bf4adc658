"""`review`: the person goes through what waits for them, one key at a time."""

import sys
from collections import Counter
from typing import Literal, NamedTuple

import click
import typer
from rich.console import Console, Group
from rich.panel import Panel
from rich.rule import Rule
from rich.text import Text

from memkit import hosts
from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.cli import cards, console, options, replaying
from memkit.cli.invocation import open_notes
from memkit.cli.verdicts import in_editor
from memkit.errors import MemkitError
from memkit.folder.kinds import GLOBAL, PROJECT
from memkit.folder.note import IN_USE, Note
from memkit.knowledge import effects, index, showing, team_copies, verdicts
from memkit.knowledge.effects import Effect
from memkit.knowledge.verdicts import Waiting
from memkit.text.clip import count
from memkit.upkeep import undo

Choice = Literal["confirm", "edit", "re-scope", "reject", "skip", "back", "quit"]

_CHOICES: dict[str, Choice] = {
    "c": "confirm",
    "e": "edit",
    "p": "re-scope",
    "r": "reject",
    "s": "skip",
    "b": "back",
    "q": "quit",
}
_MENU = "  ".join(f"[{key}] {choice}" for key, choice in _CHOICES.items())
_MORE_KEY = " "
_BORDER_COLUMNS = 4
_FRAME_ROWS = 5  # two borders, the rule under the title, the line about pages, and the cursor's own
_MOST_LISTED = 30


class _Step(NamedTuple):
    """What the person did with one card, which the back key takes back."""

    position: int
    choice: Choice
    change: str  # its id in the journal, if there was one


def _other_scope(view: View, note: Note) -> str:
    """A global note most likely belongs to the project where it came up, and any other note everywhere."""
    if note.scope != GLOBAL:
        return GLOBAL
    first_session = next((entry.session for entry in note.evidence if entry.session), "")
    if session := view.sessions.with_id(first_session):
        return PROJECT + session.project
    return PROJECT + view.project.id


def _ask_for_scope(view: View, note: Note) -> Note:
    written = click.prompt("Scope (global, project, project:ID or client:NAME)", default=_other_scope(view, note))
    return verdicts.edit(view, note, verdicts.Edit(scope=written))


class _Review:
    def __init__(self, view: View, waiting: list[Waiting]) -> None:
        self._view = view
        self._waiting = waiting
        self._screen = Console()
        self._steps: list[_Step] = []
        self._notice = Text()

    def _current(self, position: int) -> Note | None:
        """An earlier verdict, or an agent at work meanwhile, may have changed the note or superseded it."""
        index.refresh(self._view.memory)
        wanted = NoteFilter(paths=[self._waiting[position].note.path], statuses=IN_USE)
        return next(iter(self._view.notes.find(wanted)), None)

    def _ask(self, position: int, note: Note, effect: Effect) -> Choice:
        """Show the card, a page at a time under its effect and title, until a choice is made."""
        screen = self._screen
        shown = showing.show(self._view, note)
        replay = []
        if effect.mode:
            replay = replaying.replay_lines(replaying.catch_up_and_replay(self._view, note))
        header = cards.header(shown, effect)
        footer = Text("\n").join(part for part in (self._notice, Text(_MENU, "cyan")) if part)
        title = Text(f"{position + 1} of {len(self._waiting)}: {self._waiting[position].reason}")
        page = 0
        while True:
            width = max(screen.width - _BORDER_COLUMNS, 1)
            fixed_rows = _FRAME_ROWS + len(header.wrap(screen, width)) + len(footer.wrap(screen, screen.width))
            room = max(screen.height - fixed_rows, 1)
            lines = list(cards.body(shown, effect, replay).wrap(screen, width))
            pages = [lines[start : start + room] for start in range(0, len(lines), room)]
            page %= len(pages)
            screen.clear()
            screen.print(Panel(Group(header, Rule(style="dim"), *pages[page]), title=title, title_align="left"))
            if len(pages) > 1:
                screen.print(Text(f"[space] more (page {page + 1} of {len(pages)})", "cyan"))
            screen.print(footer)
            key = click.getchar().lower()
            if key in _CHOICES:
                self._notice = Text()
                return _CHOICES[key]
            if key == _MORE_KEY:
                page += 1

    def _go_back(self) -> int:
        if not self._steps:
            raise MemkitError("This is the first one.")
        step = self._steps[-1]
        if step.change:
            undo.take_back(self._view, step.change, by_person=True)
            self._notice = Text(f"Your {step.choice} is taken back.", "yellow")
        self._steps.pop()
        return step.position

    def _decide(self, position: int, note: Note, effect: Effect, choice: Choice) -> None:
        view = self._view
        with view.memory.folder_lock():
            current = self._current(position)
            if current != note or effects.of(view, note) != effect:
                raise MemkitError("It changed while you were reading. Look at it again.")
            earlier = view.notes.history(note)
            if choice == "confirm":
                verdicts.confirm(view, note, effect.mode)
            else:
                verdicts.reject(view, note)
            change_id = next((change.id for change in view.notes.history(note) if change not in earlier), "")
        self._steps.append(_Step(position, choice, change_id))

    def _act(self, position: int, note: Note, effect: Effect, choice: Choice) -> int:
        """Returns the position of the card to show next."""
        if choice == "back":
            return self._go_back()
        if choice == "edit":
            in_editor(self._view, note)
            return position
        if choice == "re-scope":
            _ask_for_scope(self._view, note)
            return position
        if choice == "skip":
            self._steps.append(_Step(position, choice, ""))
        else:
            self._decide(position, note, effect, choice)
        return position + 1

    def run(self) -> Counter[Choice]:
        position = 0
        while position < len(self._waiting):
            note = self._current(position)
            if not note:
                position += 1
                continue
            effect = effects.of(self._view, note)
            choice = self._ask(position, note, effect)
            if choice == "quit":
                break
            try:
                position = self._act(position, note, effect, choice)
            except (MemkitError, OSError, click.ClickException) as error:
                self._notice = Text(str(error), "red")
        return Counter(step.choice for step in self._steps)


def _print_queue(view: View, waiting: list[Waiting], as_json: bool) -> None:
    listed = waiting
    if not as_json:
        listed = waiting[:_MOST_LISTED]
    results, lines = [], []
    for one, shown in zip(listed, showing.show_all(view, [one.note for one in listed]), strict=True):
        effect = effects.of(view, one.note)
        results.append({**shown.to_json(), "reason": one.reason, "effect": effect.to_json()})
        lines += [*cards.plain(shown, effect), ""]
    if len(listed) < len(waiting):
        lines.append(f"{count(len(waiting) - len(listed), 'more note')} will follow these; --json lists them all.")
    if waiting:
        lines.append("`memkit reject ID...` turns them down, and `memkit edit ID` changes one.")
    console.report(as_json, {"results": results}, lines or ["Nothing waits for review."])


def review_command(ctx: typer.Context, as_json: options.Json = False) -> None:
    """Go through proposals, guards, notes that are due and tentative notes. Without a terminal, list them.

    Example: memkit review
    """
    view = open_notes(ctx, unrestricted=True)
    waiting = verdicts.waiting(view)
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if as_json or not waiting or not at_terminal or hosts.in_agent():  # an agent's terminal has nobody to press a key
        _print_queue(view, waiting, as_json)
        return
    choices = _Review(view, waiting).run()
    print(f"{choices['confirm']} confirmed, {choices['reject']} rejected, {choices['skip']} skipped.")
    if choices["confirm"] or choices["reject"]:
        print("`memkit undo` takes back the last verdict.")
    console.warn(team_copies.warnings_for(view, [one.note for one in waiting]))
