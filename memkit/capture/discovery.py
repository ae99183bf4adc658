"""Finding the hosts' transcripts on this machine."""

import os

from memkit import hosts
from memkit.hosts import readers
from memkit.store import config
from memkit.store.memory import Memory
from memkit.transcripts.source import Source


def _of_host(memory: Memory, host: str, session: str) -> list[Source]:
    from memkit.store import installs  # the hook after a turn is usually told where its transcript is

    folders = [folder for folder in installs.host_folders(memory, host) if os.path.isdir(folder)]
    if not folders and not hosts.load(host).sessions_elsewhere:
        return []  # without loading the reader of a host that is not on this machine
    return readers.load(host).discover(folders, session, memory)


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
