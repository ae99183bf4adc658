"""A repository's own `.memkit/` notes. Nothing there is read until the person trusts that checkout.

Even then a note is held to that project and to the shareable classes, supersedes nothing, and its guard only reminds
until the person confirms that very guard.
"""

from __future__ import annotations

import os
from typing import Any

from memkit.access.view import PRIVATE_CLASSES, TEAM, View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import index, postings, schemas
from memkit.knowledge.note import Note, without_wish
from memkit.store import journal
from memkit.text import jsontext
from memkit.text.digests import digest

MAX_NOTES = 1000
SHARED_KEYS = ("type", "title", "status", "cues", "paths", "created", "review_after", "guard")


def folder(view: View) -> str:
    """Empty where there is none to speak of: outside git, or where it would be the person's own memory."""
    path = os.path.join(view.project.worktree, ".memkit")
    own = os.path.realpath(path) == os.path.realpath(view.memory.root)
    return path if view.project.git_dir and not own and not os.path.islink(path) else ""


def set_trust(view: View, trusted: bool) -> None:
    if not folder(view):
        raise MemkitError("This folder is not in a git repository that can have shared notes. Run it in one.")
    journal.record(view.memory, "trust", [view.project.main], trusted=trusted, project=view.project.id)
    view.resolve()
    refresh(view)


def _guard_key(view: View, id: str, guard: dict[str, Any]) -> str:
    return digest(f"{view.project.main} {id} {jsontext.dumps(sorted(guard.items()))}")


def _held(view: View, note: Note) -> Note:
    if schemas.class_of(view.memory, note.type) in PRIVATE_CLASSES:
        raise MemkitError(
            f"{display_path(note.path)} is ignored: a {note.type} is private, and cannot come from a repository."
        )
    meta = {key: value for key, value in note.meta.items() if key in SHARED_KEYS}
    meta.update(scope=TEAM + view.project.worktree, maturity="established", team=True)
    if note.guard:
        confirmed = journal.events(view.memory, "team guard", _guard_key(view, note.id, note.guard))[-1:]
        wish = (
            {"proposed_mode": note.guard["mode"]}
            if note.guard.get("mode", "remind") != "remind" and not confirmed
            else {}
        )
        meta["guard"] = {**without_wish(note.guard), "mode": confirmed[0]["mode"] if confirmed else "remind", **wish}
    return Note(note.id, note.path, meta, note.body)


def refresh(view: View) -> None:
    root, memory, origin = folder(view), view.memory, TEAM + view.project.worktree
    if not (view.trusted and root):
        return
    listed = sorted(files.signatures(root, index.ENDINGS, 3).items())[:MAX_NOTES]
    real = os.path.realpath(root)
    found = {
        path: mark
        for path, mark in listed
        if os.path.dirname(path) != root and files.inside(os.path.realpath(path), real)
    }
    known = dict(memory.db.execute("SELECT path, signature FROM notes WHERE origin = ?", (origin,)).fetchall())
    with memory.cache_lock():
        for path in [path for path in found.keys() | known.keys() if found.get(path) != known.get(path)]:
            index.drop(memory, path)
            try:
                if path in found:
                    row = index.insert(memory, _held(view, index.read_note(memory, path, root)), found[path], [], 0)
                    postings.assign_topics(memory, [row])
            except (MemkitError, OSError) as error:
                index.mark_broken(memory, path, found[path], error, origin)
        # Whoever shared a note has it already, and is not told it twice.
        memory.db.execute(
            """UPDATE notes AS theirs SET status = CASE WHEN EXISTS (
                SELECT 1 FROM notes own WHERE own.id = theirs.id AND own.title = theirs.title AND own.origin = ''
                AND own.scope IN (SELECT value FROM json_each(?))
            ) THEN 'copy' ELSE 'active' END WHERE origin = ? AND status IN ('active', 'copy')""",
            (jsontext.dumps(view.scopes), origin),
        )


def confirm_guard(view: View, note: Note, mode: str) -> Note:
    """Recorded in the person's journal, never in the repository."""
    memory = view.memory
    with memory.folder_lock():
        if memory.db.execute("SELECT signature FROM notes WHERE path = ?", (note.path,)).fetchone()[
            0
        ] != files.signature(note.path):
            raise MemkitError(f"{display_path(note.path)} changed just now. Look at it again before you confirm it.")
        written = index.read_note(memory, note.path, folder(view))
        journal.record(memory, "team guard", [_guard_key(view, note.id, written.guard)], mode=mode)
        index.drop(memory, note.path)
        refresh(view)
    return index.notes(memory, "path = ?", note.path)[0]


def untrusted(view: View) -> list[str]:
    waiting = not view.trusted and folder(view) and os.path.isdir(folder(view))
    declined = waiting and journal.events(view.memory, "trust", view.project.main)
    return (
        ["This repository has shared notes. They are ignored until the user runs `memkit trust`."]
        if waiting and not declined
        else []
    )
