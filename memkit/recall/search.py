"""Searching notes and past sessions. A query is only ever words: nothing in it is syntax."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from memkit.access.view import View, covers
from memkit.capture import sessions
from memkit.knowledge import lookup, postings, schemas
from memkit.knowledge.note import Note
from memkit.text import jsontext, words

MAX_TERMS = 40
SNIPPET_CHARS = 220


@dataclass
class Filters:
    type: str | None = None
    project: str | None = None
    since: str | None = None
    until: str | None = None

    def place(self, view: View, project: str, folder: str = "") -> bool:
        if self.project in (".", "here"):
            return project in view.names
        return not self.project or any(covers([self.project], name, folder) for name in view.names_of(project))

    def period(self, first: str, last: str) -> bool:
        return last[:10] >= (self.since or "") and first[:10] <= (self.until or "9999")

    def note(self, view: View, note: Note) -> bool:
        created = note.meta.get("created", "")
        return (
            self.type in (None, note.type)
            and self.place(view, view.project.id if note.meta.get("team") else note.scope.removeprefix("project:"))
            and self.period(created, created)
        )


def snippet(text: str, query: str) -> str:
    """The stretch of a text with the most words of the query, each between `**`."""
    wanted = set(words.terms(query)) or set(words.words(query))
    text = " ".join(text.split())
    hits = []
    for match in re.finditer(r"[^\W_]+", text):
        if words.unspaced(match[0][0]) or words.unspaced(match[0][-1]):
            hits += [
                (match.start() + at, match.start() + at + len(term), term)
                for term in wanted
                if (at := match[0].casefold().find(term)) >= 0
            ]
        elif found := wanted.intersection([*words.terms(match[0]), match[0].casefold()]):
            hits.append((*match.span(), min(found)))
    hits = sorted(hits)[:200]
    best = max(
        hits, key=lambda hit: len({h[2] for h in hits if 0 <= h[0] - hit[0] < SNIPPET_CHARS - 60}), default=(0, 0, "")
    )
    start = text.rfind(" ", max(best[0] - 70, 0), max(best[0] - 40, 0)) + 1 or max(best[0] - 50, 0)
    end, at, pieces = start + SNIPPET_CHARS, start, ["…" if start else ""]
    for first, last, _ in hits:
        if at <= first and last <= end:
            pieces += [text[at:first], f"**{text[first:last]}**"]
            at = last
    return "".join([*pieces, text[at:end], "…" if end < len(text) else ""]).replace("****", "")


def notes(view: View, query: str, filters: Filters, *, every_status: bool = False) -> list[dict[str, Any]]:
    memory = view.memory
    terms = list(dict.fromkeys(words.terms(query)))[:MAX_TERMS]
    counts = postings.frequencies(memory, terms)
    total = memory.db.execute("SELECT count(*) FROM contents").fetchone()[0]
    rarity = {
        term: math.log(1 + total / count) * (0.5 if term in words.GENERIC else 1) for term, count in counts.items()
    }
    narrowed = filters != Filters()
    relevance = dict(
        memory.db.execute(
            """SELECT path, score FROM (SELECT row, sum(terms.weight * wanted.value) AS score FROM json_each(?) wanted
            CROSS JOIN terms ON term = wanted.key GROUP BY row) JOIN notes USING (row)
            WHERE (status = 'active' OR ?) ORDER BY score DESC, weight DESC LIMIT ?""",
            (jsontext.dumps(rarity), every_status, -1 if narrowed else 400),
        ).fetchall()
    )
    found = lookup.visible(view, "path IN (SELECT value FROM json_each(?))", jsontext.dumps(list(relevance)))
    if not found and len(query.strip()) > (1 if query.isascii() else 0):  # part of a word, or only common words
        condition = "instr(lower(title || ' ' || body), ?) AND (status = 'active' OR ?)"
        found = lookup.visible(view, condition, query.strip().lower(), every_status)
    scored = []
    for note in found:
        if view.reached_by(note.scope, schemas.class_of(memory, note.type)) and filters.note(view, note):
            result = lookup.as_json(view, note)
            standing = (0.7 + 0.3 * result["confidence"]) * (1 if note.scope in view.scopes else 0.85)
            score = relevance.get(note.path, 1) * standing * (1 if note.status == "active" else 0.6)
            scored.append({**result, "score": round(score, 3)})
    return sorted(scored, key=lambda result: -result["score"])


def _phrases(query: str) -> list[str]:
    """FTS5 strings, each of letters and digits only."""
    spoken = words.words(query)
    plain = [word for word in spoken if not words.unspaced(word[0])]
    pairs = [sessions.searchable(term).strip() for term in words.terms(query) if words.unspaced(term[0])]
    chosen = [*(word for word in plain if word not in words.STOP_WORDS), *pairs] or spoken
    return [f'"{phrase}"' for phrase in dict.fromkeys(chosen)][:MAX_TERMS]


def past_sessions(view: View, query: str, filters: Filters, limit: int) -> list[dict[str, Any]]:
    """Sessions by BM25, scored both as wholes and by their best passage."""
    db, hidden = view.memory.db, view.hidden_sessions()
    known = {
        row["id"]: row
        for row in db.execute("SELECT * FROM sessions")
        if row["id"] not in hidden and filters.place(view, row["project"], row["cwd"])
    }
    usual = sum(row["size"] for row in known.values()) / len(known) if known else 0
    whole: dict[int, float] = defaultdict(float)
    passages: dict[tuple[int, int], float] = defaultdict(float)
    for phrase in _phrases(query):
        hits: dict[int, int] = defaultdict(int)
        for item, session, kind, time, score in db.execute(
            """SELECT id, session, kind, time, -bm25(passages) FROM passages JOIN items ON id = passages.rowid
            WHERE passages MATCH ?""",
            (phrase,),
        ):
            if session in known and filters.period(time, time) and filters.type in (None, kind):
                hits[session] += 1
                passages[session, item] += max(score, 0.01) * (0.5 if kind in ("command", "edit") else 1)
        rarity = math.log(1 + (len(known) - len(hits) + 0.5) / (len(hits) + 0.5))
        for session, found in hits.items():
            whole[session] += rarity * found * 2.2 / (found + 1.2 * (0.25 + 0.75 * known[session]["size"] / usual))
    best: dict[int, tuple[float, int]] = {}
    for (session, item), score in passages.items():
        best[session] = max(best.get(session, (0, 0)), (score, item))
    top_whole, top_passage = max(whole.values(), default=1), max(passages.values(), default=1)
    scores = {session: (whole[session] / top_whole + best[session][0] / top_passage) / 2 for session in whole}
    results = []
    for session in sorted(scores, key=lambda session: (-scores[session], known[session]["path"]))[:limit]:
        item = db.execute("SELECT ref, kind, time, text FROM items WHERE id = ?", (best[session][1],)).fetchone()
        found_in = {
            "date": item["time"][:10],
            "ref": item["ref"],
            "kind": item["kind"],
            "snippet": snippet(item["text"], query),
        }
        results.append(
            {**sessions.as_json(view.memory, known[session]), **found_in, "score": round(scores[session], 3)}
        )
    return results
