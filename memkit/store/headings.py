"""Notes as hooks need them: a title and its marks, found by trigger, by term or by time."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memkit.folder.kinds import Maturity, NoteClass, Status, Tier, scope_width
from memkit.store.cache import LIST
from memkit.store.memory import Memory
from memkit.text import jsontext

TriggerKind = Literal[
    "path", "turned down", "proposal", "topic", "exception", "revision", "verdict", "command", "write", "requires"
]

_COLUMNS = "row, id, type, class, title, scope, status, maturity, label, weight, tier, topics"
_READABLE = "status NOT IN ('broken', 'copy')"
_BEST_BY_TERMS = 300  # notes that are looked at, before those that do not apply are dropped


class Heading(NamedTuple):
    row: int
    id: str
    type: str
    note_class: NoteClass
    title: str
    scope: str
    status: Status
    maturity: Maturity
    label: str  # the caveat that goes with the note wherever it is recalled
    weight: float
    tier: Tier
    topics: str  # their names, between spaces


class Phrases(NamedTuple):
    """A note's terms, in the order in which they stand."""

    title: list[str]
    cues: list[list[str]]
    body: list[str]
    central: list[str]  # those of its title and cues that it keeps coming back to


def any_unfiled(memory: Memory, scopes: Sequence[str]) -> bool:
    query = f"SELECT 1 FROM notes WHERE status = 'active' AND scope IN {LIST} AND topics = '' LIMIT 1"
    return memory.db.execute(query, (jsontext.dumps(scopes),)).fetchone() is not None


def active_in(memory: Memory, scopes: Sequence[str]) -> list[Heading]:
    """In the order in which they earn room in the brief."""
    query = f"""SELECT {_COLUMNS} FROM notes WHERE status = 'active' AND scope IN {LIST}
        ORDER BY tier, rank DESC, CASE tier WHEN {Tier.RECENT} THEN changed END DESC, id"""
    return list(map(Heading._make, memory.db.execute(query, (jsontext.dumps(scopes),))))


def excepted_in(memory: Memory, scopes: Sequence[str]) -> set[str]:
    """The ids of the notes that an active note of these scopes makes an exception to, and of their later versions."""
    query = f"""WITH RECURSIVE excepted (id, scope) AS (
            SELECT key, scope FROM triggers CROSS JOIN notes USING (row)
            WHERE kind = 'exception' AND status = 'active' AND scope IN {LIST}
            UNION SELECT notes.id, excepted.scope FROM excepted CROSS JOIN triggers CROSS JOIN notes USING (row)
            WHERE kind = 'revision' AND key = excepted.id)
        SELECT wider.id, wider.scope, excepted.scope FROM excepted
        CROSS JOIN notes wider ON wider.id COLLATE NOCASE = excepted.id WHERE wider.status = 'active'"""
    rows = memory.db.execute(query, (jsontext.dumps(scopes),))
    return {id for id, scope, exception_scope in rows if scope_width(exception_scope) < scope_width(scope)}


def with_ids(memory: Memory, ids: Sequence[str]) -> list[Heading]:
    query = f"SELECT {_COLUMNS} FROM notes WHERE id COLLATE NOCASE IN {LIST} AND {_READABLE}"
    found = [Heading(*row) for row in memory.db.execute(query, (jsontext.dumps(ids),))]
    return [heading for id in ids for heading in found if heading.id == id]


def every_active(memory: Memory) -> list[Heading]:
    return [Heading(*row) for row in memory.db.execute(f"SELECT {_COLUMNS} FROM notes WHERE status = 'active'")]


def changed_since(memory: Memory, time: float) -> list[Heading]:
    query = f"SELECT {_COLUMNS} FROM notes INDEXED BY notes_changed WHERE changed > ? AND {_READABLE}"
    return [Heading(*row) for row in memory.db.execute(query, (time,))]


def superseded_ids(memory: Memory, rows: Sequence[int]) -> list[str]:
    """The ids that these notes name in `supersedes`, unless they are global and so can be no exception."""
    query = f"SELECT DISTINCT key FROM triggers WHERE kind = 'exception' AND row IN {LIST}"
    return [id for (id,) in memory.db.execute(query, (jsontext.dumps(rows),))]


def any_changed_since(memory: Memory, time: float) -> bool:
    return bool(memory.db.execute("SELECT 1 FROM notes WHERE changed > ?", (time,)).fetchone())


def triggered(
    memory: Memory, kind: TriggerKind, keys: Sequence[str], scopes: Sequence[str]
) -> list[tuple[Heading, str]]:
    """The active notes that have a trigger filed under one of these keys, each with the trigger's value."""
    query = f"""SELECT DISTINCT value, {_COLUMNS} FROM triggers CROSS JOIN notes USING (row)
        WHERE kind = ? AND key IN {LIST} AND status = 'active' AND scope IN {LIST} ORDER BY weight DESC, id"""
    rows = memory.db.execute(query, (kind, jsontext.dumps(keys), jsontext.dumps(scopes)))
    return [(Heading(*columns), value) for value, *columns in rows]


def proposed_changes(memory: Memory, scopes: Sequence[str]) -> dict[str, str]:
    """By note id, what the person has since said instead, where that waits for them as a proposal."""
    query = f"""SELECT key, max(value) FROM triggers CROSS JOIN notes USING (row)
        WHERE kind = 'proposal' AND scope IN {LIST} GROUP BY key"""
    return dict(memory.db.execute(query, (jsontext.dumps(scopes),)))


def count_awaiting_verdict(memory: Memory, today: str) -> int:
    """The person's own notes that wait for them. Such a trigger's key is the date after which its note does."""
    query = """SELECT count(*) FROM triggers CROSS JOIN notes USING (row)
        WHERE kind = 'verdict' AND key < ? AND status IN ('active', 'proposed') AND origin = '' """
    return int(memory.db.execute(query, (today,)).fetchone()[0])


def best_by_terms(
    memory: Memory, worth: dict[str, float], scopes: Sequence[str], limit: int
) -> list[tuple[Heading, Phrases]]:
    """The active notes that hold most of these terms: those of these scopes, and others that are not private."""
    query = f"""SELECT phrases, {_COLUMNS} FROM (
        SELECT * FROM (
            SELECT row, sum(terms.weight * wanted.value) AS score FROM json_each(?) wanted
            CROSS JOIN terms ON term = wanted.key GROUP BY row ORDER BY score DESC LIMIT {_BEST_BY_TERMS}
        ) CROSS JOIN notes USING (row)
        WHERE status = 'active' AND (scope IN {LIST} OR class IN ('project', 'reference'))
        ORDER BY score DESC LIMIT ?
    ) CROSS JOIN contents USING (row)"""
    rows = memory.db.execute(query, (jsontext.dumps(worth), jsontext.dumps(scopes), limit))
    return [(Heading(*columns), Phrases(*jsontext.loads(phrases))) for phrases, *columns in rows]


def body(memory: Memory, heading: Heading) -> str:
    row = memory.db.execute("SELECT body FROM contents WHERE row = ?", (heading.row,)).fetchone()
    return row[0] if row else ""


def term_counts(memory: Memory, terms: Sequence[str]) -> dict[str, int]:
    """How many notes hold each of these terms, for those that some note holds."""
    query = f"SELECT term, notes FROM vocabulary WHERE term IN {LIST} AND notes > 0"
    return dict(memory.db.execute(query, (jsontext.dumps(terms),)))


def count(memory: Memory) -> int:
    return int(memory.db.execute("SELECT count(*) FROM notes WHERE status != 'passed over'").fetchone()[0])
