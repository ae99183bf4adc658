"""`search`."""

from __future__ import annotations

import re
import sys
from typing import Annotated

from memkit.access.view import PRIVATE_CLASSES, project_label
from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.recall import search as searching
from memkit.store.memory import Memory


def _highlighted(snippet: str) -> str:
    return re.sub(r"\*\*(.+?)\*\*", "\x1b[1m\\1\x1b[0m", snippet) if sys.stdout.isatty() else snippet


def search(
    memory: Memory,
    query: Annotated[list[str], Argument(help="Words to look for. Any of them may match.")],
    sessions: Annotated[bool, Option("--sessions", help="Search past sessions instead of notes.")] = False,
    everything: Annotated[bool, Option("--all", help="Proposed, superseded and archived notes too.")] = False,
    note_type: Annotated[
        str | None,
        Option("--type", help="Only this type of note; in sessions: said, reply, plan, fixed, command or edit."),
    ] = None,
    project: console.ProjectFilter = None,
    since: console.Since = None,
    until: console.Until = None,
    limit: Annotated[int, Option(min=1, help="How many results.")] = 10,
    skill: console.Skill = None,
    as_json: console.Json = False,
) -> None:
    """Search the notes, or the past sessions.

    Example: memkit search connection pool timeout --sessions --since 30d
    """
    text = " ".join(query)[:5000]
    if not text.strip():
        raise MemkitError("The query is empty. Give some words to look for.")
    filters = searching.Filters(note_type and note_type.lower(), project, console.date(since), console.date(until))
    if sessions:
        from memkit.capture.sessions import refresh

        view = console.open_view(memory, skill)
        if view.classes is not None and not set(PRIVATE_CLASSES) <= set(view.classes):
            raise MemkitError(
                f"Sessions hold the user's own words, so {skill} needs to read `user` and `feedback` for them."
            )
        if refresh(view.memory):
            console.read_new(view, 2)
        found = searching.past_sessions(view, text, filters, limit)
        heads = [
            f"{one['date']} session {one['session']} in {project_label(one['project'])} ({one['kind']})"
            for one in found
        ]
    else:
        view = console.open_notes(memory, skill)
        filters.type = console.note_type(view, note_type)
        found = searching.notes(view, text, filters, every_status=everything)[:limit]
        for one in found:
            one["snippet"] = searching.snippet(f"{one['title']}: {one['body'][:20_000]}".removesuffix(": "), text)
        heads = list(map(console.headline, found))
    lines = [f"{head}\n  {_highlighted(one['snippet'])}" for head, one in zip(heads, found, strict=True)]
    advice = "Try other words." if sessions else "Try other words, or --sessions."
    console.report(as_json, {"results": found}, lines or [f"Nothing found. {advice}"])
