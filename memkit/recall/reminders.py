"""Notes put before the agent during a session: few, short, and each only once."""

from __future__ import annotations

import sqlite3
import time

from memkit.access.view import View, project_label
from memkit.knowledge import postings
from memkit.store import journal
from memkit.store.session_state import SessionState
from memkit.text.clip import count, line, units
from memkit.text.digests import digest

MAX_NOTES = 3
MAX_CHARS = 1500
MAX_NEWS = 9  # beyond this, as after an import, the rest is counted and not sent
_OPENING = "[memkit] From the user's notes:"


def fingerprint(title: str) -> str:
    return digest(title)[:4]


def briefed(live: SessionState, shown: list[sqlite3.Row]) -> None:
    titles = {row["id"]: fingerprint(row["title"]) for row in shown}
    live.set({"brief": titles, "told": time.time(), **dict.fromkeys(f"known {id}" for id in live.under("known "))})


def forget_shown(live: SessionState) -> None:
    """The agent's context is new or compacted, so every note may be brought again."""
    live.set({"context": live.get("context", 0) + 1})


def known(live: SessionState) -> dict[str, str]:
    """The titles that this session has, by note id."""
    return {id: mark for id, mark in {**live.get("brief", {}), **live.under("known ")}.items() if mark}


def withdrawn(row: sqlite3.Row) -> str:
    """A superseded note may only have been merged into its twin, so it is not called untrue."""
    return (
        f"{'Replaced by another note' if row['status'] == 'superseded' else 'No longer holds'}: "
        f"{line(row['title'], 120)}"
    )


def news(view: View, live: SessionState) -> tuple[list[sqlite3.Row], list[str]]:
    """What other sessions have saved since this one was last told, and a line for what they have withdrawn."""
    now, told = time.time(), live.get("told")
    query = f"SELECT {postings.COLUMNS}, status FROM notes INDEXED BY notes_changed WHERE changed > ?"
    changed = view.memory.db.execute(query, (told or now,)).fetchall()
    has = known(live) if changed else {}
    applies = {row["row"] for row in changed if row["status"] == "active" and row["scope"] in view.scopes}
    fresh = [row for row in changed if row["row"] in applies and has.get(row["id"]) != fingerprint(row["title"])]
    retired = [row for row in changed if row["row"] not in applies and row["status"] not in ("broken", "copy")]
    gone = [row for row in retired if row["id"] in has and view.sees_scope(row["scope"])][:MAX_NOTES]
    lines = [withdrawn(row) for row in gone]
    live.set({f"known {row['id']}": "" for row in gone})
    if len(fresh) > MAX_NEWS:
        lines.append(f"{count(len(fresh), 'note')} arrived at once; `memkit brief` has the most important.")
    if not told or (changed and len(gone) < MAX_NOTES and not 0 < len(fresh) <= MAX_NEWS):
        live.set({"told": now})
    return sorted(fresh, key=lambda row: -row["weight"]), lines


def _marks(view: View, row: sqlite3.Row) -> str:
    marks = [
        "" if row["scope"] in view.scopes else f"from project {line(project_label(row['scope']), 80)}",
        "unconfirmed" if row["maturity"] == "tentative" else "",
        row["label"],
    ]
    return f" ({line('; '.join(filter(None, marks)), 160)})" if any(marks) else ""


def _choose(live: SessionState, rows: list[sqlite3.Row]) -> list[sqlite3.Row]:
    chosen: list[sqlite3.Row] = []
    for row in rows:
        if len(chosen) < MAX_NOTES and live.first(
            f"shown {live.get('context', 0)} {row['id']} {fingerprint(row['title'])}"
        ):
            chosen.append(row)
    return chosen


def compose(view: View, live: SessionState, rows: list[sqlite3.Row], facts: list[str]) -> str:
    """The first few of these notes that the session has not been shown, with title and body, and then the facts."""
    facts = [f"[memkit] {fact}" for fact in facts]
    chosen = _choose(live, rows)
    live.set({f"known {row['id']}": fingerprint(row["title"]) for row in chosen})
    room = MAX_CHARS - units("\n".join([_OPENING, *facts]))
    lines = []
    for number, row in enumerate(chosen):
        share = room // (len(chosen) - number) - 1
        body = view.memory.db.execute(
            "SELECT substr(body, 1, 3000) FROM contents WHERE row = ?", (row["row"],)
        ).fetchone()[0]
        body = "\n".join([f"{text.lstrip('# ')}:" if text.startswith("##") else text for text in body.split("\n")])
        text = " ".join(f"- {row['title']}{_marks(view, row)}{': ' if body else ''}{body}".split())
        while units(text) > share:
            text = text[: min(share, len(text) - 1) - 1] + "…"
        lines.append(text)
        room -= units(text) + 1
    text = "\n".join([*([_OPENING] if lines else []), *lines, *facts])
    account(view, text, [row["id"] for row in chosen])
    return text


def account(view: View, text: str, recalled: list[str]) -> None:
    """Record what was added to the session, for `status` and for the order of the brief."""
    journal.append_quietly(view.memory, "injected", [view.session] if text else [], chars=len(text))
    journal.append_quietly(view.memory, "recalled", recalled)


def defer(live: SessionState, rows: list[sqlite3.Row]) -> None:
    """Keep these for the next prompt, on a host that drops what a tool hook prints."""
    waiting = live.get("deferred", [])
    if new := [row["id"] for row in rows[:MAX_NOTES] if row["id"] not in waiting]:
        live.set({"deferred": [*waiting, *new][-MAX_NEWS:]})


def deferred(view: View, live: SessionState) -> list[sqlite3.Row]:
    ids = live.get("deferred", [])
    if ids:
        live.set({"deferred": None})
    query = f"SELECT {postings.COLUMNS} FROM notes WHERE id = ? AND status = 'active'"
    rows = [row for id in ids for row in view.memory.db.execute(query, (id,))]
    return [row for row in rows if view.reached_by(row["scope"], row["class"])]
