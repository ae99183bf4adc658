"""The pairs of active notes whose titles seem to contradict each other."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.store.cache import LIST
from memkit.store.memory import Memory
from memkit.text import jsontext

_COLUMNS = "row, id, title, scope, path"


class Titled(NamedTuple):
    row: int
    id: str
    title: str
    scope: str
    path: str


class Conflict(NamedTuple):
    """One side of a pair. Each pair is stored from both sides."""

    row: int
    date: str
    other_id: str
    other_title: str
    other_date: str


def not_yet_compared(memory: Memory, limit: int) -> list[Titled]:
    query = f"SELECT {_COLUMNS} FROM notes WHERE compared IS NULL AND status = 'active' LIMIT ?"
    return [Titled(*row) for row in memory.db.execute(query, (limit,))]


def with_term(memory: Memory, term: str, limit: int) -> list[Titled]:
    """The newest active notes that have this term in their title or cues."""
    query = f"""SELECT {_COLUMNS} FROM terms CROSS JOIN notes USING (row)
        WHERE term = ? AND terms.weight = 1 AND status = 'active' ORDER BY row DESC LIMIT ?"""
    return [Titled(*row) for row in memory.db.execute(query, (term, limit))]


def mark_compared(memory: Memory, row: int) -> None:
    memory.db.execute("UPDATE notes SET compared = 1 WHERE row = ?", (row,))


def insert(memory: Memory, first: int, second: int) -> None:
    memory.db.executemany("INSERT OR IGNORE INTO conflicts VALUES (?, ?)", [(first, second), (second, first)])


def drop_among(memory: Memory, rows: Sequence[int]) -> None:
    listed = jsontext.dumps(rows)
    memory.db.execute(f"DELETE FROM conflicts WHERE row IN {LIST} AND other IN {LIST}", (listed, listed))


def within(memory: Memory, scopes: Sequence[str]) -> list[Conflict]:
    """The conflicts in which both notes have one of these scopes."""
    query = f"""SELECT own.row, own.dated, theirs.id, theirs.title, theirs.dated FROM conflicts
        CROSS JOIN notes own ON own.row = conflicts.row CROSS JOIN notes theirs ON theirs.row = conflicts.other
        WHERE own.status = 'active' AND theirs.status = 'active' AND own.scope IN {LIST} AND theirs.scope IN {LIST}"""
    listed = jsontext.dumps(scopes)
    return [Conflict(*row) for row in memory.db.execute(query, (listed, listed))]
