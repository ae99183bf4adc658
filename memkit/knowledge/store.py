"""Writing notes. Every change goes through here, and so into the journal with its before and after."""

from __future__ import annotations

import base64
import os

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import index, notefile, schemas
from memkit.knowledge.note import Note
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import words
from memkit.text.digests import digest, digest_bytes
from memkit.text.redact import redact

MAX_ID_BYTES = 60


def slug(title: str) -> str:
    name = ""
    for word in words.words(title):
        longer = name + word if not name or (words.unspaced(word[0]) and words.unspaced(name[-1])) else f"{name}-{word}"
        if len(longer.encode()) > MAX_ID_BYTES:
            break
        name = longer
    return name if name and not files.reserved(name) else f"note-{digest(title)[:6]}"


def pack(content: bytes | None) -> object:
    """A file's bytes as the journal holds them. A secret that someone typed into a note is not copied there."""
    if content is None:
        return None
    text = files.decode(content, "a note")
    if redact(text) != text:
        return {"redacted": redact(text), "digest": digest_bytes(content)}
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def require_own(memory: Memory, note: Note) -> None:
    if not files.inside(note.path, memory.path("knowledge")):
        raise MemkitError(
            f"`{note.id}` is the team's, which memkit does not change. Edit {display_path(note.path)} itself."
        )


class Change:
    """Edits to one or more notes that belong together. Make and commit it under the lock."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.contents: dict[str, bytes | None] = {}
        self._ids: set[str] = set()

    def free_id(self, wanted: str) -> str:
        id, number = wanted, 1
        query = "SELECT 1 FROM notes WHERE id = ? COLLATE NOCASE AND origin = ''"
        while id in self._ids or self.memory.db.execute(query, (id,)).fetchone():
            number += 1
            id = f"{wanted}-{number}"
        self._ids.add(id)
        return id

    def create(self, meta: dict[str, object], body: str) -> Note:
        folder = schemas.load(self.memory)["types"].get(meta["type"], {}).get("folder") or files.safe_name(
            str(meta["type"])
        )
        while True:
            id = self.free_id(slug(str(meta["title"])))
            path = self.memory.path("knowledge", folder, f"{id}.md")
            if not os.path.lexists(path):
                break
        self.contents[path] = notefile.render(meta, body).encode()
        return Note(id, path, meta, body)

    def edit(self, note: Note, changes: dict[str, object], body: str | None = None) -> None:
        name = display_path(note.path)
        require_own(self.memory, note)
        pending = self.contents.get(note.path)
        text = files.decode(pending, name) if pending else files.read_text(note.path)
        if body is not None and "title" not in changes:
            changes = {**changes, "title": note.title}  # it may have come from a heading in the old body
        if body is not None or any(note.meta.get(key) != value for key, value in changes.items()):
            self.contents[note.path] = notefile.rewrite(text, name, changes, body).encode()

    def commit(self, author: str, action: str, reason: str = "", **details: object) -> str:
        """Journal first, then write: a crash between the two leaves a record of a change that did no harm.

        Returns the change's id, or nothing if no file would differ.
        """
        memory = self.memory
        before = {path: files.read(path) for path in self.contents}
        contents = {path: content for path, content in self.contents.items() if content != before[path]}
        if not contents:
            return ""
        root = memory.path("knowledge")
        changed = [
            {"path": path[len(root) + 1 :].replace(os.sep, "/"), "before": pack(before[path]), "after": pack(content)}
            for path, content in contents.items()
        ]
        id = os.urandom(4).hex()
        ids = [os.path.splitext(os.path.basename(path))[0] for path in contents]
        texts = [files.decode(content, "a note") for content in (*before.values(), *contents.values()) if content]
        details["scopes"] = sorted({notefile.scope_in(text) for text in texts})  # decides who may see it in the log
        with memory.folder_lock():
            journal.record(
                memory, "change", ids, id=id, author=author, action=action, reason=reason, files=changed, **details
            )
            for path, content in contents.items():
                if content is None:
                    files.remove(path)
                else:
                    files.write(path, content)
            index.update(memory, {path: files.signature(path) for path in contents})
            index.write_listing(memory)
        return id

    def result(self, note: Note) -> Note:
        """The note as it now stands."""
        return index.notes(self.memory, "path = ?", note.path)[0]
