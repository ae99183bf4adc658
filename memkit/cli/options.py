"""Making a click command of a typed function. Typer does this too, but its import alone takes longer than a search."""

from __future__ import annotations

import inspect
import types
from collections.abc import Callable
from typing import Any, get_args, get_origin

import click


class Option:
    def __init__(self, *flags: str, help: str, min: int | None = None) -> None:
        self.flags, self.help, self.min = flags, help, min


class Argument:
    def __init__(self, *, help: str, metavar: str | None = None) -> None:
        self.help, self.metavar = help, metavar


def _parameter(name: str, kind: Any, about: Option | Argument, default: Any) -> click.Parameter:
    kind = get_args(kind)[0] if isinstance(kind, types.UnionType) else kind
    many, required = get_origin(kind) is list, default is inspect.Parameter.empty
    given = {} if required or default is None else {"default": default}
    if isinstance(about, Argument):
        return click.Argument([name], required, nargs=-1 if many else 1, metavar=about.metavar, **given)
    flags = [*(about.flags or [f"--{name.replace('_', '-')}"]), name]
    if kind is bool:
        return click.Option(flags, is_flag=True, help=about.help)
    value = click.IntRange(about.min) if kind is int else click.STRING
    return click.Option(flags, type=value, multiple=many, help=about.help, show_default=bool(default), **given)


def command(name: str, function: Callable[..., None]) -> click.Command:
    """The function takes the memory, then parameters annotated with an `Option` or an `Argument`."""
    parameters, arguments = [], []
    for one in list(inspect.signature(function, eval_str=True).parameters.values())[1:]:
        kind, about = get_args(one.annotation)
        parameters.append(_parameter(one.name, kind, about, one.default))
        if isinstance(about, Argument):
            arguments.append(f"{about.metavar or one.name.upper()}: {about.help}")
    text, _, example = inspect.cleandoc(function.__doc__ or "").partition("Example: ")

    def run(**values: Any) -> None:
        listed = {key: list(value) for key, value in values.items() if isinstance(value, tuple)}
        function(click.get_current_context().obj, **{**values, **listed})

    described = "\n\n".join([text.strip(), *arguments])
    return click.Command(name, callback=run, params=parameters, help=described, epilog=f"\b\nExample: {example}")
