"""The summaries on disk, and their mirror in the cache."""

from __future__ import annotations

import os
import sqlite3
from typing import Any

from memkit.access.view import View
from memkit.capture import summary
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import clock, jsontext, words
from memkit.transcripts.items import Item

_NOT_UNSPACED = bytes(byte for byte in range(256) if byte < 0xE0 or byte == 0xE2)  # as the first byte of a character
SEARCHED = ("said", "script", "reply", "plan", "fixed", "command", "edit")


def summary_path(host: str, session: str) -> str:
    """Relative to `sessions/`."""
    return os.path.join(host, f"{files.safe_name(session)}.md")


def searchable(text: str) -> str:
    """Text for FTS5, which cannot tell the words of unspaced scripts apart."""
    if text.isascii() or not text.encode("utf-8", "replace").translate(None, _NOT_UNSPACED):
        return text
    table = {
        ord(character): f" {character} "
        for character in set(text)
        if character > "\u0dff" and words.unspaced(character)
    }
    return text.translate(table) if table else text


def as_json(memory: Memory, row: sqlite3.Row) -> dict[str, Any]:
    described = {name: row[name] for name in ("session", "host", "project", "branch", "started", "ended")}
    return {**described, "path": memory.path("sessions", row["path"])}


def find(view: View, wanted: str) -> sqlite3.Row:
    """The session with this id, or the only one whose id starts so."""
    hidden = view.hidden_sessions()
    query = "SELECT * FROM sessions WHERE substr(session, 1, length(:id)) = :id"
    rows: list[sqlite3.Row] = [row for row in view.memory.db.execute(query, {"id": wanted}) if row["id"] not in hidden]
    rows = [row for row in rows if row["session"] == wanted][:1] or rows
    if len(rows) != 1:
        cause = f"{len(rows)} sessions start with" if rows else "No captured session has the id"
        raise MemkitError(f"{cause} `{wanted[:80]}`. `memkit sessions` lists the ids.")
    return rows[0]


def _passage(text: str, context: str) -> str:
    return searchable(f"{context} {text}" if context else text)


def _insert(memory: Memory, row: int, items: list[Item]) -> None:
    db = memory.db
    last = db.execute("SELECT coalesce(max(id), 0) FROM items").fetchone()[0]
    db.executemany(
        "INSERT OR IGNORE INTO items (ref, session, kind, time, text, extra) VALUES (?, ?, ?, ?, ?, ?)",
        [
            (i.ref, row, i.kind, i.time, i.text, jsontext.dumps(i.details.to_json()) if any(i.details) else None)
            for i in items
        ],
    )
    passages = _passages(memory, "id > ?", last)
    db.executemany("INSERT INTO passages (rowid, text) VALUES (?, ?)", passages)
    times = [item.time for item in items]
    branch = next((item.details.branch for item in reversed(items) if item.kind == "place"), None)
    db.execute(
        """UPDATE sessions SET started = min(coalesce(started, :first), :first), size = size + :size,
        ended = max(coalesce(ended, ''), :last), branch = coalesce(:branch, branch, '') WHERE id = :row""",
        {
            "first": min(times, default=""),
            "last": max(times, default=""),
            "branch": branch,
            "size": len(passages),
            "row": row,
        },
    )


def _passages(memory: Memory, condition: str, value: int) -> list[tuple[int, str]]:
    rows = memory.db.execute(f"SELECT id, kind, text, extra FROM items WHERE {condition}", (value,))
    return [
        (id, _passage(text, jsontext.loads(extra).get("context", "") if extra else ""))
        for id, kind, text, extra in rows
        if kind in SEARCHED
    ]


def _drop(memory: Memory, path: str) -> None:
    db = memory.db
    for (row,) in db.execute("SELECT id FROM sessions WHERE path = ?", (path,)).fetchall():
        passages = _passages(memory, "session = ?", row)
        db.executemany("INSERT INTO passages (passages, rowid, text) VALUES ('delete', ?, ?)", passages)
        for table in ("ranks", "steps"):
            db.execute(f"DELETE FROM {table} WHERE item IN (SELECT id FROM items WHERE session = ?)", (row,))
        db.execute("DELETE FROM items WHERE session = ?", (row,))
        db.execute("DELETE FROM sessions WHERE id = ?", (row,))


def _register(memory: Memory, path: str, values: dict[str, str]) -> int:
    query = "INSERT INTO sessions (path, session, host, project, cwd) VALUES (?, ?, ?, ?, ?)"
    return memory.db.execute(query, (path, *(values[name] for name in summary.FIELDS))).lastrowid or 0


def _mirror(memory: Memory, path: str) -> int | None:
    """Bring one summary's mirror up to date. Returns its row, if it exists."""
    full = memory.path("sessions", path)
    signature = files.signature(full)
    known = memory.db.execute("SELECT id, signature FROM sessions WHERE path = ?", (path,)).fetchone()
    if known and known["signature"] == signature:
        return int(known["id"])
    _drop(memory, path)
    if not signature:
        return None
    values, items = summary.parse(files.read(full) or b"")
    row = _register(memory, path, values)
    _insert(memory, row, items)
    memory.db.execute("UPDATE sessions SET signature = ? WHERE id = ?", (signature, row))
    return row


def refresh(memory: Memory, deadline: clock.Deadline | None = None) -> bool:
    """Mirror the summaries that the cache lacks. Returns False if time ran out first."""
    folder = memory.path("sessions")
    found = {path[len(folder) + 1 :]: signature for path, signature in files.signatures(folder, (".md",)).items()}
    known = dict(memory.db.execute("SELECT path, signature FROM sessions").fetchall())
    for path in sorted(path for path in found.keys() | known.keys() if found.get(path) != known.get(path)):
        if deadline and deadline.passed():
            return False
        with memory.cache_lock():
            _mirror(memory, path)
    if not memory.get("mirrored"):
        memory.put("mirrored", True)
    return True


def unseen(memory: Memory, items: list[Item]) -> list[Item]:
    """The items that no summary has yet, and that were never forgotten."""
    markers = {item.details.twin or item.ref: item.details.of for item in items if item.kind == "delivered"}
    refs = jsontext.dumps([*(item.ref for item in items), *markers])
    query = """SELECT ref FROM items WHERE ref IN (SELECT value FROM json_each(:refs))
        UNION SELECT key FROM events WHERE kind = 'forgotten' AND key IN (SELECT value FROM json_each(:refs))"""
    seen = {row[0] for row in memory.db.execute(query, {"refs": refs})}
    seen.update([said for twin, said in markers.items() if twin in seen])  # already kept from a copy
    fresh = []
    for item in items:
        if item.ref not in seen:
            seen.add(item.ref)
            fresh.append(item)
    return fresh


def merge(memory: Memory, values: dict[str, str], items: list[Item]) -> bool:
    """Add new items to a session's summary, under the lock. Returns whether there were any."""
    path = summary_path(values["host"], values["session"])
    if not items:
        return False
    row = _mirror(memory, path)
    items = unseen(memory, items)
    if not items or (row is None and all(item.kind in ("place", "delivered") for item in items)):
        return False
    full = memory.path("sessions", path)
    before = files.read(full) or summary.header(values).encode("utf-8", "replace")
    files.write(full, before.rstrip(b"\n") + b"\n" + summary.render(items).encode("utf-8", "replace"), durable=False)
    row = row or _register(memory, path, values)
    _insert(memory, row, items)
    memory.db.execute("UPDATE sessions SET signature = ? WHERE id = ?", (files.signature(full), row))
    return True
