"""Whether the cache holds every note, and building it further when it does not. Every hook asks, so this is light."""

import os

from memkit.access.view import View
from memkit.errors import BusyError
from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text.clock import Deadline

# A file in `cache/` and not a mark, because it must be set while another process holds the lock.
_BEHIND = "index-is-behind"


def _location(memory: Memory) -> list[str]:
    """A cache that was built elsewhere names files and folders that are not these."""
    return [memory.root, files.home()]


def _checkouts_indexed(memory: Memory) -> list[str]:
    return list(memory.mark("teams indexed") or [])


def is_complete(view: View) -> bool:
    """Whether all of the person's notes have been indexed, and this checkout's too if it is trusted."""
    memory = view.memory
    if memory.mark("indexed") != _location(memory):
        return False
    if not memory.unwritable and os.path.exists(memory.path("cache", _BEHIND)):
        return False
    return not view.walls.trusted or view.project.worktree in _checkouts_indexed(memory)


def _record_behind(memory: Memory) -> None:
    if not memory.unwritable:
        files.write(memory.path("cache", _BEHIND), b"", durable=False)


def _record_complete(view: View) -> None:
    memory = view.memory
    if memory.mark("indexed") != _location(memory):
        memory.set_mark("indexed", _location(memory))
    if view.walls.trusted and view.project.worktree not in _checkouts_indexed(memory):
        with memory.cache_lock():
            memory.set_mark("teams indexed", [*_checkouts_indexed(memory), view.project.worktree])
    if not memory.unwritable:
        files.remove(memory.path("cache", _BEHIND))


def advance(view: View, deadline: Deadline) -> None:
    """Index what is new or changed, as far as there is time. Raises BusyError if another process is writing."""
    from memkit.knowledge import index, team
    from memkit.store import homes, journal, notes

    memory = view.memory
    try:
        journal.refresh(memory)
        homes.follow(memory)
        view.walls.reload()
        finished = index.refresh(memory, deadline)
    except BusyError:
        if files.changed(index.on_disk(memory), notes.signatures(memory)):
            _record_behind(memory)
        raise
    if finished:
        team.refresh(view)
        _record_complete(view)
    else:
        _record_behind(memory)
