"""The rules of what applies in a folder, and of what is hidden from it: scopes, clients and exclusions."""

import os
from collections.abc import Sequence

from memkit.folder import projects
from memkit.folder.kinds import CLIENT, GLOBAL, PRIVATE_CLASSES, PROJECT, TEAM, NoteClass
from memkit.folder.projects import Project
from memkit.folder.settings import Settings
from memkit.store import checkouts
from memkit.store.memory import Memory
from memkit.text import globs


def _pattern_covers(pattern: str, project: str, folder: str) -> bool:
    place = os.path.expanduser(pattern.removeprefix(PROJECT)).replace("\\", "/").rstrip("/")
    if os.path.isabs(place):
        spellings = {place, os.path.realpath(place).replace("\\", "/")}
        names = [project, folder]
        if folder:
            names.append(os.path.realpath(folder))
    elif "/" in place or ":" in place:
        spellings = {projects.normalise_remote(place)}
        names = [project]
    else:  # a bare name: a host, or one part of a project's id or folder
        spellings = {place.lower(), f"*/{place.lower()}"}
        names = [project.lower(), folder.lower()]
    return any(
        globs.name_matches(spelling.removesuffix("/**") + "/*", name.replace("\\", "/") + "/")
        for name in names
        for spelling in spellings
    )


def covers(patterns: Sequence[str], project: str, folder: str) -> bool:
    """Whether one of these folders, remotes or globs names the project or holds the folder."""
    return any(_pattern_covers(pattern, project, folder) for pattern in patterns)


class Walls:
    def __init__(self, memory: Memory, settings: Settings, project: Project, cwd: str, *, unrestricted: bool) -> None:
        self._memory = memory
        self._settings = settings
        self._project = project
        self._cwd = cwd
        self._unrestricted = unrestricted
        self.reload()

    def reload(self) -> None:
        """Work the rules out again, after a new alias or a change of trust."""
        self._aliases = checkouts.aliases(self._memory)
        for old, new in self._settings.aliases.items():
            self._aliases.append((projects.normalise_remote(old), projects.normalise_remote(new)))
        self._clients_by_place: dict[tuple[str, str], list[str]] = {}
        self.names = self.names_of(self._project.id)
        self.clients = self.clients_of(self._project.id, self._cwd)
        # Trust is in a checkout, as any repository can claim a remote. It lapses if another project moves in.
        trust = checkouts.trust_in(self._memory, self._project)
        self.trusted = bool(trust and trust.trusted and trust.project in self.names)
        self.scopes = self.scopes_of(self._project.id, self._cwd)
        if self.trusted:
            self.scopes.append(TEAM + self._project.worktree)

    @property
    def can_hide_sessions(self) -> bool:
        return not self._unrestricted and bool(self._settings.exclude or self._settings.clients)

    def names_of(self, project: str) -> list[str]:
        """A project's id and every alias of it."""
        names = [project]
        for name in names:  # the list grows while it is read
            for pair in self._aliases:
                if name in pair:
                    names += [other for other in dict.fromkeys(pair) if other not in names]
        return names

    def clients_of(self, project: str, folder: str = "") -> list[str]:
        """Worked out from today's settings, so an assignment also covers what was captured before it."""
        if not self._settings.clients:
            return []
        if (project, folder) not in self._clients_by_place:
            names = self.names_of(project)
            folders = {folder, *(seen for name in names for seen in checkouts.folders_of(self._memory, name))}
            self._clients_by_place[project, folder] = [
                client
                for client, patterns in self._settings.clients.items()
                if any(covers(patterns, name, seen) for name in names for seen in folders)
            ]
        return self._clients_by_place[project, folder]

    def scopes_of(self, project: str, folder: str = "") -> list[str]:
        """The scopes whose notes apply in a project."""
        own = [PROJECT + name for name in self.names_of(project)]
        clients = [CLIENT + name for name in self.clients_of(project, folder)]
        return [GLOBAL, *own, *clients]

    def owners(self, scope: str) -> list[str]:
        """The clients that own this scope."""
        if scope.startswith(CLIENT):
            return [scope.removeprefix(CLIENT)]
        if scope.startswith(PROJECT):
            return self.clients_of(scope.removeprefix(PROJECT))
        return []

    def _admits(self, clients: list[str]) -> bool:
        return self._unrestricted or all(client in self.clients for client in clients)

    def excludes(self, project: str, folder: str) -> bool:
        patterns = self._settings.exclude
        return bool(patterns) and any(covers(patterns, name, folder) for name in self.names_of(project))

    def sees_place(self, project: str, folder: str) -> bool:
        """Whether what happened in that project and folder may be shown here."""
        if self._unrestricted:
            return True
        return not self.excludes(project, folder) and self._admits(self.clients_of(project, folder))

    def sees_scope(self, scope: str) -> bool:
        """Whether notes of this scope may be named here at all."""
        if scope in self.scopes:
            return True
        return not scope.startswith(TEAM) and self._admits(self.owners(scope))

    def can_recall(self, scope: str, note_class: NoteClass) -> bool:
        """Another project's decisions and facts are found by search. Its corrections and preferences stay there."""
        if scope in self.scopes:
            return True
        return note_class not in PRIVATE_CLASSES and self.sees_scope(scope)
