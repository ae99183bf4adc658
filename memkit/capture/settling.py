"""Which project a session's folder belongs to. It is settled at capture and recorded, because folders vanish."""

import os
from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import git_traces
from memkit.capture.lost_folders import ProjectFinder
from memkit.folder import projects
from memkit.folder.projects import Project
from memkit.store import checkouts, exclusions, identities
from memkit.store.memory import Memory


class Visit(NamedTuple):
    session: str
    folder: str
    branch: str
    transcript: str  # its path, given only if the session began in this folder. Otherwise it is no evidence.


def known_project(memory: Memory, folder: str, branch: str = "") -> Project | None:
    """The project of a folder by the disk or by the record, or None if it has gone and was never seen."""
    real = projects.real_folder(folder)
    on_disk = memory.once(f"project at {real}", lambda: identities.identify(memory, real))
    exists = os.path.isdir(real)
    # A session with a branch ran in a checkout. If its folder is in none now, that checkout has been removed.
    if exists and (on_disk.git_dir or not branch):
        return on_disk
    recorded = checkouts.recorded_around(memory, real)
    if recorded and (not on_disk.git_dir or len(recorded.worktree) > len(on_disk.worktree)):
        return recorded
    if on_disk.git_dir or exists or not folder:
        return on_disk
    return None


def _project(view: View, visit: Visit) -> Project:
    if project := known_project(view.memory, visit.folder, visit.branch):
        return project
    folder = projects.real_folder(visit.folder)
    finder = view.memory.once("project finder", lambda: ProjectFinder(view))
    found = finder.by_path(folder, visit.branch)
    if not found and visit.transcript:
        found = finder.by_transcript(folder, visit.transcript)
    return found or projects.outside_git(folder)


def _was_excluded(memory: Memory, visit: Visit, project: Project) -> bool:
    """Whether the folder belonged to an excluded project that the disk no longer shows. In doubt, it did."""
    folder = projects.real_folder(visit.folder)
    if not os.path.isdir(folder) or (visit.branch and not project.git_dir):
        return exclusions.was_excluded(memory, folder)
    return exclusions.was_excluded_with_another_project(memory, visit.session, visit.folder, project.id)


def _states_excluded_remote(view: View, visit: Visit) -> bool:
    """By now the folder may hold another repository, or its name may suggest one."""
    stated = git_traces.stated_remote(visit.transcript)
    return bool(stated) and view.walls.excludes(identities.id_of_remote(view.memory, stated), "")


def settle(view: View, visit: Visit) -> Project | None:
    """The project that a session was in, or None if nothing of that may be stored. Call it under the lock."""
    memory = view.memory
    project = _project(view, visit)
    if view.settings.exclude and _was_excluded(memory, visit, project):
        return None
    if view.walls.excludes_checkout(project, visit.folder):
        view.record_excluded(project, visit.folder)
        exclusions.record_visit(memory, visit.session, visit.folder, project.id)
        return None
    if view.settings.exclude and _states_excluded_remote(view, visit):
        return None
    return project


def record(view: View, project: Project, folder: str) -> None:
    """Keep what was settled. A lost folder that was joined to a project is recorded as a worktree of it."""
    checkouts.record(view.memory, project)
    is_joined = not project.git_dir and project.main == project.worktree and project.id != project.main
    if is_joined and not checkouts.recorded_around(view.memory, projects.real_folder(folder)):
        checkouts.record_worktree(view.memory, project)
