"""Notes that say the same, or the opposite. Only notes that share a rare term are ever compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memkit.folder.note import Note
from memkit.knowledge import lookup
from memkit.text import words

Relation = Literal["duplicate", "contradiction"]

_RARE_TERMS = 4  # of each title
_NEIGHBOURS = 15  # in a term's list, so that a common term cannot make the work quadratic
_BODY_CHARS = 600
_SHARED_TERMS_OF_A_REWORDING = 4

# How alike two titles must be
_RELATED_AT = 0.25
_SAME_SUBJECT_AT = 0.5
_DUPLICATE_AT = 0.6
# The same, with their cues and bodies
_WHOLE_DUPLICATE_AT = 0.5

_DENIAL = re.compile(r"(?i)\b(?:never|not|no|don'?t|avoid|without|instead of|rather than|stop|ban)\b|不要|禁止")
_CLAUSE = re.compile(r"[,;:.，。]\s|[，。]|\s(?:but|use|and)\s")
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, start=2)}


class Pair(NamedTuple):
    relation: Relation
    first: Note
    second: Note


class _Reading(NamedTuple):
    note: Note
    title: set[str]
    denied: set[str]  # the terms that follow a negation

    def all_terms(self) -> set[str]:
        rest = " ".join([*self.note.cues, self.note.body[:_BODY_CHARS]])
        return self.title | set(words.terms(rest))


def _read(note: Note) -> _Reading:
    with_digits = re.sub(r"[a-z]+", lambda word: _DIGITS.get(word[0], word[0]), note.title)
    title = set(words.terms(with_digits)) | set(re.findall(r"\d+", with_digits))
    denied: set[str] = set()
    for clause in _CLAUSE.split(note.title):
        if denial := _DENIAL.search(clause):
            denied.update(words.terms(clause[denial.end() :]))
    return _Reading(note, title, denied)


def _relation_by_difference(first: _Reading, second: _Reading) -> Relation | None:
    """For titles on one subject, where one denies what the other says, or one term is swapped for another."""
    shared = first.title & second.title
    if (first.denied ^ second.denied) & (shared - words.GENERIC):
        return "contradiction"
    only_first = first.title - shared - words.GENERIC
    only_second = second.title - shared - words.GENERIC
    if len(only_first) != 1 or len(only_second) != 1:
        return None
    # A swap ("tabs", "spaces"; "3", "5") is a conflict, unless it is of words and the rest is long and the same.
    swaps_number = any(term.isdigit() for term in only_first | only_second)
    if len(shared) >= _SHARED_TERMS_OF_A_REWORDING and not swaps_number:
        return "duplicate"
    return "contradiction"


def _relation(first: _Reading, second: _Reading) -> Relation | None:
    likeness = lookup.likeness(first.title, second.title)
    if likeness < _RELATED_AT:
        return None
    if likeness >= _SAME_SUBJECT_AT:
        relation = _relation_by_difference(first, second)
        if relation:
            return relation
    if likeness >= _DUPLICATE_AT or lookup.likeness(first.all_terms(), second.all_terms()) >= _WHOLE_DUPLICATE_AT:
        return "duplicate"
    return None


def related(notes: list[Note]) -> Iterator[Pair]:
    readings = [_read(note) for note in notes]
    counts = Counter(term for reading in readings for term in reading.title)
    earlier_with_term: dict[str, list[int]] = defaultdict(list)
    for position, reading in enumerate(readings):
        shared = [term for term in reading.title if counts[term] > 1]
        shared.sort(key=lambda term: (counts[term], term))
        candidates = set()
        for term in shared[:_RARE_TERMS]:
            candidates.update(earlier_with_term[term][-_NEIGHBOURS:])
            earlier_with_term[term].append(position)
        for earlier in sorted(candidates):
            if relation := _relation(readings[earlier], reading):
                yield Pair(relation, readings[earlier].note, reading.note)
