"""An exception: a note that supersedes one of a wider scope. It hides that one in its own scope, and nowhere else."""

from memkit.folder.kinds import scope_width
from memkit.folder.note import Note
from memkit.store import notes
from memkit.store.memory import Memory
from memkit.store.notes import NoteFilter


def is_exception(new: Note, old: Note) -> bool:
    """A revision that narrows a note's scope is no exception: it moves the note."""
    is_revision = new.revises == old.id or (new.title, new.body) == (old.title, old.body)
    return scope_width(new.scope) < scope_width(old.scope) and not is_revision


def hidden_by(memory: Memory, note: Note) -> list[Note]:
    """The wider notes that it hides while it is active: those that it supersedes, in their latest versions."""
    if not note.supersedes:
        return []
    ids = list(note.supersedes)
    revisions = notes.find(memory, NoteFilter(trigger="revision", own=True))
    for id in ids:  # the list grows while it is read
        ids += [one.id for one in revisions if one.revises == id and one.id not in ids]
    active = notes.find(memory, NoteFilter(ids=ids, statuses=["active"], own=True))
    return [old for old in active if old.id != note.id and is_exception(note, old)]


def effect_on(new: Note, old: Note) -> str:
    if is_exception(new, old):
        return f"It is an exception to {old.id}, which still holds elsewhere."
    return f"It supersedes {old.id}."
