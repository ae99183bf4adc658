"""The rules of what applies in a folder, and of what is hidden from it: scopes, clients and exclusions."""

from typing import TYPE_CHECKING

from memkit.access.names import Names
from memkit.folder.kinds import CLIENT, GLOBAL, PRIVATE_CLASSES, PROJECT, TEAM, NoteClass
from memkit.folder.projects import Project
from memkit.folder.settings import Settings
from memkit.store import checkouts
from memkit.store.memory import Memory

if TYPE_CHECKING:
    from memkit.access.judging import Judge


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
        project = self._project
        self._names = Names(self._memory, self._settings, project)
        self._judge: Judge | None = None
        self._clients_by_place: dict[tuple[str, str], list[str]] = {}
        self.names = self.names_of(project.id)
        self.clients = self.clients_of_checkout(project, self._cwd)
        # Trust is in a checkout, as any repository can claim a remote. It lapses if another project moves in.
        trust = checkouts.trust_in(self._memory, project)
        self.trusted = bool(trust and trust.trusted and trust.project in self.names)
        # In a submodule, the notes of the repositories around it apply too.
        names = [name for id in (project.id, *project.parents) for name in self.names_of(id)]
        self.scopes = [GLOBAL, *(PROJECT + name for name in names), *(CLIENT + name for name in self.clients)]
        if self.trusted:
            self.scopes.append(TEAM + project.worktree)

    @property
    def judge(self) -> "Judge":
        """Loaded on first use, since it is needed only when the settings have clients or exclusions."""
        if self._judge is None:
            from memkit.access.judging import Judge

            self._judge = Judge(self._memory, self._settings, self._names)
        return self._judge

    def hidden_sessions(self) -> set[int]:
        """The rows of the sessions that began in, or ever moved to, a place that is hidden from here."""
        if self._unrestricted or not (self._settings.exclude or self._settings.clients):
            return set()
        return self.judge.hidden_sessions(self.clients)

    def names_of(self, project: str) -> list[str]:
        return self._names.of(project)

    def clients_of(self, project: str, folder: str = "", checkout: Project | None = None) -> list[str]:
        """Worked out from today's settings, so an assignment also covers what was captured before it."""
        if not self._settings.clients:
            return []
        if (project, folder) not in self._clients_by_place:
            self.judge.refresh()
            found = self.judge.clients_of(project).union(self.judge.verdict(project, folder, checkout).clients)
            self._clients_by_place[project, folder] = [client for client in self._settings.clients if client in found]
        return self._clients_by_place[project, folder]

    def clients_of_checkout(self, checkout: Project, folder: str) -> list[str]:
        """A submodule belongs to the clients of the repositories around it too."""
        ids = (checkout.id, *checkout.parents)
        return list(dict.fromkeys(client for id in ids for client in self.clients_of(id, folder, checkout)))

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

    def excludes(self, project: str, folder: str, checkout: Project | None = None) -> bool:
        return bool(self._settings.exclude) and self.judge.excludes(project, folder, checkout)

    def excludes_checkout(self, checkout: Project, folder: str) -> bool:
        return any(self.excludes(id, folder, checkout) for id in (checkout.id, *checkout.parents))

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
