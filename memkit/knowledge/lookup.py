"""Finding a note by its id, or by its likeness to another."""

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.note import Note
from memkit.knowledge import schemas, topics
from memkit.text import words

SIMILAR_AT = 0.5
_MOST_SIMILAR = 3
_SIMILAR_CANDIDATES = 30
_GENERIC_WEIGHT = 0.4


def _is_in_folder(note: Note, folder: str) -> bool:
    if folder == "team":
        return note.belongs_to_team
    return f"/{folder}/" in note.path.replace("\\", "/")


def _with_folder(note: Note) -> str:
    return "/".join(note.path.replace("\\", "/").split("/")[-2:])


def with_id(view: View, written: str) -> Note | None:
    """`folder/id` tells apart two files of one name, and `team/id` names the repository's."""
    folder, _, id = written.removesuffix(".md").rpartition("/")
    found = view.notes.find(NoteFilter(ids=[id]))
    if folder:
        found = [note for note in found if _is_in_folder(note, folder)]
    found = [note for note in found if not note.belongs_to_team] or found
    if len(found) > 1:
        raise MemkitError(f"Several files are named `{id}`. Say which: {' or '.join(map(_with_folder, found))}.")
    if found:
        return found[0]
    for file in view.notes.unreadable():
        if file.id == id:
            raise MemkitError(file.problem)
    return None


def type_named(view: View, written: str | None) -> str | None:
    """A type to filter by: one that is declared, its plural, or one that some note has."""
    if not written:
        return None
    name = written.lower()
    declared = schemas.load(view.memory)
    if name in declared.types or view.notes.type_is_used(name):
        return name
    singular = name.removesuffix("s")
    declared.of_type(singular)  # refuses a name that is no type
    return singular


def on_topic(view: View, wanted: NoteFilter, written: str) -> NoteFilter:
    """The filter narrowed to a topic, or where no note here is under it, to the notes with that word."""
    name = topics.name_of(written)
    if view.headings.in_topic(name):
        return wanted._replace(topic=name)
    return wanted._replace(term=words.stem(words.normal(written)))


def _mass(terms: set[str]) -> float:
    return sum(_GENERIC_WEIGHT if term in words.GENERIC else 1 for term in terms)


def likeness(first: set[str], second: set[str]) -> float:
    """From 0 to 1: the share of their terms that two titles have in common, everyday words counting for less."""
    shared = first & second
    if not shared:
        return 0
    return 2 * _mass(shared) / (_mass(first) + _mass(second))


def similar(view: View, note: Note) -> list[Note]:
    terms = set(words.terms(note.title))
    scored = []
    for other in view.notes.with_terms(list(terms), _SIMILAR_CANDIDATES):
        score = likeness(terms, set(words.terms(other.title)))
        if score >= SIMILAR_AT and other.path != note.path and other.is_in_use:
            scored.append((score, other))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return [other for _, other in scored[:_MOST_SIMILAR]]


def latest_version(view: View, note: Note) -> Note:
    """The note itself, or the last in the line of those that have superseded it."""
    seen = {note.id}
    while note.status == "superseded" and note.superseded_by not in seen:
        seen.add(note.superseded_by)
        successors = view.notes.find(NoteFilter(ids=[note.superseded_by], own=True))
        if not successors:
            break
        note = successors[0]
    return note


def replacement_warnings(view: View, note: Note) -> list[str]:
    """What to tell someone who has named a superseded note, and may have meant its successor."""
    latest = latest_version(view, note)
    if latest.path == note.path:
        return []
    return [f'`{note.id}` had been replaced by `{latest.id}` ("{latest.title}"), which is {latest.status}.']


def chain(view: View, note: Note) -> list[Note]:
    """The notes that this one replaced, itself, and those that replaced it, oldest first."""
    found: dict[str, Note] = {}
    to_visit = [note]
    while to_visit:
        link = to_visit.pop()
        if link.path not in found:
            found[link.path] = link
            to_visit += view.notes.find(NoteFilter(ids=[*link.supersedes, link.superseded_by], own=True))
    return sorted(
        found.values(), key=lambda link: (link.status != "superseded", link.first_stated, bool(link.supersedes))
    )
