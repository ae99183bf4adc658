"""`capture` and `sessions`."""

from __future__ import annotations

import sys
from typing import Annotated

from memkit.access.view import View, project_label
from memkit.capture import catch_up, sessions
from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.store.memory import Memory
from memkit.text import clock, shell
from memkit.text.clip import clip, count, line

SESSION_CHARS = 20_000


def capture_with_progress(view: View) -> catch_up.Outcome:
    if not sys.stderr.isatty():
        return catch_up.everything(view)
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Summarizing sessions", total=None)
        return catch_up.everything(view, progress=lambda done: bar.update(task, total=done.total, completed=done.bytes))


def capture(memory: Memory, as_json: console.Json = False) -> None:
    """Summarize whatever is new in the hosts' transcripts. Hooks do this for you.

    Example: memkit capture
    """
    view = console.open_view(memory)
    outcome = capture_with_progress(view)
    console.warn([*outcome.warnings, *catch_up.not_understood(view.memory)])
    text = f"{count(len(outcome.changed), 'session')} changed, {count(outcome.bytes, 'byte')} read."
    console.report(as_json, {"sessions": len(outcome.changed), "bytes": outcome.bytes}, [text])
    if outcome.errors:
        raise MemkitError("\n".join([*outcome.errors, "Put that right and run `memkit capture` again."]))


def _print_session(view: View, wanted: str, as_json: bool) -> None:
    row = sessions.find(view, wanted)
    query = "SELECT ref, kind, time, text FROM items WHERE session = ? AND text != '' ORDER BY id"
    items = [dict(item) for item in view.memory.db.execute(query, (row["id"],))]
    told = [
        f"{item['kind']}: {item['text']}"
        for item in items
        if item["kind"] in ("said", "reply", "plan", "fixed")
        or (item["kind"] == "command" and shell.steps(item["text"]))
    ]
    head = f"Session {row['session']} in {project_label(row['project'])}, {row['started'][:10]}"
    console.report(
        as_json, {**sessions.as_json(view.memory, row), "items": items}, [head, clip("\n".join(told), SESSION_CHARS)]
    )


def list_sessions(
    memory: Memory,
    session: Annotated[str | None, Argument(help="A session to read: its id, or the start of it.")] = None,
    project: console.ProjectFilter = None,
    since: console.Since = None,
    limit: Annotated[int | None, Option(min=1, help="How many to list. By default 30, or all with --json.")] = None,
    as_json: console.Json = False,
) -> None:
    """List the captured sessions, newest first, or read one.

    Example: memkit sessions --project . --since 7d
    """
    from memkit.recall.search import Filters

    view = console.open_view(memory)
    sessions.refresh(view.memory, clock.Deadline())
    if session:
        _print_session(view, session, as_json)
        return
    filters, hidden = Filters(project=project, since=console.date(since)), view.hidden_sessions()
    rows = view.memory.db.execute(
        """SELECT *, (SELECT text FROM items WHERE items.session = s.id AND kind IN ('said', 'plan', 'script')
        ORDER BY id LIMIT 1) AS opening FROM sessions s ORDER BY ended DESC, path"""
    )
    found = [
        {**sessions.as_json(view.memory, row), "opening": line(row["opening"] or "", 100)}
        for row in rows
        if row["id"] not in hidden
        and filters.place(view, row["project"], row["cwd"])
        and filters.period(row["started"], row["ended"])
    ]
    shown = found[: limit or (None if as_json else 30)]
    lines = [f"{one['ended'][:10]} {one['session']} {project_label(one['project'])}: {one['opening']}" for one in shown]
    lines += [f"{len(found) - len(shown):,} more: raise --limit."] if len(shown) < len(found) else []
    console.report(as_json, {"results": shown}, lines or ["No sessions are captured."])
