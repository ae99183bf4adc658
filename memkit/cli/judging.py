"""`confirm`."""

from __future__ import annotations

from typing import Annotated

from memkit.cli import console
from memkit.cli.options import Argument
from memkit.folder.memory import Memory
from memkit.knowledge import lookup, verdicts


def confirm(memory: Memory, id: Annotated[str, Argument(help="The note's id.")], as_json: console.Json = False) -> None:
    """Confirm a note or accept a proposal. The agent can no longer change it.

    Example: memkit confirm install-packages-with-pnpm-never-npm
    """
    view = console.open_notes(memory)
    note = lookup.as_json(view, verdicts.confirm(view, lookup.by_id(view, id)))
    console.report(as_json, note, [f"Confirmed {console.headline(note)}"])
