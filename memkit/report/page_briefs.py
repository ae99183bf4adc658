"""The brief of every project that memkit knows, as a session that started there now would get it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import orphans
from memkit.folder.kinds import PROJECT
from memkit.folder.note import Note
from memkit.folder.projects import Project, project_label
from memkit.knowledge import team
from memkit.recall import brief_footer, delivery
from memkit.report import status
from memkit.store import checkouts, identities


class ProjectBrief(NamedTuple):
    project: str
    text: str
    in_brief: int
    on_map: int
    unreachable: int


def _view_of(here: View, id: str) -> View:
    """The view that a session in this project would have, from its checkout if that is on this machine."""
    memory = here.memory
    folders = sorted(checkouts.folders_of(memory, id), key=len)
    for folder in filter(os.path.isdir, [id, *folders]):
        project = identities.identify(memory, folder)
        if os.path.isabs(folder) and id in here.walls.names_of(project.id):
            return View(memory, folder)
    last_known = next(iter(folders), "")
    return View(memory, last_known, project=Project(id, last_known, last_known))


def _other_projects(here: View, ids: set[str]) -> Iterator[View]:
    """A view of each project, once, even if the project is known by several ids."""
    seen = set(here.walls.names)
    for id in sorted(ids):
        if id in seen or orphans.is_orphan(here, id):
            continue
        view = _view_of(here, id)
        if view.project.id not in seen and not view.walls.excludes_checkout(view.project, view.cwd):
            seen.update(view.walls.names)
            yield view


def _brief(view: View) -> ProjectBrief:
    team.refresh(view)
    told = delivery.brief_here(view, brief_footer.without_offers(view))
    return ProjectBrief(project_label(view.project.id), told.text, *status.delivery_of(told))


def gather(here: View, notes: list[Note], session_projects: set[str]) -> list[ProjectBrief]:
    """The brief of this folder comes first."""
    ids = {note.scope.removeprefix(PROJECT) for note in notes if note.scope.startswith(PROJECT)}
    ids |= session_projects | checkouts.known_projects(here.memory)
    others = [_brief(view) for view in _other_projects(here, ids)]
    return [_brief(here), *sorted(others)]
