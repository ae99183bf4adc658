"""Putting a note into the repository's `.memkit/`, with nothing private in it."""

import os
from typing import NamedTuple

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import public
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.note import Note
from memkit.folder.projects import Project
from memkit.knowledge import lookup, notefile, schemas, team, team_copies
from memkit.knowledge.change import require_own
from memkit.knowledge.team_copies import Copy


class Shared(NamedTuple):
    path: str
    retired: list[str]  # the copies of the notes that it replaced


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


def _write(view: View, note: Note, path: str, content: bytes) -> None:
    team_copies.record(view, note, path, content)
    files.write(path, content, files.SHARED_MODE)


def _is_link(path: str) -> bool:
    return os.path.realpath(path) != path


def _retire(view: View, note: Note, path: str) -> None:
    """Only the status changes, so nothing that was added to the note since goes out."""
    text = notefile.rewrite(files.read_text(path), display_path(path), {"status": note.status}, None)
    _write(view, note, path, text.encode())


def _retire_earlier_versions(view: View, note: Note, copies: list[Copy]) -> list[str]:
    retired = []
    for copy in team_copies.to_mend(copies):
        if not copy.note or copy.note.id == note.id or _is_link(copy.path):
            continue
        if lookup.latest_version(view, copy.note).id == note.id:
            _retire(view, copy.note, copy.path)
            retired.append(copy.path)
    return retired


def share(view: View, note: Note) -> Shared:
    """Write the note's copy, or bring it up to date. The copies of the notes that it replaced are retired."""
    require_own(note)
    if obstacle := team.why_not_shareable(view, note):
        raise MemkitError(obstacle)
    folder = schemas.load(view.memory).of_type(note.type).folder
    path = os.path.join(team.folder(view), folder, f"{files.safe_name(note.id)}.md")
    content = _public_file(view.project, note)
    copies = team_copies.find(view)
    is_ours = any(copy.path == path and not copy.is_edited for copy in copies)
    if _is_link(path) or not (is_ours or files.read(path) in (None, content)):
        raise MemkitError(
            f"{display_path(path)} is a link, or holds someone else's text. Edit or remove it, then share again."
        )
    if is_ours and note.status != "active":
        _retire(view, note, path)
    else:
        _write(view, note, path, content)
    return Shared(path, _retire_earlier_versions(view, note, copies))
