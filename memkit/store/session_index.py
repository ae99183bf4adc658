"""Writing summaries into the cache, and how far each transcript has been read. Callers hold the lock."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.store import sessions
from memkit.store.cache import LIST
from memkit.store.memory import Memory
from memkit.text import jsontext
from memkit.transcripts.items import Item, ItemKind

SEARCHED: tuple[ItemKind, ...] = ("said", "script", "reply", "plan", "fixed", "command", "edit")
# The first bytes, in UTF-8, of the characters that belong to no unspaced script.
_SPACED_BYTES = bytes(byte for byte in range(256) if byte < 0xE0 or byte == 0xE2)


class Header(NamedTuple):
    """What a summary says of its session."""

    session: str
    host: str
    project: str
    cwd: str


class Mirrored(NamedTuple):
    row: int
    signature: str


class Cursor(NamedTuple):
    source: str
    host: str
    signature: str  # of the transcript, once it has been read to its end
    modified: float
    understood: bool | None  # None while it is too early to say
    progress: str


def searchable(text: str) -> str:
    """Text for FTS5, which cannot tell the words of unspaced scripts apart."""
    if text.isascii() or not text.encode("utf-8", "replace").translate(None, _SPACED_BYTES):
        return text
    from memkit.text import words

    return text.translate({ord(character): f" {character} " for character in set(text) if words.unspaced(character)})


def _passages(memory: Memory, condition: str, value: int) -> list[tuple[int, str]]:
    query = f"SELECT id, kind, text, details FROM items WHERE {condition}"
    passages = []
    for id, kind, text, details in memory.db.execute(query, (value,)):
        if kind in SEARCHED:
            context = sessions.parse_details(details).context
            passages.append((id, searchable(f"{context} {text}" if context else text)))
    return passages


def signatures(memory: Memory) -> dict[str, str]:
    return dict(memory.db.execute("SELECT path, signature FROM sessions"))


def mirrored(memory: Memory, path: str) -> Mirrored | None:
    row = memory.db.execute("SELECT id, signature FROM sessions WHERE path = ?", (path,)).fetchone()
    return Mirrored(*row) if row else None


def header_at(memory: Memory, row: int) -> Header:
    query = "SELECT session, host, project, cwd FROM sessions WHERE id = ?"
    return Header(*memory.db.execute(query, (row,)).fetchone())


def insert_session(memory: Memory, path: str, header: Header) -> int:
    query = "INSERT INTO sessions (path, session, host, project, cwd) VALUES (?, ?, ?, ?, ?)"
    return memory.db.execute(query, (path, *header)).lastrowid or 0


def _stored_details(item: Item) -> str | None:
    return jsontext.dumps(item.details.to_json()) if any(item.details) else None


def insert_items(memory: Memory, row: int, items: list[Item], signature: str) -> None:
    """`signature` is the summary's, now that it holds these items."""
    db = memory.db
    newest_before = sessions.newest_item(memory)
    db.executemany(
        "INSERT OR IGNORE INTO items (ref, session, kind, time, text, details) VALUES (?, ?, ?, ?, ?, ?)",
        [(item.ref, row, item.kind, item.time, item.text, _stored_details(item)) for item in items],
    )
    passages = _passages(memory, "id > ?", newest_before)
    db.executemany("INSERT INTO passages (rowid, text) VALUES (?, ?)", passages)
    times = [item.time for item in items]
    branches = [item.details.branch for item in items if item.kind == "place"]
    db.execute(
        """UPDATE sessions SET signature = :signature, size = size + :size, branch = coalesce(:branch, branch, ''),
        started = min(coalesce(started, :first), :first), ended = max(coalesce(ended, ''), :last) WHERE id = :row""",
        {
            "signature": signature,
            "size": len(passages),
            "branch": branches[-1] if branches else None,
            "first": min(times, default=""),
            "last": max(times, default=""),
            "row": row,
        },
    )


def drop_session(memory: Memory, row: int) -> None:
    db = memory.db
    passages = _passages(memory, "session = ?", row)
    db.executemany("INSERT INTO passages (passages, rowid, text) VALUES ('delete', ?, ?)", passages)
    for table in ("ranks", "steps"):
        db.execute(f"DELETE FROM {table} WHERE item IN (SELECT id FROM items WHERE session = ?)", (row,))
    db.execute("DELETE FROM items WHERE session = ?", (row,))
    db.execute("DELETE FROM sessions WHERE id = ?", (row,))


def kept_or_forgotten(memory: Memory, refs: Sequence[str]) -> set[str]:
    query = f"""SELECT ref FROM items WHERE ref IN {LIST}
        UNION SELECT key FROM events WHERE kind = 'forgotten' AND key IN {LIST}"""
    listed = jsontext.dumps(refs)
    return {ref for (ref,) in memory.db.execute(query, (listed, listed))}


def source_signatures(memory: Memory, sources: Sequence[str]) -> dict[str, str]:
    query = f"SELECT source, signature FROM cursors WHERE source IN {LIST}"
    return dict(memory.db.execute(query, (jsontext.dumps(sources),)))


def progress_in(memory: Memory, source: str) -> str:
    row = memory.db.execute("SELECT progress FROM cursors WHERE source = ?", (source,)).fetchone()
    return row[0] if row else "{}"


def progress_by_source(memory: Memory) -> dict[str, str]:
    return dict(memory.db.execute("SELECT source, progress FROM cursors"))


def unsummarised_folders(memory: Memory) -> list[str]:
    """Where the sessions began that were read and have no summary, as those of an excluded project."""
    query = """SELECT DISTINCT json_extract(progress, '$.first_cwd') FROM cursors
        WHERE NOT json_extract(progress, '$.has_summary')"""
    return [folder for (folder,) in memory.db.execute(query) if folder]


def progress_with_reply(memory: Memory) -> list[str]:
    """The progress in each transcript whose last reply has been read but is not yet in a summary."""
    query = "SELECT progress FROM cursors WHERE json_extract(progress, '$.held_reply') IS NOT NULL"
    return [progress for (progress,) in memory.db.execute(query)]


def replace_progress(memory: Memory, source: str, progress: str) -> None:
    memory.db.execute("UPDATE cursors SET progress = ? WHERE source = ?", (progress, source))


def drop_cursor(memory: Memory, source: str) -> None:
    memory.db.execute("DELETE FROM cursors WHERE source = ?", (source,))


def newest_not_understood(memory: Memory) -> dict[str, str]:
    """By host, the newest transcript, if it could not be understood."""
    query = "SELECT host, source, understood, max(modified) FROM cursors WHERE understood IS NOT NULL GROUP BY host"
    return {host: source for host, source, understood, _ in memory.db.execute(query) if not understood}


def wordless_hosts(memory: Memory, latest: int) -> list[str]:
    """The hosts whose latest conversations, this many of them, all lack a message to the agent."""
    query = """SELECT json_extract(progress, '$.has_messages') FROM cursors
        WHERE host = ? AND understood AND NOT json_extract(progress, '$.ignored') ORDER BY modified DESC LIMIT ?"""
    hosts = [host for (host,) in memory.db.execute("SELECT DISTINCT host FROM cursors")]
    return [host for host in hosts if memory.db.execute(query, (host, latest)).fetchall() == [(0,)] * latest]


def save_cursor(memory: Memory, cursor: Cursor) -> None:
    memory.db.execute("REPLACE INTO cursors VALUES (?, ?, ?, ?, ?, ?)", cursor)


def drop_cursors(memory: Memory) -> None:
    memory.db.execute("DELETE FROM cursors")
