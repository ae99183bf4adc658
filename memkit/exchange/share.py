"""Putting a note into the repository's `.memkit/`, with nothing private in it."""

from __future__ import annotations

import os
import re
from typing import Any

from memkit.access.view import PRIVATE_CLASSES, View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import notefile, schemas, store, team
from memkit.knowledge.note import Note
from memkit.store import journal
from memkit.text.digests import digest, digest_bytes

_HOMES = r"(?:~|\$HOME|/home/[^/\s]+|/Users/[^/\s]+|[A-Za-z]:\\Users\\[^\\\s]+|{})(?:[/\\][^\s`'\")]*)?(?<![.,;:])"


def public_text(view: View, note: Note, text: str, *, quotes: bool = True) -> str:
    """Without the note's quotes and session ids, and with paths from the project's top or not at all."""
    for entry in note.evidence:
        if quotes and len(entry.get("quote", "").split()) > 2:
            text = re.sub(r"\s+".join(map(re.escape, entry["quote"].split())), "[private]", text, flags=re.IGNORECASE)
        if len(session := entry.get("session", "")) >= 8:
            text = re.sub(f"{re.escape(session)}|{re.escape(session[:8])}", "[private]", text)
    for top in {view.project.worktree, view.project.main}:
        text = text.replace(f"{top}/", "").replace(f"{display_path(top)}/", "")
    return re.sub(r"(?<![\w./~])" + _HOMES.format(re.escape(files.home())) + r"(?<!~)(?![\w~])", "[private path]", text)


def _public(view: View, note: Note, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _public(view, note, item) for key, item in value.items() if key != "proposed_mode"}
    if isinstance(value, list):
        return [_public(view, note, item) for item in value]
    return public_text(view, note, value, quotes=False)


def share(view: View, note: Note) -> str:
    """Returns the path written."""
    memory, root = view.memory, team.folder(view)
    store.require_own(memory, note)
    if (note_class := schemas.class_of(memory, note.type)) in PRIVATE_CLASSES:
        raise MemkitError(
            f"A {note.type} is private ({note_class} class) and cannot be shared. "
            "Save what the team needs as a decision or a domain note."
        )
    if not root:
        raise MemkitError(
            "This folder is not in a git repository that can have shared notes. Run it in the note's project."
        )
    if note.scope not in view.scopes:
        raise MemkitError(f"`{note.id}` belongs to {note.scope}. Share it from there.")
    path = os.path.join(root, schemas.of_type(memory, note.type)["folder"], f"{files.safe_name(note.id)}.md")
    meta = {key: _public(view, note, note.meta[key]) for key in team.SHARED_KEYS if key in note.meta}
    content = notefile.render(meta, public_text(view, note, note.body)).encode()
    present, key = files.read(path), digest(path)
    ours = [event["digest"] for event in journal.events(memory, "shared", key)]
    if os.path.realpath(path) != path or (present not in (None, content) and digest_bytes(present or b"") not in ours):
        raise MemkitError(
            f"{display_path(path)} is a link, or holds someone else's text. Edit or remove it, then share again."
        )
    journal.record(memory, "shared", [key], digest=digest_bytes(content))
    files.write(path, content, 0o644)
    return path
