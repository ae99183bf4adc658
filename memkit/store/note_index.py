"""Writing notes into the cache, with their terms and triggers. Callers hold the lock."""

import os
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from memkit.folder import files
from memkit.folder.kinds import NoteClass, Tier
from memkit.folder.note import Note
from memkit.store.cache import LIST
from memkit.store.headings import Phrases, TriggerKind
from memkit.store.memory import NO_REQUIRES_GUARDS, Memory
from memkit.store.notes import Unreadable
from memkit.text import jsontext

BODY_WEIGHT = 0.4  # of a term in the body, where one in the title or a cue has 1

PassedOver = Literal["empty file", "template", "daily note", "listing"]  # why a Markdown file is no note


class Trigger(NamedTuple):
    kind: TriggerKind
    key: str  # by which a hook looks it up
    value: str


class Priority(NamedTuple):
    """What decides a note's place in the brief. It changes with time and use, and not only with the file."""

    weight: float
    label: str
    tier: Tier
    rank: float  # within its tier


class IndexEntry(NamedTuple):
    note: Note
    signature: str
    dated: str  # when it was last stated, or failing that, written
    note_class: NoteClass
    priority: Priority
    phrases: Phrases
    triggers: list[Trigger]


def _term_weights(phrases: Phrases) -> dict[str, float]:
    weights = dict.fromkeys(phrases.body, BODY_WEIGHT)
    for phrase in (phrases.title, *phrases.cues):
        weights.update(dict.fromkeys(phrase, 1.0))
    return weights


def _changed_at(memory: Memory, note: Note) -> float:
    """When the note last changed in a way that open sessions are told of. New topics or evidence do not count."""
    query = "SELECT changed FROM notes WHERE path = ? AND title = ? AND status = ? AND scope = ? AND maturity = ?"
    same = memory.db.execute(query, (note.path, note.title, note.status, note.scope, note.maturity)).fetchone()
    return same[0] if same else time.time()


def insert(memory: Memory, entry: IndexEntry) -> None:
    """Index a note in place of whatever was indexed at its path."""
    db, note = memory.db, entry.note
    changed = _changed_at(memory, note)
    drop(memory, note.path)
    columns = {
        "path": note.path,
        "signature": entry.signature,
        "id": note.id,
        "type": note.type,
        "class": entry.note_class,
        "title": note.title,
        "scope": note.scope,
        "status": note.status,
        "maturity": note.maturity,
        "origin": note.scope if note.belongs_to_team else "",
        **entry.priority._asdict(),
        "topics": " ".join(trigger.key for trigger in entry.triggers if trigger.kind == "topic"),
        "dated": entry.dated,
        "changed": changed,
        "unverified": any(evidence.quote and not evidence.verified for evidence in note.evidence),
    }
    placeholders = ", ".join(f":{name}" for name in columns)
    row = db.execute(f"INSERT INTO notes ({', '.join(columns)}) VALUES ({placeholders})", columns).lastrowid
    contents = (row, jsontext.dumps(note.frontmatter()), note.body, jsontext.dumps(entry.phrases))
    db.execute("INSERT INTO contents VALUES (?, ?, ?, ?)", contents)
    weights = _term_weights(entry.phrases)
    db.executemany("INSERT INTO terms VALUES (?, ?, ?)", [(term, row, weight) for term, weight in weights.items()])
    db.executemany(
        "INSERT INTO vocabulary VALUES (?, 1) ON CONFLICT (term) DO UPDATE SET notes = notes + 1",
        [(term,) for term in weights],
    )
    db.executemany("INSERT INTO triggers VALUES (?, ?, ?, ?)", [(row, *trigger) for trigger in entry.triggers])
    if any(trigger.kind == "requires" for trigger in entry.triggers) and not memory.unwritable:
        files.remove(memory.path("cache", NO_REQUIRES_GUARDS))


def insert_unreadable(memory: Memory, path: str, signature: str, origin: str, unreadable: Unreadable) -> None:
    drop(memory, path)
    memory.db.execute(
        "INSERT INTO notes (path, signature, origin, id, scope, problem, status) VALUES (?, ?, ?, ?, ?, ?, 'broken')",
        (path, signature, origin, *unreadable),
    )


def insert_passed_over(memory: Memory, path: str, signature: str, reason: PassedOver) -> None:
    """The row has no id and no scope, so nothing finds it. It saves reading the file again."""
    drop(memory, path)
    memory.db.execute(
        "INSERT INTO notes (path, signature, origin, label, status) VALUES (?, ?, '', ?, 'passed over')",
        (path, signature, reason),
    )


def passed_over(memory: Memory) -> dict[str, PassedOver]:
    return dict(memory.db.execute("SELECT path, label FROM notes WHERE status = 'passed over'"))


def drop(memory: Memory, path: str) -> None:
    db = memory.db
    query = "SELECT row, phrases FROM notes LEFT JOIN contents USING (row) WHERE path = ?"
    for row, phrases in db.execute(query, (path,)).fetchall():
        terms = _term_weights(Phrases(*jsontext.loads(phrases))) if phrases else {}
        db.executemany("DELETE FROM terms WHERE term = ? AND row = ?", [(term, row) for term in terms])
        db.executemany("UPDATE vocabulary SET notes = notes - 1 WHERE term = ?", [(term,) for term in terms])
        db.execute("DELETE FROM conflicts WHERE row = ? OR other = ?", (row, row))
        for table in ("notes", "contents", "triggers"):
            db.execute(f"DELETE FROM {table} WHERE row = ?", (row,))


def mark_all_stale(memory: Memory) -> None:
    memory.db.execute("UPDATE notes SET signature = 'stale'")


def set_priorities(memory: Memory, by_path: dict[str, Priority]) -> None:
    rows = [(*priority, path) for path, priority in by_path.items()]
    memory.db.executemany("UPDATE notes SET weight = ?, label = ?, tier = ?, rank = ? WHERE path = ?", rows)


def mark_copies(memory: Memory, origin: str, scopes: Sequence[str], shared_paths: Sequence[str]) -> None:
    """Whoever shared a note with the team has it already, and is not told it twice.

    A team's note is a copy if it has the id of one of the person's, and either its title or one of `shared_paths`.
    """
    memory.db.execute(
        f"""UPDATE notes AS theirs SET status = CASE WHEN EXISTS (
            SELECT 1 FROM notes own WHERE own.id = theirs.id COLLATE NOCASE
            AND (own.title = theirs.title OR theirs.path IN {LIST})
            AND own.origin = '' AND own.scope IN {LIST}
        ) THEN 'copy' ELSE 'active' END WHERE origin = ? AND status IN ('active', 'copy')""",
        (jsontext.dumps(shared_paths), jsontext.dumps(scopes), origin),
    )


def _has_requires_guard(memory: Memory) -> bool:
    query = """SELECT 1 FROM triggers CROSS JOIN notes USING (row)
        WHERE kind = 'requires' AND status IN ('active', 'copy')"""
    return bool(memory.db.execute(query).fetchone())


def tell_launcher(memory: Memory) -> None:
    """Leave the file by which the launcher knows that no hook is needed after a tool call. `insert` removes it."""
    path = memory.path("cache", NO_REQUIRES_GUARDS)
    if memory.unwritable or os.path.exists(path) or _has_requires_guard(memory):
        return
    with memory.cache_lock():
        if not _has_requires_guard(memory):
            try:
                files.write(path, b"", durable=False)
            except OSError:
                return  # then the hook runs, and finds nothing to do
