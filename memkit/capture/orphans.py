"""Projects that are known only by a folder which has gone. No brief will ever show their notes."""

import os

from memkit.access.view import View
from memkit.store import checkouts, places


def is_orphan(view: View, project: str) -> bool:
    return all(os.path.isabs(name) and not os.path.exists(name) for name in view.walls.names_of(project))


def join(view: View) -> None:
    """Whenever another checkout has become known, join to it the lost folders that its path accounts for."""
    memory = view.memory
    seen = checkouts.count(memory)
    if memory.mark("orphans joined") == seen:
        return
    from memkit.capture.lost_folders import Detective

    detective = Detective(view)
    for orphan in places.project_ids(memory):
        project = detective.by_path(orphan, places.branch_of(memory, orphan)) if is_orphan(view, orphan) else None
        if project and project.id != orphan and not view.walls.excludes_checkout(project, orphan):
            checkouts.record_alias(memory, orphan, project.id)
    memory.set_mark("orphans joined", seen)
    view.walls.reload()
