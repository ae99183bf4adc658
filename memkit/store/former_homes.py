"""The home folders that held this memory before it was moved, restored or copied. Hooks load this module."""

import os

from memkit.folder import files
from memkit.store import journal
from memkit.store.memory import Memory


def current() -> str:
    """The home folder with its links resolved, as it is written in a project's id."""
    return os.path.realpath(files.home())


def _find(memory: Memory) -> list[str]:
    from memkit.folder import moved_home

    query = "SELECT DISTINCT json_extract(data, '$.home') FROM events WHERE kind = 'checkout'"
    homes = {home for (home,) in memory.db.execute(query) if home} | journal.keys(memory, "former home")
    if not files.inside(memory.root, files.home()):  # then another home that still exists only shares the memory
        homes = {home for home in homes if not os.path.exists(home)}
    at_install = moved_home.homes_at_install(memory.root)
    homes.update(at_install, map(os.path.realpath, at_install))
    return sorted(home for home in homes if not files.inside(current(), os.path.realpath(home)))


def are_recorded(memory: Memory) -> bool:
    return current() in (memory.mark("former homes") or {})


def every(memory: Memory) -> list[str]:
    if are_recorded(memory):
        return list(memory.mark("former homes")[current()])
    return _find(memory)


def record(memory: Memory, homes: list[str]) -> None:
    """They go into the journal too, because the next install overwrites the files that show the move."""
    for home in homes:
        if not journal.has(memory, "former home", home):
            journal.record(memory, "former home", [home])
    memory.set_mark("former homes", {current(): homes})
