"""The unreviewed items, best first, and the claims that keep two sessions from taking the same ones."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from memkit.access.view import View
from memkit.capture import ranking, routines
from memkit.errors import MemkitError
from memkit.store import journal
from memkit.text import clock
from memkit.text.clip import clip, line

BATCH_CHARS = 12_000
ITEM_CHARS = 1200
CONTEXT_CHARS = 260


@dataclass
class Entry:
    """One thing to judge, with every time that it came up."""

    ref: str
    kind: str
    text: str
    score: float
    session: str
    project: str
    time: str
    sessions: int = 1
    refs: list[str] = field(default_factory=list)
    also: list[str] = field(default_factory=list)  # its other wordings
    extra: dict[str, str] = field(default_factory=dict)
    item: int = 0


def _routines(view: View, weight: float, reviewed: set[str], since: str) -> list[Entry]:
    entries = []
    for routine in routines.find(view):
        row, time = max(routine.sessions.items(), key=lambda pair: pair[1])
        if routine.ref not in reviewed and time >= since:
            session = view.memory.db.execute("SELECT session FROM sessions WHERE id = ?", (row,)).fetchone()[0]
            text = " → ".join(routine.steps) + "".join(f"\n$ {command}" for command in routine.commands)
            count = len(routine.sessions)
            score = round(weight + min(count, 10) / 10, 2)
            entries.append(Entry(routine.ref, "routine", text, score, session, routine.project, time, count))
            entries[-1].refs = [routine.ref]
    return entries


def waiting(view: View, since: str = "") -> list[Entry]:
    """Every unreviewed item from this time on."""
    memory = view.memory
    rules = ranking.refresh(memory)
    hidden, reviewed = view.hidden_sessions(), journal.keys(memory, "reviewed")
    groups = defaultdict(list)
    for row in memory.db.execute(
        """SELECT i.id, ref, kind, time, text, extra, key, score, s.id AS row, s.session, project
        FROM ranks JOIN items i ON i.id = item JOIN sessions s ON s.id = i.session ORDER BY time DESC, ref"""
    ):
        if row["row"] not in hidden and (row["kind"] != "script" or view.config["learn_from_headless"]):
            groups[row["key"]].append(row)
    entries = _routines(view, rules["structure"]["routine"], reviewed, since)
    for rows in groups.values():
        unreviewed = [row for row in rows if row["ref"] not in reviewed]
        if not unreviewed or unreviewed[0]["time"] < since:
            continue
        best = max(unreviewed, key=lambda row: row["score"])
        sessions = len({row["row"] for row in rows})
        # "Commit it" is said every day and teaches nothing: a repeat lifts only what had some promise.
        lift = rules["structure"]["repeat"] if sessions > 1 and best["score"] >= rules["queue_at"] else 0
        kind = "said" if best["kind"] == "script" else best["kind"]
        entry = Entry(
            best["ref"],
            kind,
            best["text"],
            round(best["score"] + lift, 2),
            best["session"],
            best["project"],
            best["time"],
        )
        entry.sessions, entry.refs, entry.item = sessions, [row["ref"] for row in unreviewed], best["id"]
        entry.also = [text for text in dict.fromkeys(row["text"] for row in unreviewed) if text != best["text"]]
        entry.extra = json.loads(best["extra"] or "{}")
        entries.append(entry)
    entries.sort(key=lambda entry: (entry.time, entry.ref), reverse=True)
    return sorted(entries, key=lambda entry: -entry.score)


def worth_judging(view: View, entries: list[Entry]) -> list[Entry]:
    threshold = ranking.refresh(view.memory)["queue_at"]
    return [entry for entry in entries if entry.score >= threshold]


def _context(view: View, entry: Entry) -> str:
    """What the person was answering."""
    if entry.extra.get("context") or entry.kind != "said":
        return entry.extra.get("context", "")
    row = view.memory.db.execute(
        """SELECT kind, text FROM items WHERE id < :item AND session = (SELECT session FROM items WHERE id = :item)
        AND kind IN ('reply', 'said', 'refused') ORDER BY id DESC LIMIT 1""",
        {"item": entry.item},
    ).fetchone()
    speaker = {"reply": "agent", "said": "the user, earlier", "refused": "refused command"}
    return f"{speaker[row['kind']]}: {row['text']}" if row else ""


def describe(view: View, entry: Entry, *, whole: bool = False) -> dict[str, Any]:
    described = {
        "ref": entry.ref,
        "kind": entry.kind,
        "session": entry.session,
        "project": entry.project,
        "time": entry.time,
        "score": entry.score,
        "sessions": entry.sessions,
        "text": entry.text if whole else clip(entry.text, ITEM_CHARS),
    }
    leans_on_context = len(entry.text) < 80 and entry.score >= 2  # "I prefer the second" means nothing alone
    optional = {
        "via": entry.extra.get("via"),
        "after": entry.extra.get("after"),
        "context": line(_context(view, entry), ITEM_CHARS if whole or leans_on_context else CONTEXT_CHARS),
        "also": entry.also if whole else [],
    }
    return {**described, **{name: value for name, value in optional.items() if value}}


def unclaimed(view: View, entries: list[Entry]) -> list[Entry]:
    query = "SELECT ref FROM claims WHERE session != ? AND time > ?"
    expiry = clock.ago(view.config["claim_minutes"] * 60)
    taken = {row[0] for row in view.memory.db.execute(query, (view.session, expiry))}
    return [entry for entry in entries if taken.isdisjoint(entry.refs)]


def claim(view: View, entries: list[Entry]) -> None:
    """Only a session claims: a person who looks at the queue takes nothing from it."""
    if view.session:
        rows = [(ref, view.session, clock.stamp()) for entry in entries for ref in entry.refs]
        view.memory.db.execute("DELETE FROM claims WHERE session = ?", (view.session,))
        view.memory.db.executemany("REPLACE INTO claims VALUES (?, ?, ?)", rows)


def claimed(view: View) -> list[str]:
    """The refs of the batch that this session took last."""
    return [ref for (ref,) in view.memory.db.execute("SELECT ref FROM claims WHERE session = ?", (view.session,))]


def mark_reviewed(view: View, refs: list[str]) -> int:
    """Take these items, and their repeats, off the queue. Returns how many were still on it."""
    memory = view.memory
    with memory.folder_lock():
        entries = {ref: entry for entry in waiting(view) for ref in entry.refs}
        reviewed = journal.keys(memory, "reviewed")
        chosen = {entries[ref].ref: entries[ref] for ref in refs if ref in entries}
        if unknown := [ref for ref in refs if ref not in entries and ref not in reviewed]:
            raise MemkitError(
                f"No pending item has the ref {line(', '.join(unknown), 200)}. Nothing was marked.\n"
                "Copy the refs from `memkit pending`."
            )
        if chosen:
            journal.record(memory, "reviewed", [ref for entry in chosen.values() for ref in entry.refs])
    return len(chosen)


def unmark(view: View, refs: list[str]) -> int:
    """Put these items back on the queue, or with none, those that were marked last."""
    with view.memory.folder_lock():
        marks = journal.events(view.memory, "reviewed")
        chosen = [mark["key"] for mark in marks if (mark["key"] in refs if refs else mark["time"] == marks[-1]["time"])]
        if not chosen:
            raise MemkitError("No such item is marked as reviewed.")
        journal.record(view.memory, "unreviewed", chosen)
    return len(chosen)
