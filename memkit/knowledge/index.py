"""The notes' mirror in the cache. Hooks read it, and parse a file only when it has changed."""

from __future__ import annotations

import os
import time
from typing import Any

from memkit.access.view import TEAM, View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import confidence, postings, schemas, triggers
from memkit.knowledge.note import Note
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock, jsontext

INDEX_FILE = "INDEX.md"
NOT_NOTES = (INDEX_FILE, "README.md")
ENDINGS = (".md", ".markdown")
_BATCH = 100
_FIRST = {"principles": 0, "corrections": 1, "preferences": 2}


def read_note(memory: Memory, path: str, root: str) -> Note:
    """Parse a file. Its secrets stay in it: they reach neither the cache nor the agent."""
    from memkit.knowledge import notefile
    from memkit.text.redact import printable, redact

    def scrub(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: scrub(item) for key, item in value.items()}
        if isinstance(value, list):
            return [scrub(item) for item in value]
        return redact(printable(value)) if isinstance(value, str) else value

    types = schemas.load(memory)["types"]
    by_folder = {declared["folder"]: name for name, declared in types.items()}
    inner = path[len(root) + 1 :].split(os.sep)[:-1]
    folder = inner[0].lower() if inner else "preference"
    note = notefile.parse(files.read_text(path), path, by_folder.get(folder, folder))
    meta = {**scrub(note.meta), "type": note.type if note.type in types else by_folder.get(note.type, note.type)}
    return Note(note.id, path, {**meta, **({"guard": note.guard} if note.guard else {})}, scrub(note.body))


def missing_paths(memory: Memory) -> dict[str, list[str]]:
    """By note id, the paths that upkeep last found gone."""
    return {event["key"]: event["missing"] for event in journal.events(memory, "drift")}


def _uses(memory: Memory) -> dict[str, int]:
    return dict(memory.db.execute("SELECT key, count(*) FROM events WHERE kind = 'recalled' GROUP BY key").fetchall())


def drop(memory: Memory, path: str) -> None:
    for (row,) in memory.db.execute("SELECT row FROM notes WHERE path = ?", (path,)).fetchall():
        postings.remove(memory, row)
        for table in ("notes", "contents", "triggers"):
            memory.db.execute(f"DELETE FROM {table} WHERE row = ?", (row,))


