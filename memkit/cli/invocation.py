"""One run of the command line, and the views that its command reads the memory through."""

import os
import sys
from functools import cached_property

import typer

from memkit import hosts
from memkit.access.view import View
from memkit.commands import RUN_FOLDER_VARIABLE
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.knowledge import index, schemas, team
from memkit.store import journal
from memkit.store.memory import Memory

COMPLETION_VARIABLE = "_MEMKIT_COMPLETE"  # set when a shell asks for completions


class Invocation:
    """A command is run again if the cache turns out to be damaged, so standard input is kept for that second run."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    @cached_property
    def standard_input(self) -> str:
        data = sys.stdin.buffer.read(files.MAX_TEXT_BYTES + 1)
        if len(data) > files.MAX_TEXT_BYTES:
            raise MemkitError(f"Standard input is larger than {files.MAX_TEXT_BYTES:,} bytes. Nothing was saved.")
        return files.decode(data, "standard input")


def invocation(ctx: typer.Context) -> Invocation:
    found: Invocation = ctx.obj
    return found


def open_view(ctx: typer.Context, skill: str | None = None, *, unrestricted: bool = False) -> View:
    """An `unrestricted` view hides no client's notes. It is for commands that the host asks the person about."""
    memory = invocation(ctx).memory
    journal.refresh(memory)
    classes = None
    if skill:
        schema = schemas.load(memory).of_skill(skill)
        classes = [*schema.reads, *schema.writes]
    folder = os.environ.get(RUN_FOLDER_VARIABLE) or os.getcwd()
    view = View(memory, folder, hosts.running_session(), unrestricted=unrestricted, classes=classes)
    view.record_checkout()
    return view


def open_notes(ctx: typer.Context, skill: str | None = None, *, unrestricted: bool = False) -> View:
    """Like `open_view`, after indexing the note files that have changed."""
    view = open_view(ctx, skill, unrestricted=unrestricted)
    index.refresh(view.memory)
    team.refresh(view)
    return view
