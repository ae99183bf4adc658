"""`completion`."""

from __future__ import annotations

from typing import Annotated

import click
from click.shell_completion import get_completion_class

from memkit.cli.options import Argument
from memkit.errors import MemkitError
from memkit.store.memory import Memory


def completion(memory: Memory, shell: Annotated[str, Argument(help="bash, zsh or fish.")]) -> None:
    """Print the script that completes commands and options. Load it from your shell's profile.

    Example: eval "$(memkit completion bash)"
    """
    completer = get_completion_class(shell)
    if completer is None:
        raise MemkitError(f"There is no completion for `{shell}`. Use bash, zsh or fish.")
    print(completer(click.get_current_context().find_root().command, {}, "memkit", "_MEMKIT_COMPLETE").source())
