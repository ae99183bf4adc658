"""The folders that were found to be excluded. They are remembered by digest, since nothing of them may be stored."""

from memkit.folder import projects
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text.digests import digest


def record_folder(memory: Memory, top: str) -> None:
    if not journal.has(memory, "excluded", digest(top)):
        journal.record(memory, "excluded", [digest(top)])


def was_excluded(memory: Memory, folder: str) -> bool:
    """Whether this folder is in one that was excluded while it existed."""
    return any(journal.has(memory, "excluded", digest(top)) for top in projects.folder_and_parents(folder))


def record_visit(memory: Memory, session: str, folder: str, project: str) -> None:
    if not journal.has(memory, "excluded", digest(f"{session} {folder}")):
        journal.record(memory, "excluded", [digest(f"{session} {folder}")], project=digest(project))


def was_excluded_with_another_project(memory: Memory, session: str, folder: str, project: str) -> bool:
    """Whether the session was excluded in this folder when it held some other project than this one."""
    event = journal.last(memory, "excluded", digest(f"{session} {folder}"))
    return event is not None and event.details["project"] != digest(project)
