"""Guards while the cache is missing or half built. The few notes that concern a call are read from their files.

They go into a private cache, which needs no lock, and in which the usual code applies scopes, exceptions and trust.
"""

from collections.abc import Sequence

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.note import NOTE_ENDINGS, id_of
from memkit.knowledge import index, indexing, team
from memkit.store import config, journal
from memkit.store.memory import Memory

_KEYS_OF_EXCEPTIONS = ("supersedes", "revises")


def _lower_text(path: str) -> str:
    try:
        return files.read_text(path).lower()
    except (MemkitError, OSError):
        return ""  # a note that cannot be read has no guard


def _mentions(text: str, words: Sequence[str]) -> bool:
    return any(word.lower() in text for word in words)


def _relevant_notes(memory: Memory, words: Sequence[str], team_ids: set[str]) -> list[str]:
    """The paths of those that may have such a guard, may make an exception to one, or may be a team note's original."""
    found = []
    for path in index.on_disk(memory):
        text = _lower_text(path)
        may_guard = "guard" in text and _mentions(text, words)
        if may_guard or _mentions(text, _KEYS_OF_EXCEPTIONS) or id_of(path).lower() in team_ids:
            found.append(path)
    return found


def _team_ids(view: View) -> set[str]:
    if not view.walls.trusted or not team.folder(view):
        return set()
    return {id_of(path).lower() for path in files.signatures(team.folder(view), NOTE_ENDINGS)}


def view_of_guards(view: View, words: Sequence[str]) -> View:
    """A view from the same folder, with every guard whose note has one of these words.

    It has its own cache, so its headings cannot be used with any other view.
    """
    memory = view.memory.with_private_cache()
    memory.once(config.FILE, lambda: view.settings)
    journal.refresh(memory)
    private = View(memory, view.cwd, view.session)
    with memory.cache_lock():
        indexing.update(memory, _relevant_notes(memory, words, _team_ids(private)))
    team.refresh(private)
    return private
