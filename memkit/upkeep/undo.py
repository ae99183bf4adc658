"""Taking the journal's changes back, byte for byte."""

from memkit.access.view import View
from memkit.capture import mirror
from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.knowledge import naming, notefile
from memkit.knowledge.change import Change
from memkit.store import changes, imports, journal, notes
from memkit.store.changes import Author, ChangeRecord, FileChange
from memkit.store.memory import Memory
from memkit.text.digests import digest
from memkit.upkeep import undo_choice

_REASON_CHARS = 200
_ID_DIGITS = 8


def _was_renamed_or_forgotten(memory: Memory, change: ChangeRecord, file: FileChange) -> bool:
    """Whether a new file that is missing was renamed or forgotten, rather than never written."""
    if change.action == undo_choice.SYNC_ACTION:  # if it held a rename, undoing it would bring the old file back
        return True
    if not file.path.endswith(".md"):
        return False
    title = notefile.parse(file.after.text, file.path, "").title
    return bool(notes.find(memory, notes.NoteFilter(title=title)))


def _restore(reverse: Change, change: ChangeRecord, file: FileChange) -> None:
    parts = file.path.split("/")
    if ".." in parts:
        raise MemkitError(f"Change {change.id} names a file outside the memory folder. Nothing was undone.")
    path = reverse.memory.path("knowledge", *parts)
    if not (file.before.exact and file.after.exact):
        raise MemkitError(
            f"{display_path(path)} held a secret, so the journal has no exact copy of it. "
            "Nothing was undone; edit it by hand."
        )
    # The file is still as it was before if a crash cut the change short.
    if reverse.content_of(path) not in (file.before.content, file.after.content):
        raise MemkitError(
            f"{display_path(path)} has changed since {change.id}. Nothing was undone.\n"
            "Undo the later change first, or if that was an edit by hand, edit the file."
        )
    is_missing = file.after.content and reverse.content_of(path) is None
    if is_missing and _was_renamed_or_forgotten(reverse.memory, change, file):
        raise MemkitError(
            f"{display_path(path)} was renamed or removed since {change.id}. Nothing was undone.\n"
            "If it was renamed, give it that name again first."
        )
    reverse.put(path, file.before.content)


def _record_without_effect(memory: Memory, chosen: list[ChangeRecord], author: Author) -> None:
    """No file differs, but the changes must still count as undone."""
    record = ChangeRecord(
        id=digest(chosen[0].id)[:_ID_DIGITS],
        author=author,
        action="undo",
        reason="it changed no note",
        notes=chosen[0].notes,
        undoes=[change.id for change in chosen],
    )
    changes.record(memory, record, [])


def _restore_queue(memory: Memory, change: ChangeRecord) -> None:
    """Take an import's passages off the queue, and put back those that it settled."""
    passages = imports.passages_of(memory, change.id)
    for session, refs in passages.items():
        if header := mirror.stored_header(memory, imports.HOST, session):
            mirror.remove(memory, header, refs)
    marked = imports.settled_by(memory, change.id).union(*passages.values())
    if marked:
        journal.record(memory, "unreviewed", sorted(marked))


def take_back(
    view: View, wanted: str | None, *, last_dream: bool = False, by_person: bool = False
) -> list[ChangeRecord]:
    """Undo the last change, a note's last change, or a change or a dream by its id. All of it, or nothing."""
    memory = view.memory
    with memory.folder_lock():
        journal.absorb_copies(memory)  # the texts of a change are read from its own day
        chosen = undo_choice.choose(view, wanted, last_dream=last_dream, by_person=by_person)
        files_by_change = changes.files_by_change(memory, chosen)
        reverse = Change(memory)
        for change in chosen:
            if change.id not in files_by_change:
                raise MemkitError(
                    f"The journal has lost the texts of change {change.id}. Nothing was undone; edit the note by hand."
                )
            for file in files_by_change[change.id]:
                _restore(reverse, change, file)
        ids = [change.id for change in chosen]
        reason = f"takes back {', '.join(ids)}"
        if wanted == chosen[0].batch:
            reason = f"takes back {wanted}"
        author: Author = "agent"
        if by_person:
            author = "person"
        if not reverse.commit(author, "undo", reason[:_REASON_CHARS], undoes=ids):
            _record_without_effect(memory, chosen, author)
        for change in chosen:
            if change.action == imports.ACTION:
                _restore_queue(memory, change)
    return chosen


def log(view: View, id: str | None) -> list[ChangeRecord]:
    """The changes to one note or in one dream, or with no id, all of them. Newest first."""
    known = view.notes.changes()
    if id is None:
        return known
    if named := [change for change in known if id in (change.id, change.batch, *change.notes)]:
        return named
    try:
        note = naming.to_read(view, id)
    except naming.UnknownNoteError:
        return []
    return [change for change in known if note.id in change.notes]
