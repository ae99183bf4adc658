"""`allow`."""

import typer

from memkit.cli import console, options
from memkit.cli.invocation import open_notes
from memkit.guards import allowing
from memkit.knowledge import lookup, naming
from memkit.store import allowances


def allow_command(ctx: typer.Context, words: options.NoteWords, as_json: options.Json = False) -> None:
    """Let the next call that a note's guard would stop pass, once and within ten minutes.

    Example: memkit allow never-force-push
    """
    view = open_notes(ctx, unrestricted=True)
    note = naming.to_change(view, " ".join(words))
    note = lookup.latest_version(view, note)
    until = allowing.allow(view, note)
    told = f'The next call that "{note.title}" would stop may pass, once, within {allowances.MINUTES} minutes.'
    console.report(as_json, {"id": note.id, "until": until}, [told])
