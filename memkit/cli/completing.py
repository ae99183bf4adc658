"""`completion`."""

from typing import Annotated

import typer
from click.shell_completion import get_completion_class

from memkit.cli.invocation import COMPLETION_VARIABLE
from memkit.errors import MemkitError


def completion_command(ctx: typer.Context, shell: Annotated[str, typer.Argument(help="bash, zsh or fish.")]) -> None:
    """Print the script that completes commands and options. Load it from your shell's profile.

    Example: eval "$(memkit completion bash)"
    """
    completer = get_completion_class(shell)
    if completer is None:
        raise MemkitError(f"There is no completion for `{shell}`. Use bash, zsh or fish.")
    print(completer(ctx.find_root().command, {}, "memkit", COMPLETION_VARIABLE).source())
