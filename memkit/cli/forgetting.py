"""`forget`."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from memkit.access.sessions import Session
from memkit.access.view import View
from memkit.capture import catch_up
from memkit.cli import console, options
from memkit.cli.invocation import open_notes, open_view
from memkit.errors import MemkitError
from memkit.folder.note import Note
from memkit.knowledge import forgetting, naming, team_copies
from memkit.text.clip import count

_NAME_ONE_THING = "Name one thing to forget: a note's id, --session ID or --project FOLDER."


def _what_to_forget(view: View, id: str | None, session: str | None, project: str | None) -> Note | list[Session]:
    if project:
        return forgetting.sessions_of_project(view, project)
    if session:
        return [view.sessions.named(session)]
    if id:
        if named_session := view.sessions.with_id(id):
            return [named_session]
        return naming.to_destroy(view, id)
    raise MemkitError(_NAME_ONE_THING)


def _describe(target: Note | list[Session]) -> str:
    if isinstance(target, Note):
        return f'the note "{target.title}"'
    return count(len(target), "session")


def forget_command(
    ctx: typer.Context,
    named: Annotated[
        list[str] | None, Argument(metavar="[ID]", help="A note's id or words of its title, or a session's id.")
    ] = None,
    session: Annotated[str | None, Option(help="A session's id, or the start of it.")] = None,
    project: Annotated[str | None, Option(help="Every session of this project: a folder, a remote, or `.`.")] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first, even in a terminal.")] = False,
    as_json: options.Json = False,
) -> None:
    """Destroy a note or a session, with its quotes, in summaries, journal and cache too. It cannot be undone.

    Example: memkit forget --session 5f0c9a1e
    """
    id = None
    if named:
        id = " ".join(named)
    given = [name for name in (id, session, project) if name is not None]
    if len(given) != 1 or not given[0]:
        raise MemkitError(_NAME_ONE_THING)
    catch_up.everything(open_view(ctx))
    view = open_notes(ctx, unrestricted=True)
    target = _what_to_forget(view, id, session, project)
    what = _describe(target)
    if sys.stdin.isatty() and not yes:
        typer.confirm(f"Destroy {what}? This cannot be undone.", abort=True, err=True)
    if isinstance(target, Note):
        result = forgetting.forget_note(view.memory, target)
    else:
        result = forgetting.forget_sessions(view.memory, target)

    removed = f"{count(result.items, 'passage')} from session summaries"
    if result.quotes:
        removed += f" and {count(result.quotes, 'quote')} from the notes that stay"
    lines = [f"Forgot {what}. Removed {removed}."]
    if result.still_in:
        lines.append(f"These notes say the same in their own text, and were left: {', '.join(result.still_in)}")
    if result.left:
        lines.append("These files may hold the same words, and were left for you to delete:")
        lines += [f"  {path}" for path in result.left]
    lines.append(forgetting.OUT_OF_REACH)
    if isinstance(target, Note):
        lines += team_copies.warnings_for(view, [target])
    console.report(as_json, {**result._asdict(), "out_of_reach": forgetting.OUT_OF_REACH}, lines)
