"""What all commands share: the view from the current folder, common options, and printing."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable
from typing import Annotated, Any

from memkit import hosts
from memkit.access.view import View, project_label
from memkit.cli.options import Option
from memkit.errors import MemkitError
from memkit.knowledge import index, schemas, team
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock

Json = Annotated[bool, Option("--json", help="Print JSON.")]
TypeFilter = Annotated[str | None, Option("--type", help="Only this type.")]
ProjectFilter = Annotated[
    str | None, Option("--project", help="Only this project: an id, a name, or `.` for this one.")
]
Since = Annotated[str | None, Option(help="From this date (YYYY-MM-DD, or 7d for a week ago).")]
Skill = Annotated[str | None, Option(help="Hold the command to this skill's state schema.")]
Until = Annotated[str | None, Option(help="Up to this date.")]


def open_view(memory: Memory, skill: str | None = None, *, persons: bool = False) -> View:
    """With `persons`, for a command that the host asks about, nothing is hidden."""
    journal.refresh(memory)
    view = View(memory, os.getcwd(), hosts.running_session(), unrestricted=persons)
    if not memory.unwritable:
        view.note_checkout()
    if skill:
        schema = schemas.of_skill(memory, skill)
        view.classes = [*schema["reads"], *schema["writes"]]
    return view


def open_notes(memory: Memory, skill: str | None = None, *, persons: bool = False) -> View:
    """The view, with hand edits taken in."""
    view = open_view(memory, skill, persons=persons)
    index.refresh(memory)
    team.refresh(view)
    return view


def read_new(view: View, seconds: float) -> None:
    """Capture what the transcripts have gained, if the folder can be written."""
    from memkit.capture import catch_up

    if not view.memory.unwritable:
        catch_up.everything(view, clock.Deadline(seconds))


def note_type(view: View, written: str | None) -> str | None:
    """A type to filter by: one that is declared, its plural, or one that some note has."""
    name = (written or "").lower()
    if not name or view.memory.db.execute("SELECT 1 FROM notes WHERE type = ?", (name,)).fetchone():
        return name or None
    name = name.removesuffix("s") if name not in schemas.load(view.memory)["types"] else name
    schemas.of_type(view.memory, name)
    return name


def date(written: str | None) -> str | None:
    if written is None:
        return None
    from memkit.knowledge import notefile

    if written[:-1].isdecimal() and written.endswith("d") and len(written) < 6:
        return clock.ago(int(written[:-1]) * clock.DAY)[:10]
    try:
        return notefile.date(written)
    except ValueError as error:
        raise MemkitError(f"A date option {error}.") from error


def report(as_json: bool, data: object, lines: Iterable[str]) -> None:
    text = json.dumps(data, ensure_ascii=False) if as_json else "\n".join(lines)
    if text:
        print(text)


def warn(lines: Iterable[str]) -> None:
    for text in lines:
        print(text, file=sys.stderr)


def scope_label(scope: str) -> str:
    return f"project {project_label(scope)}" if scope.startswith("project:") else scope


def headline(note: dict[str, Any]) -> str:
    """A note on one line, from its JSON form."""
    marks = [note["type"], scope_label(note["scope"])]
    marks += [note["status"]] if note["status"] != "active" else []
    marks += ["unconfirmed"] if note["maturity"] == "tentative" else []
    marks += [note["warning"]] if "warning" in note else []
    return f"{note['id']}: {note['title']} [{', '.join(marks)}]"


def indented(body: str) -> str:
    """A body under its title, compact enough that the titles still stand out."""
    return "\n".join(
        f"  {text[3:]}:" if text.startswith("## ") else f"  {text}" for text in body.split("\n") if text.strip()
    )
