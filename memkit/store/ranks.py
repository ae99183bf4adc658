"""The scores of captured items, the steps of captured commands, and the claims on the queue."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.store.memory import Memory
from memkit.store.sessions import parse_details
from memkit.text import clock
from memkit.transcripts.items import Item, ItemKind

_FROM_APP = "kind = 'script' AND json_extract(nullif(details, ''), '$.sender') IS 'app'"


class Rank(NamedTuple):
    normal: str  # a person's words, as quotes are compared with them
    key: str  # shared by the items that say the same
    score: float


class RankedItem(NamedTuple):
    id: int
    ref: str
    kind: ItemKind
    time: str
    text: str
    normal: str
    key: str
    score: float
    session_row: int
    session: str
    project: str
    cwd: str
    from_app: bool  # a script's prompt that may be a person's
    after: str  # what came just before it: interrupt or rejection


class Promising(NamedTuple):
    time: str
    id: int
    key: str
    session_row: int


class Sighting(NamedTuple):
    session_row: int
    time: str


class Command(NamedTuple):
    session_row: int
    project: str
    time: str
    item: int
    text: str
    steps: list[str]


def unranked(memory: Memory, after: int, limit: int) -> dict[int, Item]:
    query = """SELECT id, kind, ref, time, text, details FROM items
        WHERE id > ? AND kind IN ('said', 'script', 'plan', 'fixed', 'document') ORDER BY id LIMIT ?"""
    rows = memory.db.execute(query, (after, limit))
    return {id: Item(kind, ref, time, text, parse_details(details)) for id, kind, ref, time, text, details in rows}


def save_ranks(memory: Memory, by_item: dict[int, Rank]) -> None:
    memory.db.executemany("REPLACE INTO ranks VALUES (?, ?, ?, ?)", [(id, *rank) for id, rank in by_item.items()])


def _ranked(memory: Memory, clauses: str, *values: object) -> list[RankedItem]:
    query = f"""SELECT items.id, ref, kind, time, text, normal, key, score, sessions.id, sessions.session, project, cwd,
        {_FROM_APP}, coalesce(json_extract(nullif(details, ''), '$.after'), '')
        FROM ranks JOIN items ON items.id = item JOIN sessions ON sessions.id = items.session {clauses}"""
    return [RankedItem(*row) for row in memory.db.execute(query, values)]


def newest_first(memory: Memory) -> list[RankedItem]:
    return _ranked(memory, "ORDER BY time DESC, ref")


def messages_with(memory: Memory, normal: str) -> list[RankedItem]:
    """The messages in which these words were typed, unbroken. Newest first."""
    condition = "instr(' ' || normal || ' ', ' ' || ? || ' ')"
    return _ranked(memory, f"WHERE {condition} ORDER BY time DESC, items.id DESC", normal)


def shows_person(memory: Memory, session: str) -> bool:
    """Whether a person is known to have spoken in this session."""
    query = """SELECT 1 FROM sessions CROSS JOIN items ON items.session = sessions.id
        WHERE sessions.session = ? AND kind = 'said' LIMIT 1"""
    return memory.db.execute(query, (session,)).fetchone() is not None


def in_apps_without_person(memory: Memory, latest: int) -> list[Sighting]:
    """Those of the latest sessions that were held in an app, and show no person."""
    query = f"""SELECT id, ended FROM (SELECT id, ended FROM sessions ORDER BY id DESC LIMIT ?) recent
        WHERE NOT EXISTS (SELECT 1 FROM items WHERE session = recent.id AND kind = 'said')
        AND EXISTS (SELECT 1 FROM items WHERE session = recent.id AND {_FROM_APP})"""
    return [Sighting(*row) for row in memory.db.execute(query, (latest,))]


def promising(memory: Memory, least_score: float, claimed_since: str, *, scripts: bool, apps: bool) -> list[Promising]:
    """The items that are neither reviewed nor claimed, oldest first."""
    query = f"""SELECT time, id, key, session FROM ranks JOIN items ON id = item
        WHERE score >= ? AND (kind != 'script' OR ? OR (? AND {_FROM_APP}))
        AND ref NOT IN (SELECT key FROM events WHERE kind = 'reviewed')
        AND ref NOT IN (SELECT ref FROM claims WHERE time > ?) ORDER BY time"""
    return [Promising(*row) for row in memory.db.execute(query, (least_score, scripts, apps, claimed_since))]


def sightings(memory: Memory, ref: str) -> list[Sighting]:
    """Where an item that can be evidence was seen. For a fix, that is wherever the same failure was fixed."""
    query = f"""SELECT session, time FROM items
        WHERE ref = ? AND (kind IN ('said', 'plan', 'fixed', 'document') OR {_FROM_APP})"""
    itself = memory.db.execute(query, (ref,)).fetchall()
    if not itself:
        return []
    query = """SELECT session, time FROM items JOIN ranks ON item = id WHERE kind = 'fixed'
        AND key = (SELECT key FROM ranks JOIN items ON item = id WHERE ref = ?)"""
    times = dict([*memory.db.execute(query, (ref,)), *itself])
    return [Sighting(*pair) for pair in times.items()]


def commands_without_steps(memory: Memory) -> dict[int, str]:
    query = "SELECT id, text FROM items WHERE kind = 'command' AND id > (SELECT coalesce(max(item), 0) FROM steps)"
    return dict(memory.db.execute(query))


def save_steps(memory: Memory, by_item: dict[int, list[str]]) -> None:
    memory.db.executemany("REPLACE INTO steps VALUES (?, ?)", [(id, "\n".join(steps)) for id, steps in by_item.items()])


def recent_commands(memory: Memory, sessions: int) -> list[Command]:
    """The commands that did something in the last sessions, in the order in which they ran."""
    query = """SELECT recent.id, project, time, items.id, text, steps
        FROM (SELECT * FROM sessions ORDER BY ended DESC, path LIMIT ?) recent
        JOIN items ON items.session = recent.id JOIN steps ON item = items.id
        WHERE steps != '' ORDER BY ended, path, items.id"""
    rows = memory.db.execute(query, (sessions,))
    return [Command._make([*columns, steps.split("\n")]) for *columns, steps in rows]


def claimed_by_others(memory: Memory, session: str, since: str) -> set[str]:
    query = "SELECT ref FROM claims WHERE session != ? AND time > ?"
    return {ref for (ref,) in memory.db.execute(query, (session, since))}


def claimed_by(memory: Memory, session: str) -> list[str]:
    return [ref for (ref,) in memory.db.execute("SELECT ref FROM claims WHERE session = ?", (session,))]


def replace_claims(memory: Memory, session: str, refs: Sequence[str]) -> None:
    memory.db.execute("DELETE FROM claims WHERE session = ?", (session,))
    memory.db.executemany("REPLACE INTO claims VALUES (?, ?, ?)", [(ref, session, clock.stamp()) for ref in refs])
