"""What the hooks need of a host. Each host's module provides it as `ADAPTER`, and a hook loads only its own."""

import importlib
from typing import NamedTuple, Protocol

from memkit.hosts import module_name
from memkit.hosts.host import EventName
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from ..event import Event, Reply


class Call(NamedTuple):
    """One run of `memkit-hook HOST EVENT [ARGUMENT]...`."""

    name: EventName
    arguments: list[str]  # whatever the host's installer put after the event
    payload: JsonObject
    memory: Memory


class Output(NamedTuple):
    text: str  # for standard output
    status: int = 0


class Adapter(Protocol):
    def receive(self, call: Call) -> Event | None:
        """The event, or None if there is nothing to answer. It may note what it needs in the session's state."""

    def respond(self, call: Call, reply: Reply) -> Output:
        """The reply in the host's form. It also runs when `receive` gave no event, or when the hook failed."""


def load(name: str) -> Adapter:
    adapter: Adapter = importlib.import_module(f"{__name__}.{module_name(name)}").ADAPTER
    return adapter
