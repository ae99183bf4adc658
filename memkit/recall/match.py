"""Which notes are about a prompt or an action. Usually none: a wrong reminder costs more than a missed one.

A term is worth up to 1, by how few notes hold it. A note scores the worth of the terms that it shares with the text,
and more for those that the note keeps coming back to, or that stand side by side in both. One word is never enough
for a prompt.
"""

from __future__ import annotations

import sqlite3
from itertools import pairwise
from math import log
from typing import Any

from memkit.access.view import View
from memkit.folder import files
from memkit.knowledge import postings
from memkit.text import globs, jsontext, words
from memkit.transcripts.action import Action, Write

# The score that a match needs, and the number of terms past which it needs more, since they meet notes by chance.
PROMPT, ACTION = (1.55, 4), (1.6, 25)
ELSEWHERE = 1.5  # times as much, for another project's note
NEAR_BEST = 0.75  # of the best score, for the notes that come with it
GENERIC, BODY, ADJACENT, CENTRAL = 0.65, 0.7, 0.6, 0.45  # of a term's worth
MAX_QUERY_CHARS = 6000
MAX_POSTINGS = 2000
CANDIDATES = 20
# Naming a language says as little about which note applies as a file's ending does.
_WEAK = words.GENERIC | {words.stem(name) for name in ("python", "javascript", "typescript")}


def _worth(term: str, holders: int, total: int) -> float:
    notes = total + 60  # a handful of notes says little about which words are rare
    # Among many notes few words are unique, so the bar for full worth rises more slowly than their number.
    full = log(notes) ** 0.4 * log(min(notes, 150)) ** 0.6
    worth: float = min(log(notes / holders) / full, 1)
    return worth * GENERIC if term in _WEAK or term.isdigit() else worth


def _score(phrases: dict[str, Any], worth: dict[str, float], pairs: set[tuple[str, str]]) -> float:
    headline = [phrases["title"], *phrases["cues"]]
    named = {term for phrase in headline for term in phrase if term in worth}
    if not named:
        return 0
    in_body = sum([worth[term] for term in phrases["body"] if term in worth and term not in named])
    adjacent = {pair for phrase in headline for pair in pairwise(phrase) if pair in pairs}
    side_by_side = sum([(worth[first] + worth[second]) / 2 for first, second in adjacent])
    central = sum([worth[term] for term in phrases["central"] if term in worth])
    return sum([worth[term] for term in named]) + BODY * in_body + ADJACENT * side_by_side + CENTRAL * central


def _candidates(view: View, counts: dict[str, int], worth: dict[str, float], scopes: list[str]) -> list[sqlite3.Row]:
    """The notes that hold most of the rarer terms. The commonest are left out, which bounds the work."""
    chosen, room = {}, MAX_POSTINGS
    for term in sorted(counts, key=counts.__getitem__):
        room -= counts[term]
        if room < 0:
            break
        chosen[term] = worth[term]
    query = f"""SELECT {postings.COLUMNS}, phrases FROM (
        SELECT * FROM (
            SELECT row, sum(terms.weight * wanted.value) AS score FROM json_each(?) wanted
            CROSS JOIN terms ON term = wanted.key GROUP BY row ORDER BY score DESC LIMIT 300
        ) CROSS JOIN notes USING (row)
        WHERE status = 'active' AND (scope IN (SELECT value FROM json_each(?)) OR class IN ('project', 'reference'))
        ORDER BY score DESC LIMIT {CANDIDATES}
    ) CROSS JOIN contents USING (row)"""
    return view.memory.db.execute(query, (jsontext.dumps(chosen), jsontext.dumps(scopes))).fetchall()


def passing(view: View, text: str, bar: tuple[float, int], scopes: list[str]) -> list[tuple[float, sqlite3.Row]]:
    """The notes that clear the bar, with their scores, best first. `scopes` are those that apply."""
    half = MAX_QUERY_CHARS // 2
    terms = words.terms(text if len(text) <= MAX_QUERY_CHARS else f"{text[:half]} {text[-half:]}")
    counts = postings.frequencies(view.memory, sorted(set(terms)))
    if not counts:
        return []
    total = view.memory.db.execute("SELECT count(*) FROM notes").fetchone()[0]
    worth = {term: _worth(term, holders, total) for term, holders in counts.items()}
    pairs = set(pairwise(terms))
    least, usual_terms = bar
    threshold = least * (1 + 0.15 * log(max(len(set(terms)) / usual_terms, 1)))
    scored = []
    for row in _candidates(view, counts, worth, scopes):
        score = _score(jsontext.loads(row["phrases"]), worth, pairs)
        if row["scope"] not in scopes:
            score = score / ELSEWHERE if view.reached_by(row["scope"], row["class"]) else 0
        if score >= threshold:
            scored.append((round(score, 6), row["weight"], row["id"], row))
    scored.sort(key=lambda entry: entry[:3], reverse=True)
    return [(score, row) for score, _, _, row in scored]


def about(view: View, text: str, bar: tuple[float, int]) -> list[sqlite3.Row]:
    scored = passing(view, text, bar, view.scopes)
    return [row for score, row in scored if score >= NEAR_BEST * scored[0][0]]


def reopened(view: View, text: str) -> list[sqlite3.Row]:
    """This project's decisions and research that turned down something which the text names."""
    terms = set(words.terms(text[: 4 * MAX_QUERY_CHARS]))
    return [
        row for row in postings.triggered(view, "turned down", sorted(terms)) if terms.issuperset(row["value"].split())
    ]


def _tail(word: str) -> str:
    """A path's last parts. Its upper folders are the same for half the project, and say nothing of this file."""
    return word if " " in word else "/".join(word.split("/")[-2:])


def for_action(view: View, action: Action) -> list[sqlite3.Row]:
    from memkit.text import shell

    write = action.writes[0] if action.writes else Write("", "")
    if action.plan or "/plans/" in write.path:
        return reopened(view, action.plan or write.text) + about(view, action.plan or write.text, PROMPT)
    if ">" in action.command.replace("2>", "") and "<<" in action.command:  # a here-document written to a file
        return about(view, action.command, ACTION)
    if action.command:
        doing = [one for one in shell.commands(action.command[:MAX_QUERY_CHARS]) if not shell.only_looks(one)]
        return about(view, " ".join([_tail(word) for command in doing for word in command]), ACTION)
    if not write.path or files.inside(write.path, view.memory.root):
        return []
    path = view.relative(write.path)
    covering = postings.triggered(view, "path", globs.keys_of_path(path))
    covering = [row for row in covering if globs.path_matches(row["value"], path)]
    narrowest_first = sorted(covering, key=lambda row: -len(row["value"].replace("*", "")))
    return [*narrowest_first, *about(view, f"{_tail(path)}\n{write.text}", ACTION)]
