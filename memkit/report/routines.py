"""The routines that a project repeats, and a skill drafted from one that has been saved."""

import re

from memkit.access.filters import Filters
from memkit.access.view import View
from memkit.capture import routines
from memkit.capture.routines import Routine
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.knowledge import naming, notefile
from memkit.text import words

_LEAST_SESSIONS = 2
_MOST_ROUTINES = 15
_NAME_CHARS = 64
_DESCRIPTION_CHARS = 1024


def about(view: View, subject: str, filters: Filters) -> list[Routine]:
    wanted = set(words.terms(subject))
    found = [one for one in routines.find(view, _LEAST_SESSIONS) if filters.allows_place(view.walls, one.project)]
    if wanted:
        found = [one for one in found if not wanted.isdisjoint(words.terms(" ".join(one.commands)))]
    return found[:_MOST_ROUTINES]


def draft_skill(view: View, name: str, id: str) -> str:
    """Returns the draft's path. A skill steers every session, so it is the person who moves it into place."""
    note = naming.to_read(view, id)
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) or len(name) > _NAME_CHARS or files.reserved(name):
        raise MemkitError(f"A skill's name takes lower-case letters, digits and single hyphens, {_NAME_CHARS} at most.")
    path = view.memory.path("drafts", name, "SKILL.md")
    if files.signature(path):
        raise MemkitError(f"{files.display_path(path)} exists. Edit it, or choose another name.")
    description = f"Use for {', '.join(note.cues) or note.title}."[:_DESCRIPTION_CHARS]
    text = notefile.with_frontmatter({"name": name, "description": description}, f"\n# {note.title}\n\n{note.body}\n")
    view.memory.require_writable()
    files.write(path, text.encode(), files.SHARED_MODE)
    return path
