"""`import`."""

from typing import Annotated

import typer
from typer import Argument, Option

from memkit.cli import console
from memkit.cli.invocation import open_notes
from memkit.cli.options import Json
from memkit.exchange import importing
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text.clip import count


def _totals(done: importing.Outcome, *, dry_run: bool) -> list[str]:
    verb = "added"
    if dry_run:
        verb = "would be added"
    totals = [f"{count(len(done.added), 'note')} {verb}, {count(len(done.queued), 'file')} queued."]
    if done.other_files:
        totals.append(f"Passed over {count(done.other_files, 'other file')}, such as source code.")
    if done.queued:
        totals.append("The memkit-learn skill reads the queue.")
        totals.append("If the rules are your own, --confirm saves them as they stand.")
    if done.change:
        totals.append(f"To take it back: memkit undo {done.change}")
    return totals


def _lines(done: importing.Outcome, *, dry_run: bool) -> list[str]:
    lines = [f"  {note.status:10} {note.title}" for note in done.added]
    lines += [f"  confirmed  {note.title}" for note in done.confirmed]
    lines += [f"  queued     {display_path(one.source)} ({count(one.passages, 'passage')})" for one in done.queued]
    lines += [f"  skipped    {display_path(one.source)}: {one.reason}" for one in dict.fromkeys(done.skipped)]
    lines += [f"  check      {display_path(one.source)}: {one.reason}" for one in done.warnings]
    return [*lines, *_totals(done, dry_run=dry_run)]


def import_command(
    ctx: typer.Context,
    path: Annotated[str, Argument(help="A file, or a folder to look through.")],
    scope: Annotated[
        str | None, Option(help="For the new notes. By default, the source's project, else this one.")
    ] = None,
    confirm: Annotated[
        bool, Option("--confirm", help="Vouch for it: rules are saved as confirmed, and an export comes in whole.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would come in, and change nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Bring in ADRs, auto memory or memkit's own export, and queue instruction files for the learn skill.

    Example: memkit import docs/adr --dry-run
    """
    view = open_notes(ctx, unrestricted=True)
    done = importing.run(view, files.absolute(path), scope, dry_run=dry_run, confirm=confirm)
    console.report(as_json, {**done.to_json(), "dry_run": dry_run}, _lines(done, dry_run=dry_run))
