"""`list`, `show` and `brief`."""

from __future__ import annotations

import json
from typing import Annotated, Any

from memkit.access.view import View
from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.folder.files import display_path
from memkit.knowledge import confidence, index, lookup, team
from memkit.knowledge.note import Note
from memkit.recall import brief, standing
from memkit.recall.search import Filters
from memkit.store.memory import Memory
from memkit.text import words
from memkit.text.clip import count, units

_ON_TOPIC = "topic = ? OR row IN (SELECT row FROM terms WHERE term = ? AND terms.weight = 1)"


def list_notes(
    memory: Memory,
    everything: Annotated[bool, Option("--all", help="Proposed, superseded and archived notes too.")] = False,
    here: Annotated[bool, Option("--here", help="Only the notes that apply in this project.")] = False,
    topic: Annotated[str | None, Option(help="Only this project's notes on a topic of the brief's map.")] = None,
    note_type: console.TypeFilter = None,
    project: console.ProjectFilter = None,
    full: Annotated[bool, Option("--full", help="With their bodies.")] = False,
    skill: console.Skill = None,
    as_json: console.Json = False,
) -> None:
    """List the active notes, the most important first.

    Example: memkit list --here --type decision
    """
    view = console.open_notes(memory, skill)
    filters = Filters(console.note_type(view, note_type), project)
    about = (word := words.normal(topic or ""), words.stem(word))
    found = [
        lookup.as_json(view, note)
        for note in lookup.visible(
            view, f"(status = 'active' OR ?) AND (? OR {_ON_TOPIC})", everything, not topic, *about
        )
        if filters.note(view, note) and (not (here or topic) or note.scope in view.scopes)
    ]
    console.warn(index.problems(view))
    lines = [
        console.headline(note) + (f"\n{console.indented(note['body'])}".rstrip() if full else "") for note in found
    ]
    proposed = [note for note in lookup.visible(view, "status = 'proposed'") if filters.note(view, note)]
    if proposed and not everything:
        lines.append(f"({len(proposed):,} more proposed, and waiting for the user: --all shows them.)")
    console.report(as_json, {"results": found}, lines or ["No notes."])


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
        lines += [f"{key}: {', '.join(data[key])}"] if data.get(key) else []
    lines += [f"guard: {json.dumps(note.guard, ensure_ascii=False)}"] if note.guard else []
    lines += [f"{key}: {data[key]}" for key in ("superseded_by", "created", "review_after") if data.get(key)]
    return [
        *lines,
        f"confidence: {value:.2f}, {note.maturity} ({'; '.join(steps)})",
        f"file: {display_path(note.path)}",
    ]


def show(
    memory: Memory,
    id: Annotated[list[str], Argument(metavar="WORDS", help="One note's id, or a few distinctive words of its title.")],
    skill: console.Skill = None,
    as_json: console.Json = False,
) -> None:
    """Show a note with its evidence, and explain its confidence.

    Example: memkit show pnpm never npm
    """
    view = console.open_notes(memory, skill)
    note = lookup.by_words(view, " ".join(id))
    console.report(as_json, lookup.as_json(view, note), describe(view, note))


def _left_out(view: View, told: brief.Brief) -> list[dict[str, str]]:
    reasons = {row["id"]: f"no room in the budget; topic {row['topic'] or 'none'}" for row in told.left_out}
    shown = {row["id"] for row in told.shown}
    return [
        {
            "id": note.id,
            "title": note.title,
            "why": note.status
            if note.status != "active"
            else reasons.get(note.id, f"for {console.scope_label(note.scope)}"),
        }
        for note in lookup.visible(view)
        if note.id not in shown
    ]


def print_brief(
    memory: Memory,
    explain: Annotated[bool, Option("--explain", help="Also show what was left out, and why.")] = False,
    as_json: console.Json = False,
) -> None:
    """Print what the agent is told at the start of a session in this folder.

    Example: memkit brief --explain
    """
    view = console.open_notes(memory)
    console.read_new(view, 1)
    told = brief.compose(view, [*standing.learning(view, None), *team.untrusted(view), *standing.last_session(view)])
    data: dict[str, Any] = {"text": told.text, "shown": [row["id"] for row in told.shown]}
    lines = [told.text or "[memkit] No notes apply here yet."]
    if explain:
        data["left_out"] = _left_out(view, told)
        lines += ["", f"{count(len(told.shown), 'note')} in {units(told.text):,} of {brief.budget(view):,} characters."]
        lines += ["Order: principles, then by confidence, repeats and use, with unconfirmed notes last."]
        lines += [f"Left out: {one['title']} ({one['why']})" for one in data["left_out"]]
    console.warn(standing.troubles(view))
    console.report(as_json, data, lines)
