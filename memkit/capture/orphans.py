"""Projects that are known only by a folder which has gone. No brief will ever show their notes."""

import os

from memkit.access.view import View
from memkit.store import checkouts, places


def is_orphan(view: View, project: str) -> bool:
    return all(os.path.isabs(name) and not os.path.exists(name) for name in view.walls.names_of(project))


def join(view: View) -> None:
    """Join each orphan to the project that its path points to. It is tried again when a new checkout is recorded."""
    memory = view.memory
    checkout_count = checkouts.count(memory)
    if memory.mark("orphans joined") == checkout_count:
        return
    from memkit.capture.lost_folders import ProjectFinder

    finder = ProjectFinder(view)
    for orphan in places.project_ids(memory):
        if not is_orphan(view, orphan):
            continue
        project = finder.by_path(orphan, places.branch_of(memory, orphan))
        if project and project.id != orphan and not view.walls.excludes_checkout(project, orphan):
            checkouts.record_alias(memory, orphan, project.id)
    memory.set_mark("orphans joined", checkout_count)
    view.walls.reload()
