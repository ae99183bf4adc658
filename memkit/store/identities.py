"""The project of a folder as it is on disk now. git is asked once, and again when one of its settings files changes."""

import os

from memkit.folder import files, projects
from memkit.folder.projects import Checkout, Project
from memkit.store.memory import Memory


def _signature(sources: list[str]) -> str:
    return " ".join(map(files.signature, sources))


def _ids(memory: Memory, checkout: Checkout) -> tuple[str, list[str]]:
    """The repository's id, and its former ids."""
    key = f"identity {checkout.git_dir}"
    id, former_ids, sources, signature = memory.last_compiled(key) or ("", [], [], "")
    if not sources or _signature(sources) != signature:
        from memkit.folder import identity

        id, former_ids, sources = identity.ask(checkout)
        signature = _signature(sources)
        memory.compiled(key, f"{id} {signature}", lambda: (id, former_ids, sources, signature))
    return id, former_ids


def id_of_remote(memory: Memory, url: str) -> str:
    """For a remote that a transcript names. Its checkout may have gone."""
    from memkit.folder import identity, remotes

    return memory.once(f"remote {url}", lambda: remotes.project_id(identity.without_ssh_alias(url)))


def _superproject(checkout: Checkout) -> Checkout | None:
    """git keeps a submodule's directory inside that of the repository which holds it."""
    if "modules" not in checkout.git_dir.split(os.sep):
        return None
    outer = projects.find_checkout(os.path.dirname(checkout.top))
    return outer if outer and files.inside(checkout.git_dir, outer.common_dir) else None


def identify(memory: Memory, folder: str) -> Project:
    checkout = projects.find_checkout(folder)
    if not checkout:
        return projects.outside_git(folder)
    id, former_ids = _ids(memory, checkout)
    parents: list[str] = []
    if outer := _superproject(checkout):
        parent = identify(memory, outer.top)
        parents = [parent.id, *parent.parents]
    return Project(id, checkout.top, checkout.main, checkout.git_dir, former_ids, parents)
