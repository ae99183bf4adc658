"""What a host's reader provides. It stands apart from the registry because most hooks read no transcript."""

import importlib
from collections.abc import Callable
from typing import Protocol, TypeVar, cast

from memkit.hosts import module_name
from memkit.transcripts.source import Source

T = TypeVar("T")


class Cache(Protocol):
    def compiled(self, key: str, signature: str, build: Callable[[], T]) -> T:
        """What `build` returns, kept as JSON until the signature changes."""


class Reader(Protocol):
    """The module `memkit/hosts/NAME/reader.py`."""

    def discover(self, folders: list[str], session: str, cache: Cache) -> list[Source]:
        """The conversations in the host's folders: all of them, or the one with this id."""

    def open_named(self, path: str) -> Source | None:
        """The conversation in a file that the host named to a hook, if it is one of this host's."""


def load(name: str) -> Reader:
    return cast(Reader, importlib.import_module(f"memkit.hosts.{module_name(name)}.reader"))
