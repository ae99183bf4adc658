"""Which project lives in which folder, which projects are the same, and which checkouts the person trusts."""

import os
from typing import NamedTuple

from memkit.folder import projects
from memkit.folder.projects import Project
from memkit.store import journal
from memkit.store.cache import LIST
from memkit.store.memory import Memory
from memkit.text import jsontext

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
    query = """SELECT folder FROM places WHERE project = :project
        UNION SELECT key FROM events WHERE kind = 'checkout' AND json_extract(data, '$.project') = :project"""
    return [folder for (folder,) in memory.db.execute(query, {"project": project})]


def count(memory: Memory) -> int:
    return int(memory.db.execute("SELECT count(*) FROM events WHERE kind = 'checkout'").fetchone()[0])


def recorded_around(memory: Memory, folder: str) -> Project | None:
    """The innermost checkout or worktree that has been seen to hold this folder, whether or not it still exists."""
    query = f"""SELECT key, data FROM events WHERE kind IN ('checkout', 'worktree') AND key IN {LIST}
        ORDER BY length(key) DESC, rowid DESC"""
    for top, data in memory.db.execute(query, (jsontext.dumps(projects.folder_and_parents(folder)),)):
        details = jsontext.loads(data)
        # A plain folder is a project by itself, and holds no other.
        if top == folder or details["project"] != top or details.get("commit"):
            return Project(details["project"], top, details.get("main", top), parents=details.get("parents", ()))
    return None


def aliases(memory: Memory) -> list[tuple[str, str]]:
    """Pairs of ids that are one project."""
    return [(event.key, event.details["project"]) for event in journal.events(memory, "alias")]


def record_alias(memory: Memory, old: str, project: str) -> None:
    journal.record(memory, "alias", [old], project=project)


def former_ids(memory: Memory) -> list[tuple[str, str]]:
    """Pairs of a former id and a project that had it. Two projects may have had the same one, so it joins nothing."""
    return [(event.key, event.details["project"]) for event in journal.events(memory, "former id")]


def commits_in(folder: str, commits: list[str]) -> set[str]:
    """Those of these commits that the repository has."""
    from memkit.folder import git

    asked = "".join(f"{commit}\n" for commit in commits).encode()
    answer = git.ask(folder, "cat-file", "--batch-check=%(objecttype)", seconds=_GIT_SECONDS, given=asked) or ""
    return {commit for commit, kind in zip(commits, answer.split("\n"), strict=False) if kind == "commit"}


def _earlier_ids(memory: Memory, project: Project) -> list[str]:
    """The ids that this repository had before its remote was renamed, or before it was moved without having one.

    It must still have a commit that was seen then, since another repository may have been cloned into the same folder.
    """
    last_seen = {event.key: event.details for event in journal.events(memory, "checkout")}
    here = last_seen.get(project.main)
    moved = [seen for top, seen in last_seen.items() if seen["project"] == top and not os.path.exists(top)]
    candidates = [seen for seen in [here, *moved] if seen and seen["commit"]]
    shared = commits_in(project.worktree, [seen["commit"] for seen in candidates]) if candidates else set()
    ids = [seen["project"] for seen in candidates if seen["commit"] in shared]
    if here and not here["commit"]:
        ids.append(here["project"])
    return [id for id in ids if id != project.id and id not in project.former_ids]


def _is_recorded(memory: Memory, kind: journal.EventKind, key: str, project: Project) -> bool:
    last = journal.last(memory, kind, key)
    return last is not None and last.details["project"] == project.id


def _record_main(memory: Memory, project: Project) -> None:
    from memkit.folder import git
    from memkit.store import former_homes, homes

    homes.join_former_paths(memory, project.id)
    head = None
    if project.git_dir:
        head = git.ask(project.worktree, "rev-parse", "--verify", "HEAD", seconds=_GIT_SECONDS)
        for id in _earlier_ids(memory, project):
            record_alias(memory, id, project.id)
    parents = {"parents": project.parents} if project.parents else {}
    home = former_homes.current()
    journal.record(memory, "checkout", [project.main], project=project.id, commit=head or "", home=home, **parents)


def record_worktree(memory: Memory, project: Project) -> None:
    journal.record(memory, "worktree", [project.worktree], project=project.id, main=project.main)


def record(memory: Memory, project: Project) -> None:
    """Record which project lives in a checkout or a linked worktree, so that it is still known when the folder goes."""
    from memkit.store import homes

    homes.follow(memory)
    if os.path.isdir(project.main) and not _is_recorded(memory, "checkout", project.main, project):
        _record_main(memory, project)
    if project.worktree != project.main and not _is_recorded(memory, "worktree", project.worktree, project):
        record_worktree(memory, project)
    for id in project.former_ids:
        if not any(event.details["project"] == project.id for event in journal.events(memory, "former id", id)):
            journal.record(memory, "former id", [id], project=project.id)


def trust_in(memory: Memory, project: Project) -> Trust | None:
    """Whether the person trusts this checkout. None if they have not said."""
    event = journal.last(memory, "trust", project.main)
    if not event:
        return None
    return Trust(event.details["trusted"], event.details["project"])


def record_trust(memory: Memory, project: Project, trusted: bool) -> None:
    journal.record(memory, "trust", [project.main], trusted=trusted, project=project.id)
