"""The append-only record of changes, reviews and firings: a JSON Lines file per day, mirrored in the cache."""

import os
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import clock, jsontext
from memkit.text.jsontext import JsonObject

EventKind = Literal[
    "alias",
    "batch taken",
    "change",
    "checkout",
    "dream begun",
    "dream ended",
    "dream mentioned",
    "dream offered",
    "dream reported",
    "drift",
    "excluded",
    "fired",
    "forgotten",
    "former id",
    "guard broken",
    "imported",
    "injected",
    "installed",
    "learning offered",
    "recalled",
    "rejected",
    "reviewed",
    "shared",
    "synced",
    "team guard",
    "trust",
    "uninstalled",
    "unreviewed",
    "upkeep",
    "worktree",
]


class Event(NamedTuple):
    time: str
    key: str
    details: JsonObject  # each kind's own module in `store/` makes a record of these


def append_unlocked(memory: Memory, kind: EventKind, keys: Sequence[str], **details: object) -> None:
    """Append an event about these keys. The cache learns of it at the next `refresh`."""
    memory.require_writable()
    event = {"time": clock.stamp(), "kind": kind, "keys": keys, **details}
    files.append_line(day_path(memory, clock.today()), jsontext.dumps(event))


def append_quietly(memory: Memory, kind: EventKind, keys: Sequence[str], **details: object) -> None:
    """For a hook's statistics: a folder that cannot be written must not keep its answer from the agent."""
    if not keys or memory.unwritable:
        return
    try:
        append_unlocked(memory, kind, keys, **details)
    except OSError:
        return


def record(memory: Memory, kind: EventKind, keys: Sequence[str], **details: object) -> None:
    with memory.folder_lock():
        append_unlocked(memory, kind, keys, **details)
        refresh(memory)


def day_path(memory: Memory, date: str) -> str:
    return memory.path("journal", f"{date}.jsonl")


def days(memory: Memory) -> list[str]:
    return sorted(entry.path for entry in files.entries(memory.path("journal")) if entry.name.endswith(".jsonl"))


def parse(data: bytes) -> Iterator[JsonObject]:
    """The events in some lines of the journal. A line torn by a crash is passed over."""
    for line in data.decode("utf-8", "replace").split("\n"):
        try:
            event = jsontext.loads(line)
        except ValueError:
            continue
        if isinstance(event, dict) and isinstance(event.get("keys"), list) and "kind" in event and "time" in event:
            yield event


def _sizes(memory: Memory) -> dict[str, int]:
    return {os.path.basename(path): os.path.getsize(path) for path in days(memory)}


def _mirror(memory: Memory, event: JsonObject) -> None:
    keys = [str(key) for key in event["keys"]]
    details = jsontext.dumps({name: value for name, value in event.items() if name not in ("keys", "files")})
    rows = [(event["kind"], event["time"], key, details) for key in keys]
    memory.db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
    if event["kind"] in ("checkout", "worktree"):
        places = [(event["project"], folder) for folder in keys]
        memory.db.executemany("INSERT OR IGNORE INTO places (project, folder) VALUES (?, ?)", places)
    if event["kind"] == "unreviewed":
        memory.db.executemany("DELETE FROM events WHERE kind = 'reviewed' AND key = ?", [(key,) for key in keys])


def _mirror_day(memory: Memory, name: str, offset: int) -> int:
    """Returns the offset after the last complete line."""
    with open(memory.path("journal", name), "rb") as file:
        file.seek(offset)
        data = file.read()
    complete = data[: data.rfind(b"\n") + 1]
    for event in parse(complete):
        _mirror(memory, event)
    return offset + len(complete)


def refresh(memory: Memory) -> None:
    """Mirror the lines that the cache lacks."""
    offsets: dict[str, int] = memory.mark("journal") or {}
    if all(size == offsets.get(name, 0) for name, size in _sizes(memory).items()):
        return
    with memory.cache_lock():
        offsets = memory.mark("journal") or {}
        sizes = _sizes(memory)
        if any(size < offsets.get(name, 0) for name, size in sizes.items()):  # a day has been rewritten
            memory.db.execute("DELETE FROM events")
            offsets = {}
        for name, size in sizes.items():
            if size != offsets.get(name, 0):
                offsets[name] = _mirror_day(memory, name, offsets.get(name, 0))
        memory.set_mark("journal", offsets)


def events(memory: Memory, kind: EventKind, key: str | None = None, since: str = "") -> list[Event]:
    """Events from the cache, oldest first, one for each key."""
    query = "SELECT time, key, data FROM events WHERE kind = :kind AND time >= :since"
    if key is not None:
        query += " AND key = :key"
    rows = memory.db.execute(f"{query} ORDER BY rowid", {"kind": kind, "since": since, "key": key})
    return [Event(time, key, jsontext.loads(data)) for time, key, data in rows]


def last(memory: Memory, kind: EventKind, key: str | None = None) -> Event | None:
    found = events(memory, kind, key)
    return found[-1] if found else None


def has(memory: Memory, kind: EventKind, key: str) -> bool:
    return bool(memory.db.execute("SELECT 1 FROM events WHERE kind = ? AND key = ?", (kind, key)).fetchone())


def keys(memory: Memory, kind: EventKind) -> set[str]:
    return {key for (key,) in memory.db.execute("SELECT key FROM events WHERE kind = ?", (kind,))}