def insert(memory: Memory, note: Note, signature: str, missing: list[str], uses: int) -> int:
    team = note.scope.startswith(TEAM)
    unverified = any(entry.get("quote") and not entry.get("verified") for entry in note.evidence)
    row = memory.db.execute(
        """INSERT INTO notes (path, signature, id, type, class, title, scope, status, maturity, origin, weight, label,
        changed, unverified) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            *(note.path, signature, note.id, note.type, schemas.class_of(memory, note.type), note.title, note.scope),
            *(note.status, note.maturity, note.scope if team else ""),
            *(confidence.weight(note, missing, uses), confidence.label(note, missing)),
            *(time.time(), unverified),
        ),
    ).lastrowid
    assert row
    postings.add(memory, row, note)
    found = triggers.of(note, confirmed=team or note.maturity == "confirmed")  # a team's guard arrives checked
    memory.db.executemany("INSERT INTO triggers VALUES (?, ?, ?, ?)", [(row, *trigger) for trigger in found])
    return row


def mark_broken(memory: Memory, path: str, signature: str, error: Exception, origin: str = "") -> None:
    """One bad note never hides the others. Its scope is kept if it can be made out, so that a client's stays hidden."""
    from memkit.knowledge import notefile
    from memkit.text.redact import clean

    problem = f"{display_path(path)}: {error.strerror}." if isinstance(error, OSError) else str(error)
    try:
        scope = origin or notefile.scope_in(files.read_text(path))
    except (MemkitError, OSError):
        scope = "global"
    memory.db.execute(
        "INSERT INTO notes (path, signature, id, status, scope, origin, problem) VALUES (?, ?, ?, 'broken', ?, ?, ?)",
        (path, signature, os.path.splitext(os.path.basename(path))[0], scope, origin, clean(problem, 500)),
    )


def update(memory: Memory, changed: dict[str, str]) -> None:
    """Mirror these files, given with their signatures. An empty signature is a file that has gone."""
    missing, uses, rows = missing_paths(memory), _uses(memory), []
    for path, signature in changed.items():
        drop(memory, path)
        if not signature:
            continue
        try:
            note = read_note(memory, path, memory.path("knowledge"))
        except (MemkitError, OSError) as error:
            mark_broken(memory, path, signature, error)
        else:
            rows.append(insert(memory, note, signature, missing.get(note.id, []), uses.get(note.id, 0)))
    postings.assign_topics(memory, rows)


def on_disk(memory: Memory) -> dict[str, str]:
    found = files.signatures(memory.path("knowledge"), ENDINGS)
    for name in NOT_NOTES:
        found.pop(memory.path("knowledge", name), None)
    return {path: signature for path, signature in found.items() if path.isprintable()}


def refresh(memory: Memory, deadline: clock.Deadline | None = None) -> bool:
    """Take in hand edits. Returns False if time ran out first."""
    journal.refresh(memory)
    layout = {name: [declared["folder"], declared["class"]] for name, declared in schemas.load(memory)["types"].items()}
    if memory.get("layout") != layout:
        with memory.cache_lock():
            memory.db.execute("UPDATE notes SET signature = 'stale'")
            memory.put("layout", layout)
    found, folder = on_disk(memory), memory.path("knowledge")  # a copied cache names the original's files
    known = dict(memory.db.execute("SELECT path, signature FROM notes WHERE origin = ''").fetchall())
    changed = [] if found == known else sorted(p for p in found.keys() | known.keys() if found.get(p) != known.get(p))
    # If time runs out, the brief has the notes that matter most.
    changed.sort(key=lambda path: _FIRST.get(os.path.basename(os.path.dirname(path)), len(_FIRST)))
    for start in range(0, len(changed), _BATCH):
        if deadline and start and deadline.passed():
            return False
        with memory.cache_lock():
            update(
                memory,
                {
                    path: files.signature(path) if files.inside(path, folder) else ""
                    for path in changed[start : start + _BATCH]
                },
            )
    if not known:
        memory.put("weighed", clock.today())
    if len(changed) > _BATCH or memory.get("weighed") != clock.today():
        reweigh(memory)
    if changed and not memory.unwritable:
        write_listing(memory)
    return True


def reweigh(memory: Memory) -> None:
    """Age, use and drift change a note's place without a change to its file."""
    with memory.cache_lock():
        missing, uses = missing_paths(memory), _uses(memory)
        rows = [
            (confidence.weight(note, gone, uses.get(note.id, 0)), confidence.label(note, gone), note.path)
            for note in notes(memory, "status = 'active'")
            for gone in [missing.get(note.id, [])]
        ]
        memory.db.executemany("UPDATE notes SET weight = ?, label = ? WHERE path = ?", rows)
        postings.assign_topics(memory, [row for (row,) in memory.db.execute("SELECT row FROM contents").fetchall()])
        memory.put("weighed", clock.today())


def notes(memory: Memory, condition: str = "1", *values: object) -> list[Note]:
    """The notes that meet an SQL condition, the weightiest first."""
    query = (
        f"SELECT id, path, meta, body FROM notes JOIN contents USING (row) WHERE {condition} ORDER BY weight DESC, id"
    )
    return [Note(id, path, jsontext.loads(meta), body) for id, path, meta, body in memory.db.execute(query, values)]


def active_principles(memory: Memory) -> int:
    return int(
        memory.db.execute("SELECT count(*) FROM notes WHERE type = 'principle' AND status = 'active'").fetchone()[0]
    )


def problems(view: View) -> list[str]:
    rows = view.memory.db.execute("SELECT problem, scope FROM notes WHERE problem IS NOT NULL ORDER BY path")
    return [problem for problem, scope in rows if view.sees_scope(scope)]


def write_listing(memory: Memory) -> None:
    """INDEX.md, for people who browse the folder."""
    folder = memory.path("knowledge")
    lines, section = ["# Knowledge", "", "Generated by memkit. Edit the notes, not this page."], ""
    for type_name, title, path, scope in memory.db.execute(
        "SELECT type, title, path, scope FROM notes WHERE status = 'active' AND origin = '' ORDER BY type, id"
    ):
        if type_name != section:
            section = type_name
            lines += ["", f"## {section}", ""]
        text = title.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]").replace("<", "\\<")
        link = path[len(folder) + 1 :].replace(os.sep, "/")
        lines.append(f"- [{text}](<{link}>)" + ("" if scope == "global" else f" ({scope})"))
    try:
        files.write(os.path.join(folder, INDEX_FILE), "\n".join([*lines, ""]).encode(), durable=False)
    except OSError:
        return  # nothing depends on the listing, and the next change writes it again
