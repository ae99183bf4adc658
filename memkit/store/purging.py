"""Taking what is forgotten out of the journal, and its traces out of the cache's files."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memkit.folder import files
from memkit.folder.note import id_of
from memkit.store import cache, journal, lineage, session_index, versions
from memkit.store.cache import LIST
from memkit.store.day_merge import FREE_TEXTS
from memkit.store.lineage import Entry
from memkit.store.memory import Memory
from memkit.text import jsontext
from memkit.text.jsontext import JsonObject

_READERS_PATIENCE_MS = 5000


class Purge(NamedTuple):
    """What `forget` takes out of the journal."""

    keys: set[str]  # taken out of every event; an event with no other key is dropped
    entries: set[Entry]  # these versions are dropped
    clean_note: Callable[[str], str]  # applied to the other versions
    gives_away: Callable[[str], bool]  # whether a reason or a report must be blanked


def _purge_files(event: JsonObject, purge: Purge) -> bool:
    """Returns whether the change has lost anything."""
    dropped = [file for file in event["files"] if Entry(event["id"], file["path"]) in purge.entries]
    event["files"] = [file for file in event["files"] if file not in dropped]
    # The note's old id may be another note's by now, and then it is not among the purge's keys.
    dropped_ids = {id_of(file["path"]) for file in dropped}
    event["keys"] = [key for key in event["keys"] if key not in dropped_ids]
    touched = bool(dropped)
    for file in event["files"]:
        for side in ("before", "after"):
            text = versions.unpack(file[side]).text
            cleaned = purge.clean_note(text)
            if cleaned != text:
                file[side] = versions.pack(cleaned.encode())
                touched = True
    return touched


def _purge_event(event: JsonObject, purge: Purge) -> bool:
    """Returns whether the event has lost anything."""
    touched = not purge.keys.isdisjoint(event["keys"])
    event["keys"] = [key for key in event["keys"] if key not in purge.keys]
    if "files" in event and _purge_files(event, purge):
        touched = True
    blanked = [name for name in FREE_TEXTS if name in event and (touched or purge.gives_away(event[name]))]
    event.update(dict.fromkeys(blanked, ""))
    return touched or bool(blanked)


def rewrite_journal(memory: Memory, purge: Purge) -> None:
    """Conflict copies are cleaned as their days are. A line torn by a crash goes, since it cannot be cleaned."""
    rewritten = False
    for path in journal.days(memory):
        data = files.read(path) or b""
        events = list(journal.parse(data))
        touched = [event for event in events if _purge_event(event, purge)]
        if touched or len(events) < len(data.splitlines()):
            journal.rewrite_day(path, [event for event in events if event["keys"]])
            rewritten = True
    if rewritten:
        journal.mirror_afresh(memory)
        lineage.unload(memory)


def drop_sessions(memory: Memory, sessions: Sequence[str]) -> None:
    """Drop what the cache has of these sessions apart from their summaries' mirror."""
    memory.db.execute(f"DELETE FROM claims WHERE session IN {LIST}", (jsontext.dumps(sessions),))
    query = f"SELECT source FROM cursors WHERE json_extract(progress, '$.session') IN {LIST}"
    for (source,) in memory.db.execute(query, (jsontext.dumps(sessions),)).fetchall():
        session_index.drop_cursor(memory, source)


def erase_traces(memory: Memory) -> list[str]:
    """Leave no byte of the deleted rows. Returns the files in which another process kept that from being done.

    `secure_delete` would not do: it spares the copies that earlier writes have left in free space.
    """
    db = memory.db
    with memory.cache_lock():
        db.execute("DELETE FROM vocabulary WHERE notes <= 0")
        db.execute(
            """DELETE FROM places WHERE id NOT IN (SELECT place FROM visits)
            AND folder NOT IN (SELECT key FROM events WHERE kind IN ('checkout', 'worktree'))"""
        )
        # FTS5 records a deletion by writing the words once more. Merging its segments drops both.
        db.execute("INSERT INTO passages (passages) VALUES ('optimize')")
    cache.remove_other_versions(memory.path("cache"))
    db.execute("VACUUM")
    db.execute(f"PRAGMA busy_timeout = {_READERS_PATIENCE_MS}")
    is_being_read, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_being_read:
        return [memory.path("cache", name) for name in (cache.FILE, f"{cache.FILE}-wal")]
    return []
