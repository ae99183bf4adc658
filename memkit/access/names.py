"""The ids under which one project is known."""

from collections import defaultdict

from memkit.folder.projects import Project
from memkit.folder.settings import Settings
from memkit.store import checkouts
from memkit.store.memory import Memory


def _aliases_by_hand(settings: Settings) -> list[tuple[str, str]]:
    if not settings.aliases:
        return []
    from memkit.folder import remotes  # every hook comes here, and few people set an alias

    return [(remotes.plain_id(old), remotes.plain_id(new)) for old, new in settings.aliases.items()]


class Names:
    def __init__(self, memory: Memory, settings: Settings, here: Project) -> None:
        aliases = [*checkouts.aliases(memory), *_aliases_by_hand(settings)]
        former = checkouts.former_ids(memory)
        self.signature = [len(aliases), len(former), dict(settings.aliases)]  # changes when any project's names do
        self._same: dict[str, list[str]] = defaultdict(list)
        self._former: dict[str, list[str]] = defaultdict(list)
        self._later: dict[str, list[str]] = defaultdict(list)
        for first, second in aliases:
            self._same[first].append(second)
            self._same[second].append(first)
        for old, project in [*former, *((old, here.id) for old in here.former_ids)]:
            self._former[project].append(old)
            self._later[old].append(project)

    def _linked(self, project: str, *links: dict[str, list[str]]) -> list[str]:
        names = {project: None}
        to_visit = [project]
        while to_visit:
            name = to_visit.pop()
            new = [other for link in links for other in link.get(name, ()) if other not in names]
            names.update(dict.fromkeys(new))
            to_visit += new
        return list(names)

    def of(self, project: str) -> list[str]:
        """A project's id first, then its aliases and former ids."""
        return self._linked(project, self._same, self._former)

    def for_walls(self, project: str) -> list[str]:
        """Its aliases, and each project that it may be a former id of. A wall around any of them holds for it."""
        return self._linked(project, self._same, self._later)

    def with_shared_history(self, project: str) -> list[str]:
        """The ids that the settings may know it by, and under which its older sessions and notes may be stored."""
        return list(dict.fromkeys([*self.for_walls(project), *self.of(project)]))
