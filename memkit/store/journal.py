"""The append-only record of changes, reviews and firings: a JSON Lines file per day, mirrored in the cache."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import clock, jsontext


def append_unlocked(memory: Memory, kind: str, keys: list[str], **details: object) -> None:
    """Append an event about these keys without taking the lock. The cache learns of it at the next `refresh`."""
    memory.require_writable()
    event = {"time": clock.stamp(), "kind": kind, "keys": keys, **details}
    files.append_line(memory.path("journal", f"{clock.today()}.jsonl"), jsontext.dumps(event))


def append_quietly(memory: Memory, kind: str, keys: list[str], **details: object) -> None:
    """For a hook's statistics: a folder that cannot be written must not keep its answer from the agent."""
    if keys and not memory.unwritable:
        try:
            append_unlocked(memory, kind, keys, **details)
        except OSError:
            return


def record(memory: Memory, kind: str, keys: list[str], **details: object) -> None:
    with memory.folder_lock():
        append_unlocked(memory, kind, keys, **details)
        refresh(memory)


def days(memory: Memory) -> list[str]:
    return sorted(entry.path for entry in files.entries(memory.path("journal")) if entry.name.endswith(".jsonl"))


def parse(data: bytes) -> Iterator[dict[str, Any]]:
    """The events in some lines of the journal. A line torn by a crash is passed over."""
    for line in data.decode("utf-8", "replace").split("\n"):
        try:
            event = jsontext.loads(line)
        except ValueError:
            continue
        if isinstance(event, dict) and isinstance(event.get("keys"), list) and "kind" in event and "time" in event:
            yield event


def _unread(memory: Memory) -> tuple[dict[str, int], list[str]]:
    offsets: dict[str, int] = memory.get("journal", {})
    return offsets, [path for path in days(memory) if os.path.getsize(path) != offsets.get(os.path.basename(path), 0)]


def refresh(memory: Memory) -> None:
    if not _unread(memory)[1]:
        return
    with memory.cache_lock():
        offsets, paths = _unread(memory)
        if any(os.path.getsize(path) < offsets.get(os.path.basename(path), 0) for path in paths):
            memory.db.execute("DELETE FROM events")
            offsets, paths = {}, days(memory)
        for path in paths:
            day = os.path.basename(path)
            with open(path, "rb") as file:
                file.seek(offsets.get(day, 0))
                data = file.read()
            data = data[: data.rfind(b"\n") + 1]
            offsets[day] = offsets.get(day, 0) + len(data)
            for event in parse(data):
                details = jsontext.dumps({key: value for key, value in event.items() if key not in ("keys", "files")})
                rows = [(event["kind"], event["time"], str(key), details) for key in event["keys"]]
                memory.db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
                if event["kind"] == "unreviewed":
                    memory.db.executemany(
                        "DELETE FROM events WHERE kind = 'reviewed' AND key = ?", [row[2:3] for row in rows]
                    )
        memory.put("journal", offsets)


def events(memory: Memory, kind: str, key: str | None = None, since: str = "") -> list[dict[str, Any]]:
    """Events from the cache, oldest first, one for each key."""
    query = "SELECT key, data FROM events WHERE kind = ? AND time >= ?" + ("" if key is None else " AND key = ?")
    rows = memory.db.execute(query + " ORDER BY rowid", (kind, since) if key is None else (kind, since, key))
    return [{**jsontext.loads(row["data"]), "key": row["key"]} for row in rows]


def keys(memory: Memory, kind: str) -> set[str]:
    return {row[0] for row in memory.db.execute("SELECT key FROM events WHERE kind = ?", (kind,))}
