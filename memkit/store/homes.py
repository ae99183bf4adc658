"""When the home has moved, what was recorded of a folder in the old one holds for the same folder in the new one."""

import os

from memkit.folder import files
from memkit.folder.kinds import PROJECT
from memkit.folder.moved_home import moved
from memkit.store import former_homes, journal, notes, places
from memkit.store.former_homes import current
from memkit.store.memory import Memory


def _join(memory: Memory, old: str, new: str) -> None:
    if old != new and all(event.details["project"] != new for event in journal.events(memory, "alias", old)):
        journal.record(memory, "alias", [old], project=new)


def join_former_paths(memory: Memory, project: str) -> None:
    """Join a project that is known by its path to the ids that it had in earlier homes."""
    for old_home in former_homes.every(memory):
        _join(memory, moved(project, current(), old_home), project)


def _join_projects(memory: Memory, old_home: str) -> None:
    scopes = notes.scopes_by_id(memory).values()
    in_scopes = [scope.removeprefix(PROJECT) for scope in scopes if scope.startswith(PROJECT)]
    for project in sorted({*places.project_ids(memory), *in_scopes}):
        if not files.inside(project, current()):
            _join(memory, project, moved(project, old_home, current()))


def _link_checkouts(memory: Memory, old_home: str) -> None:
    """A project that is known by its remote keeps its id. Each old folder is put on record as a worktree of the new.

    The settings then judge what happened there as they judge the new folder.
    """
    events = [*journal.events(memory, "checkout"), *journal.events(memory, "worktree")]
    for event in {event.key: event for event in events}.values():
        project = event.details["project"]
        main = event.details.get("main", event.key)
        if files.inside(main, old_home) and not files.inside(main, current()) and not os.path.isabs(project):
            journal.record(memory, "worktree", [event.key], project=project, main=moved(main, old_home, current()))


def follow(memory: Memory) -> None:
    """Carry the records of former homes over to this one. It is done once for each cache and home."""
    if memory.unwritable or former_homes.are_recorded(memory):
        return
    with memory.folder_lock():
        journal.refresh(memory)
        old_homes = former_homes.every(memory)
        for old_home in old_homes:
            _join_projects(memory, old_home)
            _link_checkouts(memory, old_home)
        former_homes.record(memory, old_homes)
