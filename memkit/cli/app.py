"""The typer application. Only the module of the command that is run gets imported."""

import importlib
import inspect
from typing import Annotated

import click
import typer
from typer.core import TyperGroup

from memkit import __version__
from memkit.cli.invocation import COMPLETION_VARIABLE, Invocation
from memkit.commands import COMMANDS, GROUPS
from memkit.store.memory import Memory

# The modules of `cli/`, and the commands in each. The function of the command `list` is `list_command`.
_MODULES = {
    "setup": ("install", "upgrade", "uninstall", "doctor", "skills"),
    "completing": ("completion",),
    "capturing": ("capture", "sessions"),
    "pending": ("pending", "reviewed"),
    "writing": ("add", "update"),
    "reading": ("list", "show", "brief"),
    "searching": ("search",),
    "topics": ("topics",),
    "for_skills": ("map", "decisions", "changelog", "routines"),
    "status": ("status",),
    "upkeep": ("dream", "log", "undo", "run"),
    "replaying": ("backtest",),
    "forgetting": ("forget",),
    "verdicts": ("confirm", "reject", "edit"),
    "allowing": ("allow",),
    "review": ("review",),
    "importing": ("import",),
    "exchanging": ("export", "share", "trust", "client", "sync"),
    "reporting": ("report",),
}
_HELP_WIDTH = 120
_SHORT_HELP_CHARS = 110


def _load_command(name: str) -> click.Command:
    module_name = next(module for module, names in _MODULES.items() if name in names)
    function = getattr(importlib.import_module(f"memkit.cli.{module_name}"), f"{name}_command")
    description, _, example = inspect.cleandoc(function.__doc__).partition("Example: ")
    single = typer.Typer(add_completion=False, rich_markup_mode=None)
    single.command(name, help=description, epilog=f"\b\nExample: {example}")(function)  # \b keeps it on one line
    return typer.main.get_command(single)


class _LazyCommands(TyperGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load_command(cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in COMMANDS and not name.startswith("-") and not ctx.resilient_parsing:
            import difflib

            meant = difflib.get_close_matches(name, [*COMMANDS, "--help"], 1)
            hint = f" Did you mean `memkit {meant[0]}`?" if meant else ""
            ctx.fail(f"There is no command `{name}`.{hint}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for group in GROUPS:
            rows = [(name, _load_command(name).get_short_help_str(_SHORT_HELP_CHARS)) for name in group.commands]
            with formatter.section(group.title):
                formatter.write_dl(rows)


app = typer.Typer(
    name="memkit",
    cls=_LazyCommands,
    add_completion=False,
    rich_markup_mode=None,  # agents read the help too, and boxes cost them tokens
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": _HELP_WIDTH},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"memkit {__version__}")
        raise typer.Exit


@app.callback()
def _memkit(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """A lasting memory for coding agents: say it once."""


def complete(instruction: str) -> int:
    """People have saved click's scripts in their profiles, and typer's own completion speaks another protocol."""
    from click.shell_completion import shell_complete

    return shell_complete(typer.main.get_command(app), {}, "memkit", COMPLETION_VARIABLE, instruction)


def run(memory: Memory, arguments: list[str]) -> None:
    root = typer.main.get_command(app)
    invocation = Invocation(memory)
    memory.retry_on_fresh_cache(lambda: root(arguments, prog_name="memkit", obj=invocation, windows_expand_args=False))
