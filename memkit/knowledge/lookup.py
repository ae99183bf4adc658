"""Finding a note by its id, by a few words of its title, or by its likeness to another."""

from __future__ import annotations

from typing import Any

from memkit.access.view import TEAM, View
from memkit.errors import MemkitError
from memkit.knowledge import confidence, index, postings
from memkit.knowledge.note import Note
from memkit.text import jsontext, words
from memkit.text.clip import line

SIMILAR_AT = 0.5


def visible(view: View, condition: str = "1", *values: object) -> list[Note]:
    """The notes that meet an SQL condition and may be seen from here."""
    classes = "" if view.classes is None else f" AND class IN ({', '.join('?' * len(view.classes))})"
    notes = index.notes(view.memory, f"({condition}) AND status != 'copy'{classes}", *values, *(view.classes or []))
    return [note for note in notes if view.sees_scope(note.scope)]


def here(view: View, condition: str) -> list[Note]:
    """The notes that meet an SQL condition and apply in this project."""
    return [note for note in visible(view, condition) if note.scope in view.scopes]


def holding(view: View, terms: list[str], limit: int = 200) -> list[Note]:
    rows = jsontext.dumps(postings.holding(view.memory, terms, limit))
    return visible(view, "row IN (SELECT value FROM json_each(?))", rows)


def _with_id(view: View, id: str) -> Note | None:
    """`folder/id` tells apart two files of one name, and `team/id` names the repository's."""
    folder, _, name = id.removesuffix(".md").rpartition("/")
    found = visible(view, "id = ?", name)
    if folder:
        found = [
            note
            for note in found
            if (note.meta.get("team") if folder == "team" else f"/{folder}/" in note.path.replace("\\", "/"))
        ]
    found = [note for note in found if not note.scope.startswith(TEAM)] or found
    if len(found) > 1:
        choices = " or ".join("/".join(note.path.replace("\\", "/").split("/")[-2:]) for note in found)
        raise MemkitError(f"Several files are named `{name}`. Say which: {choices}.")
    if found:
        return found[0]
    rows = view.memory.db.execute("SELECT problem, scope FROM notes WHERE id = ? AND status = 'broken'", (name,))
    if broken := [problem for problem, scope in rows if view.sees_scope(scope)]:
        raise MemkitError(broken[0])
    return None


def by_id(view: View, id: str) -> Note:
    if note := _with_id(view, id):
        return note
    raise MemkitError(f"No note has the id `{line(id, 80)}`. Find it with `memkit search`.")


def by_words(view: View, query: str) -> Note:
    """The note with this id, or the one whose title has all these words."""
    if named := _with_id(view, query):
        return named
    terms = set(words.terms(query))
    found = [note for note in holding(view, list(terms)) if terms <= set(words.terms(note.title))]
    for narrow in (
        lambda note: note.status == "active",
        lambda note: words.normal(note.title) == words.normal(query),
        lambda note: note.scope in view.scopes,
    ):
        found = list(filter(narrow, found)) or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise MemkitError(f"No note has the id or the title words `{line(query, 80)}`. Try `memkit search`.")
    choices = "".join(f"\n  {note.id}: {note.title}" for note in found[:8])
    raise MemkitError(f"{len(found)} titles have those words. Give an id:{choices}")


def likeness(first: set[str], second: set[str]) -> float:
    """From 0 to 1: the share of their terms that two titles have in common, everyday words counting for less."""

    def mass(terms: set[str]) -> float:
        return sum(0.4 if term in words.GENERIC else 1 for term in terms)

    return 2 * mass(first & second) / (mass(first) + mass(second)) if first & second else 0


def similar(view: View, note: Note) -> list[Note]:
    terms = set(words.terms(note.title))
    scored = [
        (likeness(terms, set(words.terms(other.title))), other)
        for other in holding(view, list(terms), 30)
        if other.path != note.path and other.status in ("active", "proposed")
    ]
    return [other for score, other in sorted(scored, key=lambda pair: -pair[0]) if score >= SIMILAR_AT][:3]


def chain(view: View, note: Note) -> list[Note]:
    """The notes that this one replaced, itself, and those that replaced it, oldest first."""
    found: dict[str, Note] = {}
    todo = [note]
    while todo:
        if (one := todo.pop()).path not in found:
            found[one.path] = one
            linked = [*one.listed("supersedes"), one.meta.get("superseded_by", "")]
            todo += visible(view, "id IN (SELECT value FROM json_each(?)) AND origin = ''", jsontext.dumps(linked))
    return sorted(
        found.values(),
        key=lambda one: (one.status != "superseded", one.first_stated, bool(one.listed("supersedes"))),
    )


def _evidence(view: View, note: Note) -> list[dict[str, Any]]:
    """A note that may be seen here can still quote a session that may not."""
    loaded = view.memory.loaded
    if "hidden" not in loaded:
        rows = jsontext.dumps(list(view.hidden_sessions()))
        query = "SELECT session FROM sessions WHERE id IN (SELECT value FROM json_each(?))"
        loaded["hidden"] = {session for (session,) in view.memory.db.execute(query, (rows,))}
    return [
        {key: entry[key] for key in ("date", "verified") if key in entry}
        if entry.get("session") in loaded["hidden"]
        else entry
        for entry in note.evidence
    ]


def as_json(view: View, note: Note) -> dict[str, Any]:
    if "missing" not in view.memory.loaded:
        view.memory.loaded["missing"] = index.missing_paths(view.memory)
    missing = view.memory.loaded["missing"].get(note.id, [])
    computed = {"id": note.id, "path": note.path, "body": note.body, "confidence": confidence.explain(note, missing)[0]}
    more: dict[str, Any] = {"evidence": _evidence(view, note), "repeats": note.repeats}
    more |= {"warning": label} if (label := confidence.label(note, missing)) else {}
    more |= {"scope": f"project:{view.project.id}"} if note.scope.startswith(TEAM) else {}
    if view.config["clients"] and note.meta.keys() & {"supersedes", "superseded_by"}:  # an id is made of a title
        seen = {one.id for one in chain(view, note)}
        more |= {"supersedes": [id for id in note.listed("supersedes") if id in seen]}
        more |= {"superseded_by": ""} if note.meta.get("superseded_by", note.id) not in seen else {}
    return {**computed, "cues": [], **note.meta, **computed, **more}
