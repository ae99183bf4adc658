"""The command line's entry point and error boundary. Only the module of the command that is run gets imported."""

from __future__ import annotations

import importlib
import io
import os
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from memkit import __version__
from memkit.errors import MemkitError
from memkit.folder import files, problems
from memkit.folder.memory import Memory

SET_UP, CAPTURE, NOTES, PERSON = "Set up", "Capture", "Notes", "The person's"
COMMANDS = {
    "install": (SET_UP, "installer.commands:install"),
    "uninstall": (SET_UP, "installer.commands:uninstall"),
    "doctor": (SET_UP, "installer.commands:doctor"),
    "skills": (SET_UP, "installer.commands:skills"),
    "capture": (CAPTURE, "cli.capturing:capture"),
    "pending": (CAPTURE, "cli.pending:pending"),
    "reviewed": (CAPTURE, "cli.pending:reviewed"),
    "sessions": (CAPTURE, "cli.capturing:list_sessions"),
    "add": (NOTES, "cli.writing:add"),
    "update": (NOTES, "cli.writing:update"),
    "list": (NOTES, "cli.reading:list_notes"),
    "show": (NOTES, "cli.reading:show"),
    "search": (NOTES, "cli.searching:search"),
    "brief": (NOTES, "cli.reading:print_brief"),
    "confirm": (PERSON, "cli.judging:confirm"),
}
# The installer pre-approves these, so whatever their flags they may only read or make changes that can be undone.
SAFE = [name for name, (group, _) in COMMANDS.items() if group not in (SET_UP, PERSON)]
PERSONS = [name for name in COMMANDS if name not in SAFE]


def _version(wanted: bool) -> None:
    if wanted:
        print(f"memkit {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A lasting memory for coding agents: say it once."""


def build(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for name in names:
        module, function = COMMANDS[name][1].split(":")
        app.command(name)(getattr(importlib.import_module(f"memkit.{module}"), function))
    return app


def _explain(memory: Memory, error: Exception) -> str:
    import traceback

    if isinstance(error, MemkitError):
        return str(error)
    problems.log(memory, "".join(traceback.format_exception(error)))
    if isinstance(error, OSError):
        return (
            f"{files.shown(str(error.filename or memory.root))}: {error.strerror or error}. "
            "Put that right and run the command again."
        )
    return f"memkit failed: {error!r}. The whole story is in {files.shown(problems.log_path(memory))}."


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = [os.fsencode(argument).decode("utf-8", "replace") for argument in sys.argv[1:]]
    app = build(arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS)
    memory = Memory()
    try:
        memory.attempt(lambda: app(arguments, prog_name="memkit", obj=memory))
    except Exception as error:  # noqa: BLE001
        print(_explain(memory, error), file=sys.stderr)
        sys.exit(1)
    finally:
        memory.close()
