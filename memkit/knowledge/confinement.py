"""What is learned in a client's projects stays in them. Only the person can give it a wider scope."""

from collections.abc import Sequence

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.kinds import CLIENT, PROJECT
from memkit.folder.note import Note
from memkit.store.places import Place


def clients_at(view: View, place: Place | None) -> list[str]:
    """The clients of the place where the evidence was found, else of the current one."""
    if not place or not place.project or place.project == view.project.id:
        return view.walls.clients
    return view.walls.clients_of(place.project, place.folder)


def leaves(view: View, scope: str, clients: Sequence[str]) -> bool:
    """Whether a note of this scope would show outside these clients' projects."""
    return bool(clients) and set(clients).isdisjoint(view.walls.owners(scope))


def confined(view: View, scope: str, clients: Sequence[str]) -> str:
    if leaves(view, scope, clients):
        return CLIENT + clients[0]
    return scope


def with_scope(view: View, note: Note, scope: str) -> Note:
    """A project's note names its client, so that a machine without the assignment withholds it from sync too."""
    owners = view.walls.owners(scope)
    if owners and scope.startswith(PROJECT):
        return note._replace(scope=scope, client=owners[0], proposed_scope="")
    if note.client.lower() in view.walls.owners(note.scope):
        return note._replace(scope=scope, client="", proposed_scope="")
    return note._replace(scope=scope, proposed_scope="")


def moved(view: View, note: Note, scope: str) -> Note:
    """The note with this scope. A scope outside the note's client is only proposed."""
    if leaves(view, scope, view.walls.owners(note.scope)):
        return note._replace(proposed_scope=scope)
    if scope == note.scope:
        return note
    return with_scope(view, note, scope)


def check_merge(view: View, kept: Note, merged: Sequence[Note]) -> None:
    for old in merged:
        if leaves(view, kept.scope, view.walls.owners(old.scope)):
            raise MemkitError(
                f"`{old.id}` is a client's, and a merge would carry its words out. If `{kept.id}` says it all: "
                f"memkit update {kept.id} --supersedes {old.id}"
            )
