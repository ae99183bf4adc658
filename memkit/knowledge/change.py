"""Writing notes. Every change goes through here, and so into the journal with its before and after."""

import itertools
import os
from collections.abc import Sequence

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.note import NOTE_ENDINGS, Note, id_of
from memkit.knowledge import exceptions, index, indexing, notefile, schemas
from memkit.store import changes, notes
from memkit.store.changes import Author, ChangeRecord, FileChange, Version
from memkit.store.memory import Memory
from memkit.text import words
from memkit.text.digests import digest

MAX_ID_BYTES = 60
_STAND_IN_DIGITS = 6
_CHANGE_ID_BYTES = 4


def slug(title: str) -> str:
    name = ""
    for word in words.words(title):
        runs_on = not name or (words.unspaced(word[0]) and words.unspaced(name[-1]))
        longer = name + word if runs_on else f"{name}-{word}"
        if len(longer.encode()) > MAX_ID_BYTES:
            break
        name = longer
    if not name or files.reserved(name):
        return f"note-{digest(title)[:_STAND_IN_DIGITS]}"
    return name


def require_own(note: Note) -> None:
    if note.belongs_to_team:
        raise MemkitError(
            f"`{note.id}` is the team's, which memkit does not change. Edit {display_path(note.path)} itself."
        )


def new_change_id() -> str:
    return os.urandom(_CHANGE_ID_BYTES).hex()


def _write(path: str, content: bytes | None) -> None:
    if content is None:
        files.remove(path)
    else:
        files.write(path, content)


def _write_all_or_none(memory: Memory, record: ChangeRecord, changed: dict[str, FileChange]) -> None:
    """If a write fails, restore the files. If that fails too, the change stays in the journal for `undo`."""
    written = []
    try:
        for path, file in changed.items():
            _write(path, file.after.content)
            written.append(path)
    except OSError:
        for path in written:
            _write(path, changed[path].before.content)
        changes.record_failure(memory, record)
        raise


class Change:
    """Edits to one or more notes that belong together. Make and commit it under the lock."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._contents: dict[str, bytes | None] = {}
        self._new_ids: set[str] = set()
        self._scopes: set[str] = set()

    def content_of(self, path: str) -> bytes | None:
        """What a file will hold after this change."""
        return self._contents[path] if path in self._contents else files.read(path)

    def put(self, path: str, content: bytes | None) -> None:
        """Set a file's whole content. None deletes the file."""
        self._contents[path] = content

    def show_only_in(self, scopes: Sequence[str]) -> None:
        """Hide this change in the log from wherever these scopes are hidden, whatever its notes' own scopes."""
        self._scopes.update(scopes)

    def _free_path(self, note: Note, wanted: str) -> str:
        declared = schemas.load(self.memory).types.get(note.type)
        folder = declared.folder if declared else files.safe_name(note.type)
        id = wanted
        for number in itertools.count(2):
            path = self.memory.path("knowledge", folder, f"{id}.md")
            if not (id in self._new_ids or notes.id_is_taken(self.memory, id) or os.path.lexists(path)):
                break
            id = f"{wanted}-{number}"
        self._new_ids.add(id)
        return path

    def create(self, note: Note, wanted_id: str = "") -> Note:
        """Returns the note with the id and the path that it has been given."""
        path = self._free_path(note, wanted_id or slug(note.title))
        self.put(path, notefile.render(note.frontmatter(), note.body).encode())
        return note._replace(id=id_of(path), path=path)

    def edit(self, old: Note, new: Note) -> None:
        """Change what differs between the two, and leave the rest of the file as it is."""
        require_own(old)
        keys = notefile.changed_keys(old, new)
        body = None
        if new.body != old.body:
            body = new.body
            keys["title"] = new.title  # it may have come from a heading in the old body
        if not keys:
            return
        name = display_path(old.path)
        pending = self._contents.get(old.path)
        text = files.decode(pending, name) if pending else files.read_text(old.path)
        if new.title != old.title and not notefile.states_title(text, name):
            body = new.body  # without the heading that gave the old title
        self.put(old.path, notefile.rewrite(text, name, keys, body).encode())

    def supersede(self, replaced: Sequence[Note], successor: Note) -> None:
        """A note that the successor is only an exception to stays active."""
        for old in replaced:
            if not exceptions.is_exception(successor, old):
                self.edit(old, old._replace(status="superseded", superseded_by=successor.id))

    def commit(self, author: Author, action: str, reason: str = "", batch: str = "", undoes: Sequence[str] = ()) -> str:
        """Journal first, then write: a crash between the two leaves a record of a change that did no harm.

        Returns the change's id, or nothing if no file would differ.
        """
        memory = self.memory
        changed = {}
        for path, content in self._contents.items():
            before = files.read(path)
            if content != before:
                changed[path] = FileChange(memory.name_in_knowledge(path), Version(before), Version(content))
        if not changed:
            return ""
        versions = [version for file in changed.values() for version in (file.before, file.after) if version.content]
        scopes = sorted({*self._scopes, *(notefile.scope_in(version.text) for version in versions)})
        note_paths = [path for path in changed if path.lower().endswith(NOTE_ENDINGS)]
        ids = [id_of(path) if path in note_paths else file.path for path, file in changed.items()]
        record = ChangeRecord(new_change_id(), author, action, reason, ids, batch, scopes, undoes)
        with memory.folder_lock():
            changes.record(memory, record, list(changed.values()))
            _write_all_or_none(memory, record, changed)
            indexing.update(memory, note_paths)
            index.write_listing(memory)
        return record.id

    def result(self, note: Note) -> Note:
        """The note as it stands after the commit."""
        return notes.at_path(self.memory, note.path)
