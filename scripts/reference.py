"""Print docs/commands.md, from the commands' own help."""

import click
import typer
from typer.core import TyperArgument

from memkit.cli.app import app
from memkit.commands import GROUPS

OPENING = """# Commands

<!-- Generated: python scripts/reference.py > docs/commands.md -->

Errors go to standard error and exit non-zero. The installer pre-approves the commands marked *safe*; the host asks
before the others. The keys of `--json` are in [the public interface](contributing.md#the-public-interface)."""


def argument_name(argument: TyperArgument) -> str:
    """Without the brackets and dots that a metavar may have for `--help`."""
    return (argument.metavar or str(argument.name).upper()).strip("[].")


def argument_usage(argument: TyperArgument) -> str:
    usage = argument_name(argument)
    if not argument.required:
        usage = f"[{usage}]"
    if argument.nargs != 1:
        usage += "..."
    return usage


def option_line(option: click.Option) -> str:
    flags = ", ".join([*option.opts, *option.secondary_opts])
    if not option.is_flag:
        flags += " VALUE..." if option.multiple else " VALUE"
    default = f" Default: {option.default}." if option.default else ""
    return f"- `{flags}`: {option.help}{default}"


def print_command(command: click.Command, *, safe: bool) -> None:
    arguments = [parameter for parameter in command.params if isinstance(parameter, TyperArgument)]
    usage = " ".join(["memkit", str(command.name), *map(argument_usage, arguments)])
    print(f"\n### `{usage}`{' (safe)' if safe else ''}\n")
    print(f"{str(command.help).strip()}\n")
    for argument in arguments:
        print(f"{argument_name(argument)}: {argument.help}\n")
    for parameter in command.params:
        if isinstance(parameter, click.Option) and not parameter.hidden:
            print(option_line(parameter))
    _, _, example = str(command.epilog).partition("Example: ")
    print(f"\n```\n{example}\n```")


root = typer.main.get_group(app)
print(OPENING)
for group in GROUPS:
    print(f"\n## {group.title}")
    for name in group.commands:
        if command := root.get_command(click.Context(root), name):
            print_command(command, safe=group.safe)
