"""`report`."""

from __future__ import annotations

from typing import Annotated

from memkit.cli import console
from memkit.cli.options import Option
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.report import page
from memkit.store.memory import Memory


def report(
    memory: Memory,
    output: Annotated[
        str | None, Option(help="Where to write it. By default, report.html in the memory folder.")
    ] = None,
    as_json: console.Json = False,
) -> None:
    """Write one HTML file that shows all notes, their evidence, what waits for review, and the brief.

    Example: memkit report --output memory.html
    """
    path = files.absolute(output) if output else memory.path("report.html")
    page.write(console.open_notes(memory, persons=True), path)
    console.report(
        as_json,
        {"path": path},
        [f"Wrote {display_path(path)}. It holds all your notes and quotes, so share it with care."],
    )
