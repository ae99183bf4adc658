"""An exception: a note that supersedes one of a wider scope. It hides that one in its own scope, and nowhere else."""

from memkit.folder.kinds import scope_width
from memkit.folder.note import Note


def is_exception(new: Note, old: Note) -> bool:
    """A revision that narrows a note's scope is no exception: it moves the note."""
    is_revision = new.revises == old.id or (new.title, new.body) == (old.title, old.body)
    return scope_width(new.scope) < scope_width(old.scope) and not is_revision


def effect_on(new: Note, old: Note) -> str:
    if is_exception(new, old):
        return f"It is an exception to {old.id}, which still holds elsewhere."
    return f"It supersedes {old.id}."
