"""`report`."""

from typing import Annotated

import typer
from typer import Option

from memkit.capture import catch_up
from memkit.cli import console, options
from memkit.cli.invocation import open_notes
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.report import page

_CAPTURE_SECONDS = 2


def report_command(
    ctx: typer.Context,
    output: Annotated[
        str | None, Option(help="Where to write it. By default, report.html in the memory folder.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write one HTML file that shows all notes, their evidence, what waits, the sessions, and each project's brief.

    Example: memkit report --output memory.html
    """
    view = open_notes(ctx, unrestricted=True)
    path = view.memory.path("report.html")
    if output:
        path = files.absolute(output)
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    page.write(view, path)
    told = f"Wrote {display_path(path)}. It holds all your notes and quotes, so share it with care."
    console.report(as_json, {"path": path}, [told])
