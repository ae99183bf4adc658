"""`list`, `show` and `brief`."""

from __future__ import annotations

import json
from typing import Annotated, Any

import typer

from memkit.capture import catch_up
from memkit.cli import console
from memkit.folder import files
from memkit.folder.view import View
from memkit.knowledge import confidence, index, lookup
from memkit.knowledge.note import Note
from memkit.recall import brief, standing
from memkit.recall.search import Filters
from memkit.text import clock


def list_notes(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Proposed, superseded and archived notes too.")] = False,
    here: Annotated[bool, typer.Option("--here", help="Only the notes that apply in this project.")] = False,
    note_type: console.TypeFilter = None,
    project: console.ProjectFilter = None,
    as_json: console.Json = False,
) -> None:
    """List the active notes, the most important first.

    Example: memkit list --here --type decision
    """
    view = console.open_notes(context)
    filters = Filters(note_type and note_type.lower(), project)
    found = [
        lookup.as_json(view, note)
        for note in lookup.visible(view, "status = 'active' OR ?", everything)
        if filters.note(view, note) and (not here or note.scope in view.scopes)
    ]
    console.warn(index.problems(view.memory))
    console.report(as_json, {"results": found}, list(map(console.headline, found)) or ["No notes."])


def _evidence_line(entry: dict[str, Any]) -> str:
    where = ", ".join(filter(None, [entry.get("date"), entry.get("session") and f"session {entry['session']}"]))
    if "quote" not in entry:
        return f"  seen ({where})"
    return f'  "{entry["quote"]}" ({"verified" if entry.get("verified") else "not verified"}{where and ", " + where})'


def describe(view: View, note: Note) -> list[str]:
    """A note for reading, with the person's words right under what was made of them."""
    data = lookup.as_json(view, note)
    value, steps = confidence.explain(note, index.missing_paths(view.memory).get(note.id, []))
    lines = [
        console.headline(data),
        *map(_evidence_line, data["evidence"]),
        *(["", note.body, ""] if note.body else []),
    ]
    for key in ("cues", "paths", "supersedes"):
        lines += [f"{key}: {', '.join(note.listed(key))}"] if note.listed(key) else []
    lines += [f"guard: {json.dumps(note.guard, ensure_ascii=False)}"] if note.guard else []
    lines += [f"{key}: {note.meta[key]}" for key in ("superseded_by", "created", "review_after") if key in note.meta]
    return [*lines, f"confidence: {value:.2f}, {note.maturity} ({'; '.join(steps)})", f"file: {files.shown(note.path)}"]


def show(
    context: typer.Context,
    id: Annotated[list[str], typer.Argument(help="An id, or a few distinctive words of the title.")],
    as_json: console.Json = False,
) -> None:
    """Show a note with its evidence, and explain its confidence.

    Example: memkit show pnpm never npm
    """
    view = console.open_notes(context)
    note = lookup.by_words(view, " ".join(id))
    console.report(as_json, lookup.as_json(view, note), describe(view, note))


def print_brief(context: typer.Context, as_json: console.Json = False) -> None:
    """Print what the agent is told at the start of a session in this folder.

    Example: memkit brief
    """
    view = console.open_notes(context)
    if not view.memory.unwritable:
        catch_up.everything(view, clock.Deadline(1))
    told = brief.compose(view, standing.learning(view, may_start=False))
    console.warn(standing.troubles(view))
    console.report(
        as_json,
        {"text": told.text, "shown": [row["id"] for row in told.shown]},
        [told.text or "[memkit] No notes yet."],
    )
