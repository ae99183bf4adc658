"""Which notes hold which terms: the inverted index behind search, recall and near-duplicates."""

from __future__ import annotations

import sqlite3
from typing import Any

from memkit.access.view import View
from memkit.knowledge.note import Note
from memkit.store.memory import Memory
from memkit.text import jsontext, words

BODY_WEIGHT = 0.4
MAX_BODY_TERMS = 200
COLUMNS = "row, id, type, class, title, scope, maturity, origin, label, weight"  # of a note, as hooks need it


def phrases_of(note: Note) -> dict[str, Any]:
    headline = " ".join([note.title, *note.listed("cues")])
    title, cues = words.terms(note.title), [terms for cue in note.listed("cues") if (terms := words.terms(cue))]
    body = list(dict.fromkeys(words.terms(note.body[:20_000])))[:MAX_BODY_TERMS]
    named, parts = {term for part in (title, *cues) for term in part}, [set(part) for part in (title, *cues, body)]
    return {
        "title": title,
        "cues": cues,
        "body": body,
        "central": sorted(term for term in named if sum([term in part for part in parts]) > 1),
        "topics": {words.stem(word): word for word in reversed(words.words(headline)) if _is_topic(word)},
    }


def _is_topic(word: str) -> bool:
    return (
        len(word) > 2 and word not in words.STOP_WORDS and not word.isdigit() and words.stem(word) not in words.GENERIC
    )


def weights(phrases: dict[str, Any]) -> dict[str, float]:
    headline = [*phrases["title"], *(term for cue in phrases["cues"] for term in cue)]
    return {**dict.fromkeys(phrases["body"], BODY_WEIGHT), **dict.fromkeys(headline, 1.0)}


def add(memory: Memory, row: int, note: Note) -> None:
    db, phrases = memory.db, phrases_of(note)
    db.execute(
        "INSERT INTO contents VALUES (?, ?, ?, ?)", (row, jsontext.dumps(note.meta), note.body, jsontext.dumps(phrases))
    )
    found = weights(phrases)
    db.executemany("INSERT INTO terms VALUES (?, ?, ?)", [(term, row, weight) for term, weight in found.items()])
    query = "INSERT INTO vocabulary VALUES (?, 1) ON CONFLICT (term) DO UPDATE SET notes = notes + 1"
    db.executemany(query, [(term,) for term in found])


def remove(memory: Memory, row: int) -> None:
    db = memory.db
    for (phrases,) in db.execute("SELECT phrases FROM contents WHERE row = ?", (row,)).fetchall():
        found = weights(jsontext.loads(phrases))
        db.executemany("DELETE FROM terms WHERE term = ? AND row = ?", [(term, row) for term in found])
        db.executemany("UPDATE vocabulary SET notes = notes - 1 WHERE term = ?", [(term,) for term in found])


def frequencies(memory: Memory, terms: list[str]) -> dict[str, int]:
    """How many notes hold each of these terms, for those that some note holds."""
    query = "SELECT term, notes FROM vocabulary WHERE term IN (SELECT value FROM json_each(?)) AND notes > 0"
    return dict(memory.db.execute(query, (jsontext.dumps(terms),)).fetchall())


def assign_topics(memory: Memory, rows: list[int]) -> None:
    """A note's topic is the word of its title and cues that it shares with the most other notes."""
    query = "SELECT row, json_extract(phrases, '$.topics') FROM contents WHERE row IN (SELECT value FROM json_each(?))"
    choices = {row: jsontext.loads(topics) for row, topics in memory.db.execute(query, (jsontext.dumps(rows),))}
    shared = frequencies(memory, list({term for topics in choices.values() for term in topics}))
    memory.db.executemany(
        "UPDATE notes SET topic = ? WHERE row = ?",
        [
            (topics[max(topics, key=lambda t: (shared.get(t, 0), t))] if topics else "", row)
            for row, topics in choices.items()
        ],
    )


def holding(memory: Memory, terms: list[str], limit: int) -> list[int]:
    """The rows that hold the most, and the rarest, of these terms."""
    counts = frequencies(memory, terms)
    rarest = {term: 1 / (3 + counts[term]) ** 0.5 for term in sorted(counts, key=counts.__getitem__)[:60]}
    query = """SELECT row FROM json_each(?) wanted CROSS JOIN terms ON term = wanted.key
        GROUP BY row ORDER BY sum(weight * wanted.value) DESC LIMIT ?"""
    return [row for (row,) in memory.db.execute(query, (jsontext.dumps(rarest), limit))]


def triggered(view: View, kind: str, keys: list[str]) -> list[sqlite3.Row]:
    """The active notes of this place that have a trigger filed under one of these keys, each with its `value`."""
    query = f"""SELECT DISTINCT {COLUMNS}, value FROM triggers CROSS JOIN notes USING (row)
        WHERE kind = ? AND key IN (SELECT value FROM json_each(?)) AND status = 'active'
        AND scope IN (SELECT value FROM json_each(?)) ORDER BY weight DESC, id"""
    return view.memory.db.execute(query, (kind, jsontext.dumps(keys), jsontext.dumps(view.scopes))).fetchall()
