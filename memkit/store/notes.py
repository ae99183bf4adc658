"""Reading whole notes from the cache. Nothing is hidden here: commands read through a `View`."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.folder.kinds import NoteClass, Status
from memkit.folder.note import Note, note_from_json
from memkit.store import headings
from memkit.store.headings import TriggerKind
from memkit.store.memory import Memory
from memkit.text import jsontext

_RAREST_TERMS = 60
_COUNT_SMOOTHING = 3  # added to a term's count, so that a term of one note does not outweigh all others


class NoteFilter(NamedTuple):
    """Which notes are wanted. A field that is None does not narrow them."""

    statuses: Sequence[Status] | None = None
    type: str | None = None
    classes: Sequence[NoteClass] | None = None
    ids: Sequence[str] | None = None
    paths: Sequence[str] | None = None
    title: str | None = None
    own: bool | None = None  # True for the memory folder's notes, False for teams'
    tentative: bool | None = None
    trigger: TriggerKind | None = None
    topic: str | None = None
    term: str | None = None  # in the title or a cue
    containing: str | None = None  # in the title or the body, in lower case


EVERY = NoteFilter()
ACTIVE = NoteFilter(statuses=["active"])
OWN = NoteFilter(own=True)

_CONDITIONS = {
    "statuses": "status IN (SELECT value FROM json_each(:statuses))",
    "type": "type = :type",
    "classes": "class IN (SELECT value FROM json_each(:classes))",
    "ids": "id COLLATE NOCASE IN (SELECT value FROM json_each(:ids))",
    "paths": "path IN (SELECT value FROM json_each(:paths))",
    "title": "title = :title",
    "own": "(origin = '') = :own",
    "tentative": "(maturity = 'tentative') = :tentative",
    "trigger": "row IN (SELECT row FROM triggers WHERE kind = :trigger)",
    "topic": "row IN (SELECT row FROM triggers WHERE kind = 'topic' AND key = :topic)",
    "term": "row IN (SELECT row FROM terms WHERE term = :term AND terms.weight = 1)",
    "containing": "instr(lower(title || ' ' || body), :containing)",
}


class Unreadable(NamedTuple):
    id: str
    scope: str
    problem: str


class Listed(NamedTuple):
    type: str
    title: str
    path: str
    scope: str


def find(memory: Memory, wanted: NoteFilter = EVERY) -> list[Note]:
    """The weightiest first. A team's copy of one of the person's own notes is left out."""
    values = {name: value for name, value in wanted._asdict().items() if value is not None}
    conditions = ["status != 'copy'", *(_CONDITIONS[name] for name in values)]
    for name, value in values.items():
        if isinstance(value, (list, tuple)):
            values[name] = jsontext.dumps(value)
    query = f"""SELECT id, path, body, frontmatter FROM notes JOIN contents USING (row)
        WHERE {" AND ".join(conditions)} ORDER BY weight DESC, id"""
    rows = memory.db.execute(query, values)
    return [
        note_from_json(id, path, body, jsontext.loads(frontmatter))
        for id, path, body, frontmatter in rows
        if wanted.ids is None or id in wanted.ids  # the index on ids ignores case
    ]


def at_path(memory: Memory, path: str) -> Note:
    (note,) = find(memory, NoteFilter(paths=[path]))
    return note


def unreadable(memory: Memory) -> list[Unreadable]:
    query = "SELECT id, scope, problem FROM notes WHERE problem IS NOT NULL ORDER BY path"
    return [Unreadable(*row) for row in memory.db.execute(query)]


def listing(memory: Memory) -> list[Listed]:
    query = "SELECT type, title, path, scope FROM notes WHERE status = 'active' AND origin = '' ORDER BY type, id"
    return [Listed(*row) for row in memory.db.execute(query)]


def scopes_by_id(memory: Memory) -> dict[str, str]:
    return dict(memory.db.execute("SELECT id, scope FROM notes WHERE scope IS NOT NULL AND origin = ''"))


def relevance(memory: Memory, worth: dict[str, float], *, only_active: bool, limit: int | None) -> dict[str, float]:
    """By path, the summed worth of the terms that each note holds, for the notes that hold the most."""
    query = """SELECT path, score FROM (
            SELECT row, sum(terms.weight * wanted.value) AS score FROM json_each(?) wanted
            CROSS JOIN terms ON term = wanted.key GROUP BY row
        ) JOIN notes USING (row)
        WHERE status = 'active' OR NOT ? ORDER BY score DESC, weight DESC LIMIT coalesce(?, -1)"""
    return dict(memory.db.execute(query, (jsontext.dumps(worth), only_active, limit)))


def paths_with_terms(memory: Memory, terms: Sequence[str], limit: int) -> list[str]:
    """The notes that hold the most, and the rarest, of these terms."""
    counts = headings.term_counts(memory, terms)
    rarest = sorted(counts, key=lambda term: counts[term])[:_RAREST_TERMS]
    worth = {term: (_COUNT_SMOOTHING + counts[term]) ** -0.5 for term in rarest}
    return list(relevance(memory, worth, only_active=False, limit=limit))


def _exists(memory: Memory, condition: str, *values: object) -> bool:
    return bool(memory.db.execute(f"SELECT 1 FROM notes WHERE {condition}", values).fetchone())


def id_is_taken(memory: Memory, id: str) -> bool:
    return _exists(memory, "id = ? COLLATE NOCASE AND origin = ''", id)


def type_is_used(memory: Memory, type_name: str) -> bool:
    return _exists(memory, "type = ?", type_name)


def any_tentative_with_unverified_quote(memory: Memory) -> bool:
    return _exists(memory, "unverified AND maturity = 'tentative'")


def any_not_compared(memory: Memory) -> bool:
    """Whether some active note has yet to be checked for contradictions."""
    return _exists(memory, "compared IS NULL AND status = 'active'")


def count_readable(memory: Memory) -> int:
    return int(memory.db.execute("SELECT count(*) FROM contents").fetchone()[0])


def count_in_topic(memory: Memory, name: str) -> int:
    query = "SELECT count(*) FROM triggers WHERE kind = 'topic' AND key = ?"
    return int(memory.db.execute(query, (name,)).fetchone()[0])


def count_active(memory: Memory, type_name: str) -> int:
    query = "SELECT count(*) FROM notes WHERE type = ? AND status = 'active'"
    return int(memory.db.execute(query, (type_name,)).fetchone()[0])


def signatures(memory: Memory, origin: str = "") -> dict[str, str]:
    """By path, the signature that each file had when it was indexed. `origin` is a team's scope."""
    return dict(memory.db.execute("SELECT path, signature FROM notes WHERE origin = ?", (origin,)))
