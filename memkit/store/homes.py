"""When the home has moved, what was recorded of a folder in the old one holds for the same folder in the new one."""

import os

from memkit.folder import files, moved_home
from memkit.folder.kinds import PROJECT
from memkit.folder.moved_home import moved
from memkit.store import config, exclusions, journal, notes, places
from memkit.store.memory import Memory


def current() -> str:
    """Without links, as in projects' ids."""
    return os.path.realpath(files.home())


def _former(memory: Memory) -> list[str]:
    query = "SELECT DISTINCT json_extract(data, '$.home') FROM events WHERE kind = 'checkout'"
    homes = {home for (home,) in memory.db.execute(query) if home}
    if not files.inside(memory.root, files.home()):  # then another home that still exists only shares the memory
        homes = {home for home in homes if not os.path.exists(home)}
    homes.update(map(os.path.realpath, moved_home.homes_at_install(memory.root)))
    return sorted(home for home in homes if not files.inside(current(), home))


def _join(memory: Memory, old: str, new: str) -> None:
    if old != new and all(event.details["project"] != new for event in journal.events(memory, "alias", old)):
        journal.record(memory, "alias", [old], project=new)


def join_former_paths(memory: Memory, project: str) -> None:
    """Join a project that is known by its path to the ids that it had in earlier homes."""
    for old_home in _former(memory):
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


def _keep_exclusions(memory: Memory, old_home: str) -> None:
    """Transcripts name the old folders, and nothing was recorded of those that were excluded."""
    for written in config.load(memory).exclude:
        if written.startswith("~"):
            folder = files.absolute(written.removesuffix("/**"))
            exclusions.record_folder(memory, moved(folder, files.home(), old_home))


def follow(memory: Memory) -> None:
    """Does its work once for each cache and home."""
    if memory.unwritable or memory.mark("home") == current():
        return
    with memory.folder_lock():
        journal.refresh(memory)
        for old_home in _former(memory):
            _join_projects(memory, old_home)
            _link_checkouts(memory, old_home)
            _keep_exclusions(memory, old_home)
        memory.set_mark("home", current())
