"""`client`: which projects belong to which client."""

import os
from collections.abc import Sequence

from memkit.errors import MemkitError
from memkit.folder import files, remotes
from memkit.folder.files import display_path
from memkit.store import config, identities
from memkit.store.memory import Memory

_THIS_PROJECT = "."


def checked_name(written: str) -> str:
    name = "-".join(written.lower().split())
    if files.safe_name(name) != name:
        raise MemkitError("A client's name takes letters, digits, hyphens and underscores.")
    return name


def _place(memory: Memory, written: str) -> str:
    """A folder or a remote as the settings hold it. In a repository, `.` stands for its project."""
    path = files.absolute(written)
    if not os.path.isdir(path) and not written.startswith(("/", "~", ".")):
        return remotes.plain_id(written)
    project = identities.identify(memory, path)
    if project.git_dir and written == _THIS_PROJECT:
        return display_path(project.id)
    return display_path(os.path.realpath(path))


def _places(memory: Memory, written: Sequence[str]) -> list[str]:
    return [_place(memory, one) for one in written or [_THIS_PROJECT]]


def assignments(memory: Memory) -> dict[str, list[str]]:
    """Each client's places."""
    return {name: list(places) for name, places in config.load(memory).clients.items()}


def _save(memory: Memory, name: str, places: list[str]) -> None:
    clients = assignments(memory)
    clients[name] = list(dict.fromkeys(places))
    config.save(memory, "clients", {client: assigned for client, assigned in clients.items() if assigned})


def assign(memory: Memory, name: str, written: Sequence[str]) -> None:
    """Give a client these places, or with none, this project."""
    assigned = assignments(memory).get(name, [])
    _save(memory, name, [*assigned, *_places(memory, written)])


def unassign(memory: Memory, name: str, written: Sequence[str]) -> None:
    """Take these places from a client, or with none, this project."""
    assigned = assignments(memory).get(name, [])
    unwanted = set(_places(memory, written))
    if not unwanted.issubset(assigned):
        raise MemkitError(f"That is not assigned to {name}. `memkit client` lists what is.")
    _save(memory, name, [place for place in assigned if place not in unwanted])
