"""Finding the hosts' transcripts on this machine."""

from memkit.hosts import readers
from memkit.store import config
from memkit.store.memory import Memory
from memkit.transcripts.source import Source


def _of_host(memory: Memory, host: str, session: str) -> list[Source]:
    from memkit.store import installs  # the hook after a turn is usually told where its transcript is

    return readers.load(host).discover(installs.host_folders(memory, host), session, memory)


def in_every_host(memory: Memory, session: str = "") -> list[Source]:
    """All conversations, or the one with this id."""
    return [source for host in config.load(memory).hosts for source in _of_host(memory, host, session)]


def for_hook(memory: Memory, host: str, session: str, transcript: str) -> list[Source]:
    """The conversation that a hook was called for, or all of the host's if it does not say which."""
    if host not in config.load(memory).hosts:
        return []
    named = readers.load(host).open_named(transcript)
    if named:
        return [named]
    return _of_host(memory, host, session)
