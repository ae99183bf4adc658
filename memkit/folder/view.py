"""The memory as it is seen from one working folder: which notes apply there, and what stays hidden."""

from __future__ import annotations

import os

from memkit.folder import config, files, journal, projects
from memkit.text import globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.memory import Memory

PRIVATE_CLASSES = ("user", "feedback")


def covers(patterns: list[str], project: str, folder: str) -> bool:
    """Whether one of these folders, remotes or globs names the project or holds the folder."""
    for pattern in patterns:
        path = os.path.expanduser(pattern.removeprefix("project:")).replace("\\", "/").rstrip("/")
        if os.path.isabs(path):
            wanted, names = {path, os.path.realpath(path)}, [project, folder, os.path.realpath(folder or project)]
        elif "/" in path or ":" in path:
            wanted, names = {projects.normalise_remote(path)}, [project]
        else:  # a bare name: a host, or the last part of a project's id
            wanted, names = {path.lower(), f"*/{path.lower()}"}, [project.lower(), folder.lower()]
        for name in names:
            inner = name.replace("\\", "/") + "/"
            if any(globs.name_matches(f"{one.removesuffix('/**')}/*", inner) for one in wanted):
                return True
    return False


class View:
    def __init__(self, memory: Memory, cwd: str, session: str = "", *, unrestricted: bool = False) -> None:
        self.memory = memory
        self.cwd = cwd
        self.session = session  # the host's id of the running session, if there is one
        self.unrestricted = unrestricted
        self.config = config.load(memory)
        self.project = projects.locate(cwd)
        self._resolve()

    def note_checkout(self) -> None:
        """Notice that this folder's remote has been renamed, so that its notes still apply."""
        if not self.excludes(self.project.id, self.cwd):
            projects.note_checkout(self.memory, self.project)
            self._resolve()

    def _resolve(self) -> None:
        self._aliases = [(event["key"], event["project"]) for event in journal.events(self.memory, "alias")]
        for old, new in self.config["aliases"].items():
            self._aliases.append((projects.normalise_remote(old), projects.normalise_remote(new)))
        self.names = self.names_of(self.project.id)
        self.scopes = self.scopes_of(self.project.id, self.cwd)

    def scopes_of(self, project: str, folder: str = "") -> list[str]:
        """The scopes whose notes apply in a project."""
        return ["global", *(f"project:{name}" for name in self.names_of(project))]

    def relative(self, path: str) -> str:
        """A path as the agent gave it, from the top of the project."""
        return self.project.relative(os.path.join(self.cwd, path))

    def names_of(self, project: str) -> list[str]:
        """A project's id and every alias of it."""
        names = [project]
        for name in names:
            names += {other for pair in self._aliases if name in pair for other in pair if other not in names}
        return names

    def excludes(self, project: str, folder: str) -> bool:
        patterns = self.config["exclude"]
        return bool(patterns) and any(covers(patterns, name, folder) for name in self.names_of(project))

    def sees_session(self, project: str, folder: str) -> bool:
        return self.unrestricted or not self.excludes(project, folder)

    def sees_scope(self, scope: str) -> bool:
        """Whether notes of this scope may be named here at all."""
        return not scope.startswith("client:")

    def reached_by(self, scope: str, note_class: str) -> bool:
        """Another project's decisions and facts are found by search. Its corrections and preferences stay there."""
        return scope in self.scopes or (note_class not in PRIVATE_CLASSES and self.sees_scope(scope))

    def hidden_sessions(self) -> set[int]:
        if not self.config["exclude"]:
            return set()
        rows = self.memory.db.execute("SELECT id, project, cwd FROM sessions").fetchall()
        seen = {place: self.sees_session(*place) for place in {(row["project"], row["cwd"]) for row in rows}}
        return {row["id"] for row in rows if not seen[row["project"], row["cwd"]]}


def project_label(project: str) -> str:
    return files.shown(project.removeprefix("project:"))
