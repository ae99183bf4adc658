"""`search`."""

import re
import sys
from typing import Annotated

from typer import Argument, Context, Option, style

from memkit.access.filters import Filters
from memkit.access.view import View
from memkit.cli import console, options
from memkit.cli.invocation import open_notes, open_view
from memkit.errors import MemkitError
from memkit.folder.projects import project_label
from memkit.knowledge import lookup
from memkit.recall import search
from memkit.text import clock, quoted
from memkit.text.quoted import Phrases
from memkit.text.snippets import snippet

_QUERY_CHARS = 5000


def _result_text(heading: str, excerpt: str) -> str:
    if sys.stdout.isatty():
        excerpt = re.sub(r"\*\*(.+?)\*\*", lambda match: style(match[1], bold=True), excerpt)
    return f"{heading}\n  {excerpt}"


def _print_notes(found: list[search.FoundNote], query: str, phrases: Phrases, as_json: bool) -> None:
    results, lines = [], []
    for result in found:
        excerpt = result.snippet(query, phrases)
        results.append({**result.shown.to_json(), "score": result.score, "snippet": excerpt})
        lines.append(_result_text(console.headline(result.shown), excerpt))
    console.report(as_json, {"results": results}, lines or ["Nothing found. Try other words, or --sessions."])


def _search_sessions(view: View, query: str, phrases: Phrases, filters: Filters, limit: int, as_json: bool) -> None:
    from memkit.cli.capturing import session_json  # imported here so that a search of notes starts faster
    from memkit.recall import session_search

    results, lines = [], []
    for session, item, score in session_search.find(view, query, filters, limit, phrases):
        date = clock.date_of(item.time)
        excerpt = snippet(item.text, query, phrases.every)
        passage = {"date": date, "ref": item.ref, "kind": item.kind, "snippet": excerpt, "score": score}
        results.append({**session_json(view, session), **passage})
        heading = f"{date} session {session.id} in {project_label(session.project)} ({item.kind})"
        lines.append(_result_text(heading, excerpt))
    console.report(as_json, {"results": results}, lines or ["Nothing found. Try other words."])


def search_command(
    ctx: Context,
    query: Annotated[list[str], Argument(help="Words to look for. Any of them may match.")],
    sessions: Annotated[bool, Option("--sessions", help="Search past sessions instead of notes.")] = False,
    everything: options.EveryStatus = False,
    note_type: Annotated[
        str | None,
        Option("--type", help="Only this type of note; in sessions: said, reply, plan, fixed, command or edit."),
    ] = None,
    project: options.ProjectFilter = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: Annotated[int, Option(min=1, help="How many results.")] = 10,
    skill: options.Skill = None,
    as_json: options.Json = False,
) -> None:
    """Search the notes, or the past sessions.

    Words in double quotes must stand together: memkit search '"connection pool"' timeout

    Example: memkit search connection pool timeout --sessions --since 30d
    """
    text = " ".join(query)[:_QUERY_CHARS]
    if not text.strip():
        raise MemkitError("The query is empty. Give some words to look for.")
    phrases = quoted.phrases([argument[:_QUERY_CHARS] for argument in query])
    filters = Filters(note_type and note_type.lower(), project, options.date(since), options.date(until))
    if sessions:
        _search_sessions(open_view(ctx, skill), text, phrases, filters, limit, as_json)
        return
    view = open_notes(ctx, skill)
    filters = filters._replace(type=lookup.type_named(view, note_type))
    found = search.notes(view, text, filters, every_status=everything, phrases=phrases)
    _print_notes(found[:limit], text, phrases, as_json)
