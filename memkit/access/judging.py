"""What the settings `exclude` and `clients` say of each place."""

import os
from functools import cached_property

from memkit.access.names import Names
from memkit.access.patterns import Pattern
from memkit.errors import BusyError
from memkit.folder import projects
from memkit.folder.projects import Project
from memkit.folder.settings import Settings
from memkit.store import checkouts, former_homes, places
from memkit.store.memory import Memory
from memkit.store.places import Place, Verdict


class Judge:
    def __init__(self, memory: Memory, settings: Settings, names: Names) -> None:
        self._memory = memory
        self._settings = settings
        self._names = names
        self._unsaved: dict[Place, Verdict] = {}  # while another process holds the lock

    @cached_property
    def _former_homes(self) -> list[str]:
        return former_homes.every(self._memory)

    def _pattern(self, written: str) -> Pattern:
        return Pattern(written, self._former_homes)

    @cached_property
    def exclusions(self) -> list[Pattern]:
        return [self._pattern(written) for written in self._settings.exclude]

    @cached_property
    def client_patterns(self) -> dict[str, list[Pattern]]:
        return {client: list(map(self._pattern, written)) for client, written in self._settings.clients.items()}

    def patterns(self) -> list[Pattern]:
        return [*self.exclusions, *(pattern for patterns in self.client_patterns.values() for pattern in patterns)]

    def _spellings(self, folder: str, checkout: Project | None) -> list[str]:
        """The folder as given, without links, and in a linked worktree as the same part of the main checkout."""
        if not folder:
            return []
        real = projects.real_folder(folder)
        checkout = checkout or checkouts.recorded_around(self._memory, real)
        if not checkout or checkout.worktree == checkout.main:
            return list({folder, real})
        return list({folder, real, os.path.normpath(checkout.main + real.removeprefix(checkout.worktree))})

    def excludes(self, project: str, folder: str, checkout: Project | None = None) -> bool:
        """Like `verdict`, without working out the clients, which capture does not need."""
        ids = self._names.with_shared_history(project)
        folders = self._spellings(folder, checkout)
        return any(pattern.covers(ids, folders) for pattern in self.exclusions)

    def verdict(self, project: str, folder: str, checkout: Project | None = None) -> Verdict:
        """`checkout` is the one that the folder is in, where that is not on record."""
        ids = self._names.with_shared_history(project)
        folders = self._spellings(folder, checkout)
        clients = [
            client
            for client, patterns in self.client_patterns.items()
            if any(pattern.covers(ids, folders) for pattern in patterns)
        ]
        return Verdict(any(pattern.covers(ids, folders) for pattern in self.exclusions), clients)

    def refresh(self) -> None:
        """Judge the places that are new, or all of them if the settings have changed."""
        memory = self._memory
        rules = [list(self._settings.exclude), dict(self._settings.clients), self._names.signature, self._former_homes]
        to_judge = places.unjudged(memory) if memory.mark("walls") == rules else places.every(memory)
        verdicts = {place: self.verdict(*place) for place in to_judge if place not in self._unsaved}
        if not verdicts and not self._unsaved:
            return
        self._unsaved |= verdicts
        try:
            with memory.cache_lock():
                places.save_verdicts(memory, self._unsaved)
                memory.set_mark("walls", rules)
        except BusyError:
            return
        self._unsaved = {}

    def clients_of(self, project: str) -> set[str]:
        """The clients of every place where the project has been seen."""
        ids = self._names.for_walls(project)
        unsaved = [verdict for place, verdict in self._unsaved.items() if place.project in ids]
        return places.clients_of(self._memory, ids).union(*(verdict.clients for verdict in unsaved))

    def hidden_sessions(self, admitted: list[str]) -> set[int]:
        """The sessions that were ever in an excluded place, or in a project of a client other than these."""
        self.refresh()
        unsaved = [place.project for place, verdict in self._unsaved.items() if verdict.clients]
        hidden = [
            name
            for project in {*places.projects_with_clients(self._memory), *unsaved}
            if not self.clients_of(project) <= set(admitted)
            for name in self._names.with_shared_history(project)
        ]
        excluded = [place for place, verdict in self._unsaved.items() if verdict.excluded]
        return places.sessions_behind_walls(self._memory, hidden, excluded)
