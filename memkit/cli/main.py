"""The command line's entry point and error boundary. Only the module of the command that is run gets imported."""

from __future__ import annotations

import gc
import importlib
import io
import os
import sys

import click

from memkit import __version__
from memkit.cli import options
from memkit.commands import COMMANDS
from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.store import problems
from memkit.store.memory import Memory


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name][1].split(":")
        return options.command(cmd_name, getattr(importlib.import_module(f"memkit.{module}"), function))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            import difflib

            meant = difflib.get_close_matches(args[0], [*COMMANDS, "--help"], 1)
            ctx.fail(f"There is no command `{args[0]}`." + "".join(f" Did you mean `memkit {name}`?" for name in meant))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading in dict.fromkeys(group for group, _ in COMMANDS.values()):
            commands = [self.get_command(ctx, name) for name, (group, _) in COMMANDS.items() if group == heading]
            with formatter.section(heading):
                formatter.write_dl([(str(one.name), one.get_short_help_str(110)) for one in commands if one])


@click.group(
    "memkit", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120}
)
@click.version_option(__version__, message="memkit %(version)s")
def app() -> None:
    """A lasting memory for coding agents: say it once."""


def _explain(memory: Memory, error: Exception) -> str:
    import traceback

    if isinstance(error, MemkitError):
        return str(error)
    problems.log(memory, "".join(traceback.format_exception(error)))
    if isinstance(error, OSError):
        return (
            f"{display_path(str(error.filename or memory.root))}: {error.strerror or error}. "
            "Put that right and run the command again."
        )
    return f"memkit failed: {error!r}. The whole story is in {display_path(problems.log_path(memory))}."


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":  # notes are named in any script, whatever the locale
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "memkit", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = [os.fsencode(argument).decode("utf-8", "replace") for argument in sys.argv[1:]]
    gc.set_threshold(100_000)  # parsing makes many short-lived objects and no cycles
    memory = Memory()
    try:
        memory.retry_on_fresh_cache(lambda: app(arguments, prog_name="memkit", obj=memory, windows_expand_args=False))
    except Exception as error:  # noqa: BLE001
        print(_explain(memory, error), file=sys.stderr)
        sys.exit(1)
    finally:
        memory.close()
