"""All that one import writes. It is one change in the journal, so one `undo` takes it back."""

import os

from memkit.access.notes import OWN
from memkit.access.view import View
from memkit.capture import mirror
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.kinds import PROJECT
from memkit.folder.note import Note
from memkit.knowledge import notefile, topicfile, topics
from memkit.knowledge.change import Change, new_change_id, slug
from memkit.store import changes, imports, journal
from memkit.store.changes import ChangeRecord
from memkit.store.session_index import Header
from memkit.text import words
from memkit.text.digests import note_tombstone
from memkit.transcripts.items import Item


def _substance(note: Note) -> tuple[str, ...]:
    """What two notes share if one is a copy of the other."""
    return note.scope, words.normal(note.title), note.body.strip(), *note.paths


class Batch:
    """Make and use it under the lock. Nothing is written before `commit`."""

    def __init__(self, view: View) -> None:
        self.new: dict[str, Note] = {}  # by id. They may still be changed.
        self.present = {note.id: note for note in view.notes.find(OWN)}
        self._memory = view.memory
        self._change = Change(view.memory)
        self._by_substance = {_substance(note): note for note in view.notes.find()}
        self._still_imported = imports.in_force_by_key(view.memory)
        self._keys: list[str] = []
        self._passages: dict[Header, list[Item]] = {}
        self._topic_lines: dict[str, str] = {}
        self._judged: list[str] = []

    def copy_of(self, note: Note) -> Note | None:
        return self._by_substance.get(_substance(note))

    def was_forgotten(self, note: Note) -> bool:
        return journal.has(self._memory, "forgotten", note_tombstone(note.id or slug(note.title)))

    def came_before(self, key: str, note: Note) -> bool:
        """What an undone import brought may come again, unless the person had it forgotten."""
        return key in self._still_imported and (self._still_imported[key] or self.was_forgotten(note))

    def add(self, note: Note, key: str = "") -> Note:
        """`key` is for the journal to remember the import by."""
        note = self._change.create(note, note.id)
        self.new[note.id] = note
        self._by_substance[_substance(note)] = note
        if key:
            self._keys.append(key)
        return note

    def edit(self, old: Note, new: Note) -> None:
        self._change.edit(old, new)

    def add_topic_lines(self, lines: dict[str, str]) -> None:
        self._topic_lines.update(lines)

    def queue(self, header: Header, items: list[Item]) -> int:
        """Returns how many of them are new."""
        queued = {item.ref for earlier in self._passages.values() for item in earlier}
        unseen = [item for item in mirror.unseen(self._memory, items) if item.ref not in queued]
        if unseen:
            self._passages[header] = unseen
            self._change.show_only_in([PROJECT + header.project])
        return len(unseen)

    def take_off_queue(self, items: list[Item]) -> None:
        unseen = mirror.unseen(self._memory, items)
        self._judged += [item.ref for item in items if item not in unseen]

    def _put_topic_lines(self) -> None:
        """A line that the person has already stays as it is."""
        known = topics.load(self._memory).by_key
        missing = {key: when for key, when in self._topic_lines.items() if key not in known}
        if missing:
            path = topics.path(self._memory)
            text = files.decode(files.read(path) or b"", display_path(path))
            self._change.put(path, topicfile.edited(text, display_path(path), missing).encode())

    def _record_queueing(self, root: str, reason: str) -> str:
        """No note changes, but the import must still stand in the log."""
        scopes = sorted({PROJECT + header.project for header in self._passages})
        named = [os.path.basename(root)]
        record = ChangeRecord(new_change_id(), "person", imports.ACTION, reason, named, scopes=scopes)
        changes.record(self._memory, record, [])
        return record.id

    def commit(self, root: str) -> str:
        """Returns the change's id, or nothing if the import brought nothing."""
        for note in self.new.values():
            self._change.put(note.path, notefile.render(note.frontmatter(), note.body).encode())
        self._put_topic_lines()
        reason = f"from {display_path(root)}"
        change_id = self._change.commit("person", imports.ACTION, reason)
        if self._passages and not change_id:
            change_id = self._record_queueing(root, reason)
        imports.record_notes(self._memory, change_id, self._keys)
        for header, items in self._passages.items():
            imports.record_passages(self._memory, change_id, header.session, [item.ref for item in items])
            mirror.append(self._memory, header, items)
        if change_id:
            imports.settle_passages(self._memory, change_id, self._judged)
        return change_id
