"""Putting a note into the repository's `.memkit/`, with nothing private in it."""

import os

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import public
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.kinds import PRIVATE_CLASSES
from memkit.folder.note import Note
from memkit.folder.projects import Project
from memkit.knowledge import notefile, schemas, team
from memkit.knowledge.change import require_own
from memkit.store import facts
from memkit.store.memory import Memory


def _public_value(project: Project, note: Note, value: object) -> object:
    if isinstance(value, dict):
        return {key: _public_value(project, note, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_public_value(project, note, item) for item in value]
    return public.field(project, note, str(value))


def _public_file(project: Project, note: Note) -> bytes:
    if note.guard:
        note = note._replace(guard=note.guard.without_proposed_mode())
    stated = note.frontmatter()
    keys = {key: _public_value(project, note, stated[key]) for key in team.SHARED_KEYS if key in stated}
    return notefile.render(keys, public.body(project, note)).encode()


def _check_shareable(view: View, note: Note) -> None:
    require_own(note)
    note_class = schemas.load(view.memory).class_of(note.type)
    if note_class in PRIVATE_CLASSES:
        raise MemkitError(
            f"A {note.type} is private ({note_class} class) and cannot be shared. "
            "Save what the team needs as a decision or a domain note."
        )
    if not team.folder(view):
        raise MemkitError(
            "This folder is not in a git repository that can have shared notes. Run it in the note's project."
        )
    if note.scope not in view.scopes:
        raise MemkitError(f"`{note.id}` belongs to {note.scope}. Share it from there.")


def _may_write(memory: Memory, path: str, content: bytes) -> bool:
    if os.path.realpath(path) != path:
        return False
    present = files.read(path)
    return present is None or present == content or facts.was_shared(memory, path, present)


def share(view: View, note: Note) -> str:
    """Returns the path written."""
    _check_shareable(view, note)
    folder = schemas.load(view.memory).of_type(note.type).folder
    path = os.path.join(team.folder(view), folder, f"{files.safe_name(note.id)}.md")
    content = _public_file(view.project, note)
    if not _may_write(view.memory, path, content):
        raise MemkitError(
            f"{display_path(path)} is a link, or holds someone else's text. Edit or remove it, then share again."
        )
    facts.record_shared(view.memory, path, content)
    files.write(path, content, files.SHARED_MODE)
    return path
