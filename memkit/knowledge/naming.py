"""The note that a command's argument names: by its id, or by words of its title.

`to_read` takes the likeliest note. `to_change` takes a note only if the words, as written, fit it and no other.
"""

from collections.abc import Callable, Sequence

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.note import Note
from memkit.folder.projects import scope_label
from memkit.knowledge import lookup
from memkit.text import words
from memkit.text.clip import line

_TITLE_CANDIDATES = 200
_MOST_CHOICES = 8
_QUERY_CHARS = 80


class UnknownNoteError(MemkitError):
    """Nothing has that id or those words."""


def _narrowed(notes: list[Note], preferred: Callable[[Note], bool]) -> list[Note]:
    """Those that are preferred, or all if none is."""
    return [note for note in notes if preferred(note)] or notes


def _choices(notes: list[Note]) -> str:
    lines = [f"  {note.id}: {note.title} [{scope_label(note.scope)}, {note.status}]" for note in notes[:_MOST_CHOICES]]
    if len(notes) > _MOST_CHOICES:
        lines.append(f"  and {len(notes) - _MOST_CHOICES:,} more")
    return "\n".join(lines)


def _unknown(written: str, near: list[Note]) -> UnknownNoteError:
    cause = f"No note has the id or the title words `{line(written, _QUERY_CHARS)}`."
    if near:
        return UnknownNoteError(f"{cause} If you mean one of these, give its id:\n{_choices(near)}")
    return UnknownNoteError(f"{cause} Find it with `memkit search`.")


def _only(found: list[Note], written: str) -> Note:
    found = _narrowed(found, lambda note: words.normal(note.title) == words.normal(written))
    if len(found) > 1:
        cause = f"{len(found):,} titles have those words (`{line(written, _QUERY_CHARS)}`)."
        raise MemkitError(f"{cause} Give an id:\n{_choices(found)}")
    return found[0]


def _with_similar_words(view: View, written: str) -> list[Note]:
    """Word endings and small words, such as "never", are not compared."""
    terms = set(words.terms(written))
    candidates = view.notes.with_terms(list(terms), _TITLE_CANDIDATES)
    return [note for note in candidates if terms <= set(words.terms(note.title))]


def _fits_as_written(written: str, title: str) -> bool:
    wanted = words.words(written)
    if not wanted:
        return False
    # A mistyped id, or that of a note which is gone, must not pass for words of another note's title.
    is_like_an_id = len(written.split()) == 1 and any(mark in written for mark in "-/")
    if is_like_an_id and written.casefold() not in title.casefold():
        return False
    if words.STOP_WORDS.issuperset(wanted):  # "that" names nothing
        return wanted == words.words(title)
    if any(map(words.unspaced, written)):
        return all(f" {words.normal(part)} " in f" {words.normal(title)} " for part in written.split())
    return set(wanted) <= set(words.words(title))


def _with_exact_words(view: View, written: str) -> list[Note]:
    return [note for note in view.notes.find() if _fits_as_written(written, note.title)]


def by_handle(notes: Sequence[Note], written: str) -> Note | None:
    """The one note whose id starts with these words, as `memkit topics --unfiled` shortens ids."""
    starting = [note for note in notes if note.id.startswith(f"{written}-")]
    if len(starting) > 1:
        raise MemkitError(f"{len(starting):,} ids start with `{written}`. Give more of it:\n{_choices(starting)}")
    return next(iter(starting), None)


def to_read(view: View, written: str) -> Note:
    if named := lookup.with_id(view, written):
        return named
    if "-" in written:
        starting = [note for note in view.notes.find(NoteFilter(own=True)) if note.id.startswith(f"{written}-")]
        if named := by_handle(_narrowed(starting, lambda note: note.status == "active"), written):
            return named
    found = _with_similar_words(view, written) or _with_exact_words(view, written)
    if not found:
        raise _unknown(written, [])
    found = _narrowed(found, lambda note: note.status == "active")
    found = _narrowed(found, lambda note: words.normal(note.title) == words.normal(written))
    found = _narrowed(found, lambda note: _fits_as_written(written, note.title))
    return _only(_narrowed(found, lambda note: note.scope in view.scopes), written)


def _matches_to_change(view: View, written: str) -> list[Note]:
    found = _with_exact_words(view, written)
    if not found:
        raise _unknown(written, _with_similar_words(view, written))
    return found


def to_change(view: View, written: str) -> Note:
    """A retired note is taken only where no other fits."""
    if named := lookup.with_id(view, written):
        return named
    return _only(_narrowed(_matches_to_change(view, written), lambda note: note.is_in_use), written)


def to_destroy(view: View, written: str) -> Note:
    """Like `to_change`, but a retired note counts too, unless its successor also fits."""
    if named := lookup.with_id(view, written):
        return named
    found = _matches_to_change(view, written)
    successors = {note.id for note in found}
    return _only(_narrowed(found, lambda note: note.superseded_by not in successors), written)


def several_to_change(view: View, arguments: Sequence[str]) -> list[Note]:
    """A note for each id or quoted phrase. Loose words name one note together, and never one each."""
    loose = [one for one in arguments if len(one.split()) == 1 and not lookup.with_id(view, one)]
    if loose and len(arguments) > 1:
        try:
            return [to_change(view, " ".join(arguments))]
        except UnknownNoteError as error:
            raise MemkitError(f"`{line(loose[0], _QUERY_CHARS)}` is no note's id. {error}") from error
    found = [to_change(view, one) for one in arguments]
    return list({note.path: note for note in found}.values())
