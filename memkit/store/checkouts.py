"""Which project lives in which folder, which projects are the same, and which checkouts the person trusts."""

import os
from typing import NamedTuple

from memkit.folder.projects import Project
from memkit.store import journal
from memkit.store.memory import Memory

_GIT_SECONDS = 1


class Trust(NamedTuple):
    trusted: bool
    project: str  # the project that was in the checkout at the time


def projects_by_folder(memory: Memory) -> dict[str, str]:
    """The project that was last seen in each main checkout."""
    return {event.key: event.details["project"] for event in journal.events(memory, "checkout")}


def known_projects(memory: Memory) -> set[str]:
    return {event.details["project"] for event in journal.events(memory, "checkout")}


def folders_of(memory: Memory, project: str) -> list[str]:
    """Every folder in which the project has been seen."""
    query = """SELECT cwd FROM sessions WHERE project = :project
        UNION SELECT key FROM events WHERE kind = 'checkout' AND json_extract(data, '$.project') = :project"""
    return [folder for (folder,) in memory.db.execute(query, {"project": project})]


def aliases(memory: Memory) -> list[tuple[str, str]]:
    """Pairs of an old id and a new one."""
    return [(event.key, event.details["project"]) for event in journal.events(memory, "alias")]


def record_checkout(memory: Memory, project: Project) -> None:
    """Record which project lives in a folder, and make an alias when the same repository has a new remote."""
    earlier = journal.last(memory, "checkout", project.main)
    if not os.path.isdir(project.main) or (earlier and earlier.details["project"] == project.id):
        return
    from memkit.folder import git

    head = None
    if project.git_dir:
        head = git.ask(project.worktree, "rev-parse", "--verify", "HEAD", seconds=_GIT_SECONDS)
    if earlier and project.git_dir:
        # A commit that both have tells a renamed remote from another repository cloned into the same folder.
        commit = earlier.details["commit"]
        if not commit or git.ask(project.worktree, "cat-file", "-t", commit, seconds=_GIT_SECONDS):
            journal.record(memory, "alias", [earlier.details["project"]], project=project.id)
    journal.record(memory, "checkout", [project.main], project=project.id, commit=head or "")


def trust_in(memory: Memory, project: Project) -> Trust | None:
    """The person's last word on this checkout, if they have given one."""
    event = journal.last(memory, "trust", project.main)
    if not event:
        return None
    return Trust(event.details["trusted"], event.details["project"])


def record_trust(memory: Memory, project: Project, trusted: bool) -> None:
    journal.record(memory, "trust", [project.main], trusted=trusted, project=project.id)
