"""Notes that say the same, or the opposite. Only notes that share a rare term are ever compared."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from memkit.knowledge import lookup
from memkit.knowledge.note import Note
from memkit.text import words

RARE_TERMS = 4  # of each title
NEIGHBOURS = 15  # in a term's list, so that a common term cannot make the work quadratic
ALIKE = 0.6
_DENIAL = re.compile(r"(?i)\b(?:never|not|no|don'?t|avoid|without|instead of|rather than|stop|ban)\b|不要|禁止")
_NUMBERS = {word: str(n) for n, word in enumerate("two three four five six seven eight nine ten".split(), 2)}
_CLAUSE = re.compile(r"[,;:.，。]\s|[，。]|\s(?:but|use|and)\s")


@dataclass
class _Reading:
    note: Note
    title: set[str]
    denied: set[str]  # the terms that follow a negation

    @property
    def everything(self) -> set[str]:
        return self.title | set(words.terms(" ".join([*self.note.listed("cues"), self.note.body[:600]])))


def _read(note: Note) -> _Reading:
    written = re.sub(r"[a-z]+", lambda word: _NUMBERS.get(word[0], word[0]), note.title)
    title = set(words.terms(written)) | set(re.findall(r"\d+", written))
    denied = {
        term
        for clause in _CLAUSE.split(note.title)
        for tail in _DENIAL.split(clause, 1)[1:]
        for term in words.terms(tail)
    }
    return _Reading(note, title, denied)


def _relation(first: _Reading, second: _Reading) -> str:
    alike = lookup.likeness(first.title, second.title)
    if alike < 0.25:
        return ""
    shared = first.title & second.title
    ours, theirs = first.title - shared - words.GENERIC, second.title - shared - words.GENERIC
    flipped = (first.denied ^ second.denied) & (shared - words.GENERIC)
    if alike >= 0.5 and (flipped or len(ours) == len(theirs) == 1):
        # One thing swapped for another ("tabs", "spaces"; "3", "5") is a conflict unless the rest is long and the same.
        reworded = not flipped and len(shared) >= 4 and not any(term.isdigit() for term in ours | theirs)
        return "duplicate" if reworded else "contradiction"
    return "duplicate" if alike >= ALIKE or lookup.likeness(first.everything, second.everything) >= 0.5 else ""


def related(notes: list[Note]) -> Iterator[tuple[str, Note, Note]]:
    """Yields `duplicate` or `contradiction`, and the two notes."""
    readings = [_read(note) for note in notes]
    counts = Counter(term for reading in readings for term in reading.title)
    lists: dict[str, list[int]] = defaultdict(list)
    for number, reading in enumerate(readings):
        shared = sorted((term for term in reading.title if counts[term] > 1), key=lambda term: (counts[term], term))
        candidates = set()
        for term in shared[:RARE_TERMS]:
            candidates.update(lists[term][-NEIGHBOURS:])
            lists[term].append(number)
        for other in sorted(candidates):
            if relation := _relation(readings[other], reading):
                yield relation, readings[other].note, reading.note
