"""Turning quotes and refs into evidence that code has checked."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any

from memkit.access.view import View
from memkit.capture import catch_up, discovery, quotes, routines
from memkit.errors import MemkitError
from memkit.folder import projects
from memkit.text import clock, words
from memkit.text.clip import line

MAX_SESSIONS = 5  # for one quote or routine
_WAITS = (0.2, 0.5)  # a host writes its transcript a moment after the person speaks


@dataclass
class Gathered:
    entries: list[dict[str, Any]] = field(default_factory=list)
    project: str = ""  # where the first of them was said
    cwd: str = ""
    settled: list[str] = field(default_factory=list)  # refs with nothing left in them to learn
    warnings: list[str] = field(default_factory=list)


def catch_up_on(view: View, wanted: list[str]) -> None:
    """Read the transcripts that may hold these quotes. Call it before taking the lock."""
    if not wanted:
        return
    for wait in (0, *_WAITS):
        time.sleep(wait)
        running = discovery.in_every_host(view.memory, view.session) if view.session else []
        catch_up.only(view, running, clock.Deadline(5))
        if not running or not all(quotes.sources(view, quote) for quote in wanted):
            catch_up.everything(view, clock.Deadline(5))
        if not view.session or all(quotes.sources(view, quote) for quote in wanted):
            return


def _where(view: View, row: Any) -> tuple[str, str]:
    """The project and folder in which something was said. A session may have moved since it began."""
    query = "SELECT text FROM items WHERE session = ? AND kind = 'place' AND id < ? ORDER BY id DESC LIMIT 1"
    for (folder,) in view.memory.db.execute(query, (row["row"], row["item"])):
        project = projects.locate(folder)
        if folder != row["cwd"] and (project.git_dir or view.clients_of(project.id, folder)):
            return project.id, folder
    return row["project"], row["cwd"]


def _quote(view: View, quote: str, known: list[dict[str, Any]], found: Gathered, saved: str | None) -> None:
    rows = quotes.sources(view, quote)
    normal = words.normal(quote)
    if not rows:
        found.warnings.append(f'The quote "{line(quote, 60)}" is not verified: {quotes.why_not(quote)}.')
        if not any(words.normal(entry.get("quote", "")) == normal for entry in known):
            found.entries.append({"quote": quote, "date": clock.today(), "verified": False})
        return
    first = rows[0]
    if not found.project:
        found.project, found.cwd = _where(view, first)
    by_session = {row["session"]: row for row in reversed(rows) if row["key"] == first["key"]}
    for row in sorted(by_session.values(), key=lambda row: (row is first, row["time"]))[-MAX_SESSIONS:]:
        if len(normal) >= 0.7 * len(row["normal"]):
            found.settled.append(row["ref"])
        if not any(
            _same_utterance(entry, row["ref"], row["session"], row["normal"]) for entry in known + found.entries
        ):
            entry = {"quote": quote, "session": row["session"], "date": row["time"][:10], "verified": True}
            again = (
                saved is not None
                and row["time"] >= saved
                and all(e.get("verified") or e.get("quote") != quote for e in known)
            )
            found.entries.append({**entry, "ref": row["ref"], **({"repeat": True} if again else {})})


def _same_utterance(entry: dict[str, Any], ref: str, session: str, normal: str) -> bool:
    if "ref" in entry:
        return bool(entry["ref"] == ref)
    return session.startswith(entry.get("session") or "\n") and words.normal(entry.get("quote", "")) in normal


def _ref(view: View, ref: str, known: list[dict[str, Any]], found: Gathered) -> None:
    db = view.memory.db
    query = "SELECT session, time FROM items WHERE ref = ? AND kind IN ('said', 'plan', 'fixed', 'document')"
    seen = dict(db.execute(query, (ref,)).fetchall())
    seen = seen or next((routine.sessions for routine in routines.find(view, 2) if routine.ref == ref), {})
    if seen:  # the same failure, fixed in other sessions too
        query = """SELECT session, time FROM items JOIN ranks ON item = id WHERE kind = 'fixed'
            AND key = (SELECT key FROM ranks JOIN items ON item = id WHERE ref = ?)"""
        seen = {**dict(db.execute(query, (ref,)).fetchall()), **seen}
    hidden = view.hidden_sessions()
    if not seen.keys() - hidden:
        raise MemkitError(
            f"No captured item has the ref `{line(ref, 40)}`. Copy it from `memkit pending`. Nothing was saved."
        )
    for row in [row for row in seen if row not in hidden][-MAX_SESSIONS:]:
        session, found.project, found.cwd = db.execute(
            "SELECT session, project, cwd FROM sessions WHERE id = ?", (row,)
        ).fetchone()
        if not any(entry.get("ref") and entry.get("session") == session for entry in known + found.entries):
            found.entries.append({"ref": ref, "session": session, "date": seen[row][:10]})


def gather(
    view: View, wanted: list[str], refs: list[str], known: list[dict[str, Any]], saved: str | None = None
) -> Gathered:
    """The evidence that is not yet among `known`. The same utterance never counts twice.

    `saved` is when the note was saved. Words from after that are marked: the person had to say it again.
    """
    found = Gathered()
    for quote in wanted:
        _quote(view, quote, known, found, saved)
    for ref in refs:
        _ref(view, ref, known, found)
    return found


def joined(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Both lists without doubles. A quote that has now verified replaces its unverified self."""
    verified = {words.normal(entry.get("quote", "")) for entry in old + new if entry.get("verified")}
    kept: dict[object, dict[str, Any]] = {}
    for entry in old + new:
        normal = words.normal(entry.get("quote", ""))
        if entry.get("verified") or "ref" in entry or not normal or normal not in verified:
            kept.setdefault((entry.get("ref") or normal or repr(entry), entry.get("session")), entry)
    return list(kept.values())
