"""`capture` and `sessions`."""

import sys
from typing import Annotated

from typer import Argument, Context, Option

from memkit.access.filters import Filters
from memkit.access.sessions import Session
from memkit.access.view import View
from memkit.capture import catch_up, mirror
from memkit.cli import console, options
from memkit.cli.invocation import open_view
from memkit.errors import MemkitError
from memkit.folder.projects import project_label
from memkit.text import clock, shell
from memkit.text.clip import clip, count, line
from memkit.transcripts.items import Item

SESSION_CHARS = 20_000
_OPENING_CHARS = 100
_USUAL_LIMIT = 30


def capture_with_progress(view: View) -> catch_up.Outcome:
    if not sys.stderr.isatty():
        return catch_up.everything(view)
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Summarizing sessions", total=None)
        return catch_up.everything(view, progress=lambda done: bar.update(task, total=done.total, completed=done.bytes))


def capture_command(ctx: Context, as_json: options.Json = False) -> None:
    """Summarize whatever is new in the hosts' transcripts. Hooks do this for you.

    Example: memkit capture
    """
    view = open_view(ctx)
    outcome = capture_with_progress(view)
    console.warn([*outcome.warnings, *catch_up.not_understood(view.memory)])
    text = f"{count(len(outcome.changed), 'session')} changed, {count(outcome.bytes, 'byte')} read."
    console.report(as_json, {"sessions": len(outcome.changed), "bytes": outcome.bytes}, [text])
    if outcome.errors:
        raise MemkitError("\n".join([*outcome.errors, "Put that right and run `memkit capture` again."]))


def session_json(view: View, session: Session) -> dict[str, object]:
    return {
        "session": session.id,
        "host": session.host,
        "project": session.project,
        "branch": session.branch,
        "started": session.started,
        "ended": session.ended,
        "path": view.memory.path("sessions", session.path),
    }


def _is_worth_reading(item: Item) -> bool:
    if item.kind == "command":
        return bool(shell.steps(item.text))
    return item.kind in ("said", "reply", "plan", "fixed")


def _print_session(view: View, session: Session, as_json: bool) -> None:
    items = [item for item in view.sessions.items(session) if item.text]
    listed = [{"ref": item.ref, "kind": item.kind, "time": item.time, "text": item.text} for item in items]
    heading = f"Session {session.id} in {project_label(session.project)}, {clock.date_of(session.started)}"
    text = "\n".join(f"{item.kind}: {item.text}" for item in items if _is_worth_reading(item))
    console.report(as_json, {**session_json(view, session), "items": listed}, [heading, clip(text, SESSION_CHARS)])


def _print_list(view: View, found: list[Session], limit: int, as_json: bool) -> None:
    results, lines = [], []
    for session in found[:limit]:
        opening = line(view.sessions.opening(session), _OPENING_CHARS)
        results.append({**session_json(view, session), "opening": opening})
        lines.append(f"{clock.date_of(session.ended)} {session.id} {project_label(session.project)}: {opening}")
    if len(found) > limit:
        lines.append(f"{len(found) - limit:,} more: raise --limit.")
    console.report(as_json, {"results": results}, lines or ["No sessions are captured."])


def sessions_command(
    ctx: Context,
    session: Annotated[str | None, Argument(help="A session to read: its id, or the start of it.")] = None,
    project: options.ProjectFilter = None,
    since: options.Since = None,
    limit: Annotated[int | None, Option(min=1, help="How many to list. By default 30, or all with --json.")] = None,
    as_json: options.Json = False,
) -> None:
    """List the captured sessions, newest first, or read one.

    Example: memkit sessions --project . --since 7d
    """
    view = open_view(ctx)
    mirror.refresh(view.memory)
    if session:
        _print_session(view, view.sessions.named(session), as_json)
        return
    found = view.sessions.find(Filters(project=project, since=options.date(since)))
    if limit is None:
        limit = len(found) if as_json else _USUAL_LIMIT
    _print_list(view, found, limit, as_json)
