"""Which notes are a client's, by this machine's assignments, by another's, or by what the notes themselves say."""

import os
import re
from collections.abc import Iterable

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import merging
from memkit.exchange.marks import ClientMark
from memkit.folder import files, remotes
from memkit.folder.kinds import GLOBAL, PROJECT
from memkit.knowledge import notefile
from memkit.store import checkouts
from memkit.text import yamltext
from memkit.text.digests import digest

_NAME = "a note"
_OPTED_IN = "synced"  # in a mark, instead of a place: some machine has this client in `sync_clients`
_CLIENT_LINE = re.compile(r"""^["']?client["']? *: *["']?([^\n"']*)""", re.IGNORECASE | re.MULTILINE)


def scope_of(content: bytes) -> str:
    return notefile.scope_in(files.decode(content, _NAME))


def _named_clients(content: bytes) -> list[str]:
    """The note's `client` key, even if the rest of it cannot be read."""
    text = files.decode(content, _NAME)
    if "client" not in text.lower():
        return []
    try:
        keys, _ = notefile.read(text, _NAME)
        values = [value for key, value in keys.items() if value and yamltext.key_name(key) == "client"]
        names = [name for value in values for name in yamltext.texts(value)]
    except (MemkitError, ValueError):
        names = _CLIENT_LINE.findall(text)
    return ["-".join(name.lower().split()) for name in names]


def _project_of(content: bytes) -> str:
    scope = scope_of(content)
    if not scope.startswith(PROJECT):
        return ""
    return scope.removeprefix(PROJECT)


def _spelling(place: str) -> str:
    """A folder or a remote as every machine writes it."""
    place = os.path.expanduser(place.removeprefix(PROJECT)).removesuffix("/**").removesuffix("/*")
    if os.path.isabs(place):
        return files.display_path(place).replace("\\", "/").rstrip("/")
    return remotes.plain_id(place)


def _enclosing_places(place: str) -> set[str]:
    """Whatever an assignment may name to cover this place: itself, what it lies under, or one of its parts."""
    found: set[str] = set()
    for spelling in (place, _spelling(place)):
        parts = spelling.split("/")
        found.update("/".join(parts[:length]) for length in range(1, len(parts) + 1))
        found.update(part.lower() for part in parts)
    return found - {""}


def _mark(client: str, place: str) -> ClientMark:
    return ClientMark(digest(client.lower()), digest(_spelling(place)))


def own_marks(view: View, contents: Iterable[bytes]) -> frozenset[ClientMark]:
    """This machine's assignments, and each project that they cover, which another machine may keep elsewhere."""
    found = {_mark(client, place) for client, places in view.settings.clients.items() for place in places}
    if found:
        for project in {*checkouts.known_projects(view.memory), *map(_project_of, contents)} - {""}:
            names = view.walls.names_of(project)
            for client in view.walls.clients_of(project):
                found.update(_mark(client, name) for name in names)
                # A note's scope holds the whole path, also on a machine whose home is elsewhere.
                found.update(ClientMark(digest(client.lower()), digest(name)) for name in names)
    found.update(ClientMark(digest(client.lower()), _OPTED_IN) for client in view.settings.sync_clients)
    return frozenset(found)


def opted_in_anywhere(marks: Iterable[ClientMark]) -> set[str]:
    """The digests of the clients that some machine has in `sync_clients`."""
    return {mark.client for mark in marks if mark.place == _OPTED_IN}


def implied_marks(contents: Iterable[bytes]) -> frozenset[ClientMark]:
    """A note that names its client shows that its project is that client's, with all the project's other notes."""
    return frozenset(
        _mark(client, _project_of(content))
        for content in contents
        for client in _named_clients(content)
        if _project_of(content)
    )


class Withholding:
    """Tells which notes stay on this machine: those of the clients that `sync_clients` does not name."""

    def __init__(self, view: View, marks: Iterable[ClientMark], also_opted_in: Iterable[str] = ()) -> None:
        self._view = view
        self._opted_in = {digest(name.lower()) for name in view.settings.sync_clients}.union(also_opted_in)
        self._places = {mark.place for mark in marks if mark.client not in self._opted_in}
        self._by_project: dict[str, bool] = {}

    def covers_client(self, client: str) -> bool:
        return digest(client.lower()) not in self._opted_in

    def _covers_project(self, project: str) -> bool:
        if not project or not self._places:
            return False
        if project not in self._by_project:
            names = self._view.walls.names_of(project)
            folders = [folder for name in names for folder in checkouts.folders_of(self._view.memory, name)]
            enclosing = {digest(outer) for place in [*names, *folders] for outer in _enclosing_places(place)}
            self._by_project[project] = not enclosing.isdisjoint(self._places)
        return self._by_project[project]

    def covers_origin(self, content: bytes) -> bool:
        """Whether a note is global only because this machine lacks the assignment of the project that it came from."""
        note = merging.parsed("", content) if self._places else None
        if not note or note.scope != GLOBAL or note.confirmed or not note.evidence:
            return False
        session = self._view.sessions.with_id(note.evidence[0].session)
        if not session or self._view.walls.clients_of(session.project, session.cwd):
            return False
        return self._covers_project(session.project)

    def covers_note(self, content: bytes) -> bool:
        clients = [*self._view.walls.owners(scope_of(content)), *_named_clients(content)]
        return any(map(self.covers_client, clients)) or self._covers_project(_project_of(content))
