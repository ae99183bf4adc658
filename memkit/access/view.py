"""The memory as it is seen from one working folder."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memkit.access.walls import Walls
from memkit.folder import projects
from memkit.folder.kinds import NoteClass
from memkit.folder.projects import Project
from memkit.store import checkouts, config, identities
from memkit.store.memory import Memory

if TYPE_CHECKING:
    from memkit.access.headings import VisibleHeadings
    from memkit.access.notes import VisibleNotes
    from memkit.access.sessions import VisibleSessions


class View:
    """`headings`, `notes` and `sessions` hand out only what may be seen from here."""

    def __init__(
        self,
        memory: Memory,
        cwd: str,
        session: str = "",
        *,
        unrestricted: bool = False,
        classes: Sequence[NoteClass] | None = None,
        project: Project | None = None,
    ) -> None:
        """`session` is the host's id of the running session.

        An `unrestricted` view is for the person's commands. `classes` are those that the skill in force may read.
        Give `project` if it is no longer in that folder, or was never on this machine.
        """
        self.memory = memory
        self.cwd = cwd
        self.session = session
        self.classes = classes
        self.settings = config.load(memory)
        self.project = project or identities.identify(memory, cwd)
        self.walls = Walls(memory, self.settings, self.project, cwd, unrestricted=unrestricted)

    # Most hooks need one of these three at most, so each is loaded when first used.

    @cached_property
    def headings(self) -> "VisibleHeadings":
        from memkit.access.headings import VisibleHeadings

        return VisibleHeadings(self.memory, self.walls)

    @cached_property
    def notes(self) -> "VisibleNotes":
        from memkit.access.notes import VisibleNotes

        return VisibleNotes(self.memory, self.walls, self.classes)

    @cached_property
    def sessions(self) -> "VisibleSessions":
        from memkit.access.sessions import VisibleSessions

        return VisibleSessions(self.memory, self.walls)

    @property
    def scopes(self) -> list[str]:
        """The scopes whose notes apply here."""
        return self.walls.scopes

    def relative(self, path: str, cwd: str = "") -> str:
        """A path as the agent gave it, from the top of the project. `cwd` is the folder that its call named."""
        return self.project.relative(os.path.join(self.cwd, cwd, path))

    def record_checkout(self) -> None:
        """Record which project this folder is, and notice if it has been renamed or moved, so that its notes apply."""
        if self.memory.unwritable:
            return
        if self.walls.excludes_checkout(self.project, self.cwd):
            self.record_excluded(self.project, self.cwd)
        else:
            checkouts.record(self.memory, self.project)
            self.walls.reload()

    def record_excluded(self, project: Project, folder: str) -> None:
        """Record the excluded checkout, or its excluded part, so that it stays excluded after it is deleted."""
        from memkit.store import exclusions

        whole = self.walls.excludes_checkout(project, project.worktree)
        exclusions.record_folder(self.memory, project.worktree if whole else projects.real_folder(folder))
