"""Reading captured sessions and their items. Nothing is hidden here: commands read through a `View`."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.store.cache import LIST
from memkit.store.memory import Memory
from memkit.text import clock, jsontext
from memkit.transcripts.items import NO_DETAILS, Details, Item, ItemKind, details_from_json

_CLOCK_SLACK = 10 * clock.MINUTE
_COLUMNS = "id, path, session, host, project, cwd, branch, started, ended, size"


class Session(NamedTuple):
    row: int
    path: str  # of its summary, from `sessions/`
    id: str
    host: str
    project: str
    cwd: str
    branch: str
    started: str
    ended: str
    passages: int  # how many of its items are searched


class Hit(NamedTuple):
    """An item that holds a phrase."""

    item: int
    session_row: int
    kind: ItemKind
    time: str
    score: float


def parse_details(stored: str | None) -> Details:
    return details_from_json(jsontext.loads(stored)) if stored else NO_DETAILS


def _sessions(memory: Memory, clauses: str, *values: object) -> list[Session]:
    return [Session(*row) for row in memory.db.execute(f"SELECT {_COLUMNS} FROM sessions {clauses}", values)]


def newest_first(memory: Memory) -> list[Session]:
    return _sessions(memory, "ORDER BY ended DESC, path")


def latest_of(memory: Memory, projects: Sequence[str], limit: int) -> list[Session]:
    """A session that is dated in the future, by a wrong clock, comes after all others."""
    clauses = f"WHERE project IN {LIST} ORDER BY ended > ?, ended DESC, id DESC LIMIT ?"
    return _sessions(memory, clauses, jsontext.dumps(projects), clock.ahead(_CLOCK_SLACK), limit)


def starting_with(memory: Memory, start: str) -> list[Session]:
    return _sessions(memory, "WHERE substr(session, 1, length(?)) = ?", start, start)


def in_rows(memory: Memory, rows: Sequence[int]) -> list[Session]:
    return _sessions(memory, f"WHERE id IN {LIST}", jsontext.dumps(rows))


def count(memory: Memory, started_after: str = "") -> int:
    query = "SELECT count(*) FROM sessions WHERE started > :after OR :after = ''"
    return int(memory.db.execute(query, {"after": started_after}).fetchone()[0])


def _items(memory: Memory, clauses: str, *values: object) -> list[Item]:
    rows = memory.db.execute(f"SELECT kind, ref, time, text, details FROM items {clauses}", values)
    return [Item(kind, ref, time, text, parse_details(details)) for kind, ref, time, text, details in rows]


def _one_item(memory: Memory, clauses: str, *values: object) -> Item | None:
    found = _items(memory, f"{clauses} LIMIT 1", *values)
    return found[0] if found else None


def items_of(memory: Memory, session: Session) -> list[Item]:
    return _items(memory, "WHERE session = ? ORDER BY id", session.row)


def first_item(memory: Memory, session: Session, kinds: Sequence[ItemKind]) -> Item | None:
    return _one_item(memory, f"WHERE session = ? AND kind IN {LIST} ORDER BY id", session.row, jsontext.dumps(kinds))


def last_item(memory: Memory, session: Session, kind: ItemKind) -> Item | None:
    return _one_item(memory, "WHERE session = ? AND kind = ? ORDER BY id DESC", session.row, kind)


def item_before(memory: Memory, item: int, kinds: Sequence[ItemKind]) -> Item | None:
    """The nearest earlier item of one of these kinds in the same session."""
    clauses = f"WHERE id < ? AND session = (SELECT session FROM items WHERE id = ?) AND kind IN {LIST} ORDER BY id DESC"
    return _one_item(memory, clauses, item, item, jsontext.dumps(kinds))


def item_at(memory: Memory, item: int) -> Item:
    (found,) = _items(memory, "WHERE id = ?", item)
    return found


def newest_item(memory: Memory) -> int:
    return int(memory.db.execute("SELECT coalesce(max(id), 0) FROM items").fetchone()[0])


def hits(memory: Memory, phrase: str) -> list[Hit]:
    """`phrase` is words alone. It is quoted, so nothing in it is FTS5 syntax."""
    query = """SELECT id, session, kind, time, -bm25(passages) FROM passages JOIN items ON id = passages.rowid
        WHERE passages MATCH ?"""
    quoted = '"' + phrase.replace('"', '""') + '"'
    return [Hit(*row) for row in memory.db.execute(query, (quoted,))]
