"""The append-only record of changes, reviews and firings: a JSON Lines file per day, mirrored in the cache."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import clock, jsontext
from memkit.text.digests import digest
from memkit.text.jsontext import JsonObject

_ENDING = ".jsonl"

EventKind = Literal[
    "alias",
    "allowance used",
    "allowed",
    "batch taken",
    "change",
    "change failed",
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
    "former home",
    "former id",
    "guard broken",
    "guard skipped",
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
    return memory.path("journal", date + _ENDING)


def days(memory: Memory) -> list[str]:
    """Every file of the journal, conflict copies included."""
    return sorted(entry.path for entry in files.entries(memory.path("journal")) if entry.name.endswith(_ENDING))


def _day_name(name: str) -> str:
    """memkit names a day by its date alone, so whatever follows the date marks a conflict copy."""
    date = clock.date_of(name)
    if date.replace("-", "").isdecimal():
        return date + _ENDING
    return name


def copies(memory: Memory) -> dict[str, str]:
    """For each conflict copy's path, the path of its day."""
    names = [os.path.basename(path) for path in days(memory)]
    copied = [name for name in names if _day_name(name) != name]
    return {memory.path("journal", name): memory.path("journal", _day_name(name)) for name in copied}


def parse(data: bytes) -> Iterator[JsonObject]:
    """The events in some lines of the journal. A line torn by a crash is passed over."""
    for line in data.decode("utf-8", "replace").split("\n"):
        try:
            event = jsontext.loads(line)
        except ValueError:
            continue
        if isinstance(event, dict) and isinstance(event.get("keys"), list) and "kind" in event and "time" in event:
            yield event


def _read_day(path: str) -> list[JsonObject]:
    return list(parse(files.read(path) or b""))


def rewrite_day(path: str, events: Iterable[JsonObject]) -> None:
    """Replace a day's file. The caller holds the lock, and calls `mirror_afresh` afterwards."""
    lines = [jsontext.dumps(event) + "\n" for event in events]
    files.write(path, "".join(lines).encode("utf-8", "replace"))


def _events_with(path: str, word: bytes) -> Iterator[JsonObject]:
    """Only the lines that hold the word are parsed."""
    lines = [line for line in (files.read(path) or b"").split(b"\n") if word in line]
    return parse(b"\n".join(lines))


def _merged_day(memory: Memory, day: str) -> list[JsonObject]:
    """The events of a day and of its conflict copies, less what has since been forgotten."""
    from memkit.store import day_merge

    own = _read_day(memory.path("journal", day))
    copied = [path for path, original in copies(memory).items() if os.path.basename(original) == day]
    later = [path for path in days(memory) if _day_name(os.path.basename(path)) > day]
    tombstones = day_merge.tombstones_in(event for path in later for event in _events_with(path, b'"forgotten"'))
    return day_merge.merge(own, [_read_day(path) for path in copied], tombstones)


def changes_with_files(memory: Memory, dates: tuple[str, ...] = ("",)) -> Iterator[JsonObject]:
    """The changes of these dates, or of all, with their files' texts. The cache does not hold those texts."""
    names = [os.path.basename(path) for path in days(memory)]
    with_copies = _days_with_copies(names)
    for day in sorted({_day_name(name) for name in names if name.startswith(dates)}):
        if day in with_copies:
            yield from (event for event in _merged_day(memory, day) if "files" in event)
        else:
            yield from _events_with(memory.path("journal", day), b'"files"')


def absorb_copies(memory: Memory) -> None:
    """Write into each day what only its conflict copies hold. They stay, and can then be deleted without loss."""
    for path in sorted(set(copies(memory).values())):
        with memory.folder_lock():
            merged = _merged_day(memory, os.path.basename(path))
            own = _read_day(path)
            if merged != sorted(own, key=lambda event: str(event["time"])):
                rewrite_day(path, merged)
                mirror_afresh(memory)
    refresh(memory)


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
    if event["kind"] == "change failed":
        query = "DELETE FROM events WHERE kind = 'change' AND json_extract(data, '$.id') = ?"
        memory.db.executemany(query, [(key,) for key in keys])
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


class _Merged(NamedTuple):
    """How much of a day with conflict copies is in the cache."""

    events: int
    digest: str


def _progress(merged: list[JsonObject]) -> _Merged:
    return _Merged(len(merged), digest(jsontext.dumps(merged)))


def _days_with_copies(names: Iterable[str]) -> set[str]:
    return {_day_name(name) for name in names if _day_name(name) != name}


def _mirror_new_events(memory: Memory, sizes: dict[str, int], offsets: dict[str, int]) -> bool:
    """Returns False if the journal has not merely grown since `offsets`, and so must be mirrored afresh."""
    with_copies = _days_with_copies(sizes)
    progress: dict[str, _Merged] = {}
    if offsets:
        progress = {day: _Merged(*done) for day, done in (memory.mark("journal merged") or {}).items()}
        if with_copies != progress.keys() or any(size < offsets.get(name, 0) for name, size in sizes.items()):
            return False
    grown = {_day_name(name) for name, size in sizes.items() if size != offsets.get(name)}
    for day in sorted(grown):
        if day not in with_copies:
            offsets[day] = _mirror_day(memory, day, offsets.get(day, 0))
            continue
        merged = _merged_day(memory, day)
        done = progress.get(day, _progress([]))
        if _progress(merged[: done.events]) != done:
            return False
        for event in merged[done.events :]:
            _mirror(memory, event)
        progress[day] = _progress(merged)
        offsets.update({name: size for name, size in sizes.items() if _day_name(name) == day})
    memory.set_mark("journal", offsets)
    memory.set_mark("journal merged", progress)
    return True


def refresh(memory: Memory) -> None:
    """Mirror the lines that the cache lacks."""
    offsets: dict[str, int] = memory.mark("journal") or {}
    if all(size == offsets.get(name, 0) for name, size in _sizes(memory).items()):
        return
    with memory.cache_lock():
        sizes = _sizes(memory)
        if not _mirror_new_events(memory, sizes, memory.mark("journal") or {}):
            memory.db.execute("DELETE FROM events")
            _mirror_new_events(memory, sizes, {})


def mirror_afresh(memory: Memory) -> None:
    """Mirror the whole journal again, after a day has been rewritten."""
    with memory.cache_lock():
        memory.db.execute("DELETE FROM events")
        _mirror_new_events(memory, _sizes(memory), {})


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
