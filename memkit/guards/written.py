"""The checkout that a written file is in, which need not be the session's."""

import os
from typing import NamedTuple

from memkit.folder import projects
from memkit.folder.kinds import GLOBAL
from memkit.folder.projects import Project


class File(NamedTuple):
    checkout: Project
    # Its path from the top of this project's worktree that holds it. Outside the session's, its absolute path too.
    paths: list[str]
    path_in_other_project: str = ""  # from the top of another repository

    def paths_for(self, scope: str) -> list[str]:
        """The paths that a guard is matched against. Only a global guard's `src/**` covers other projects too."""
        if scope == GLOBAL and self.path_in_other_project:
            return [*self.paths, self.path_in_other_project]
        return self.paths


def locate(project: Project, path: str) -> File:
    """`project` is the session's."""
    checkout = projects.locate(os.path.dirname(path))
    from_session = project.relative(path)
    if not checkout.git_dir or checkout.worktree == project.worktree:
        return File(checkout, [from_session])
    own = checkout.relative(path)
    if checkout.main != project.main:
        return File(checkout, [from_session], own)
    if os.path.isabs(from_session):
        return File(checkout, [own, from_session])
    return File(checkout, [own])
