"""Some hosts skip the hook for the call after a block. This tracks the blocked tools, and the calls that got through.

The launcher runs the hook after a tool call for as long as the folder `cache/blocked` exists.
"""

import contextlib
import os
import time

from memkit.folder import files
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock, jsontext
from memkit.text.digests import digest

_WATCHED_SECONDS = clock.HOUR


def _folder(memory: Memory) -> str:
    return memory.path("cache", "blocked")


def _path(memory: Memory, session: str, tool: str) -> str:
    return os.path.join(_folder(memory), digest(f"{session} {tool}"))


def watch(memory: Memory, session: str, tool: str) -> None:
    with contextlib.suppress(OSError):  # a full disk must not keep the block from the host
        files.write(_path(memory, session, tool), b"", durable=False)


def stop_watching(memory: Memory, session: str, tool: str) -> bool:
    """Whether this tool was being watched."""
    try:
        os.remove(_path(memory, session, tool))
    except OSError:
        return False
    prune(memory)
    return True


def prune(memory: Memory) -> None:
    """Give up on sessions that did not use the tool again."""
    with contextlib.suppress(OSError):  # the folder is gone, or still in use
        for entry in files.entries(_folder(memory)):
            if entry.stat().st_mtime < time.time() - _WATCHED_SECONDS:
                files.remove(entry.path)
        os.rmdir(_folder(memory))


def _unreported_path(memory: Memory, session: str) -> str:
    """It lies beside the session's state, and is pruned and forgotten with that."""
    return memory.path("cache", "live", f"{files.safe_name(session)}.unchecked")


def record_unchecked(memory: Memory, session: str, notes: list[str]) -> None:
    """A call got past the guards of these notes."""
    if notes and not memory.unwritable:
        journal.append_quietly(memory, "guard skipped", notes)
        files.append_line(_unreported_path(memory, session), jsontext.dumps(notes))


def has_unreported(memory: Memory, session: str) -> bool:
    return os.path.exists(_unreported_path(memory, session))


def take_unreported(memory: Memory, session: str) -> list[str]:
    """The notes whose guards were skipped, if the person has not yet been told. Each is returned once."""
    path = _unreported_path(memory, session)
    try:
        lines = (files.read(path) or b"").splitlines()
        os.remove(path)
        return list(dict.fromkeys(id for line in lines for id in jsontext.loads(line.decode())))
    except (OSError, ValueError):
        return []


def unchecked_since(memory: Memory, since: str) -> list[journal.Event]:
    return journal.events(memory, "guard skipped", since=since)
