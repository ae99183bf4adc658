"""Notes that say the same, or the opposite. Only notes that share a rare term are ever compared."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from memkit.folder.note import Note
from memkit.knowledge import exceptions, lookup
from memkit.text import words

Relation = Literal["duplicate", "contradiction"]

_RARE_TERMS = 4  # of each title
NEIGHBOURS = 15  # in a term's list, so that a common term cannot make the work quadratic
_BODY_CHARS = 600
_SHARED_TERMS_OF_A_REWORDING = 4

# How alike two titles must be
_RELATED_AT = 0.25
_SAME_SUBJECT_AT = 0.5
_DUPLICATE_AT = 0.6
# The same, with their cues and bodies
_WHOLE_DUPLICATE_AT = 0.5

_DENIAL = re.compile(r"(?i)\b(?:never|not|no|don'?t|avoid|without|instead of|rather than|stop|ban)\b|不要|禁止")
_DENIAL_TERMS = set(words.terms("never always avoid without instead rather stop ban"))
_CHOSEN = re.compile(r"(?i)\b(?:use|uses|prefer) (\S+)")
_CLAUSE = re.compile(r"[,;:.，。]\s|[，。]|\s(?:but|and)\s|(?<![Nn]ever)(?<!not)(?<!n't)\suse\s")
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, start=2)}
# Choices of which one rules out the others.
_RIVAL_WORDS = (
    "tabs spaces",
    "single double",
    "npm pnpm yarn bun",
    "pip poetry uv conda",
    "merge rebase squash",
    "british american",
    "enable disable",
    "relative absolute",
    "lowercase uppercase",
    "camelcase snake kebab pascalcase",
)
_RIVALS = [{words.stem(word) for word in group.split()} for group in _RIVAL_WORDS]


class Pair(NamedTuple):
    relation: Relation
    first: Note
    second: Note


class _Title(NamedTuple):
    terms: set[str]
    denied: set[str]  # the terms that follow a negation
    choices: set[str]  # the terms that stand where a title names what was chosen: last, or after "use"


class _Reading(NamedTuple):
    note: Note
    title: _Title

    def all_terms(self) -> set[str]:
        rest = " ".join([*self.note.cues, self.note.body[:_BODY_CHARS]])
        return self.title.terms | set(words.terms(rest))


@functools.cache
def _read_title(title: str) -> _Title:
    with_digits = re.sub(r"[a-z]+", lambda word: _DIGITS.get(word[0], word[0]), title)
    terms = set(words.terms(with_digits)) | set(re.findall(r"\d+", with_digits))
    denied: set[str] = set()
    for clause in _CLAUSE.split(title):
        if denial := _DENIAL.search(clause):
            denied.update(words.terms(clause[denial.end() :]))
    choices = {*words.terms(title)[-1:], *words.terms(" ".join(_CHOSEN.findall(title)))}
    return _Title(terms, denied, choices)


def _are_rivals(first: set[str], second: set[str]) -> bool:
    return any(group & first and group & second for group in _RIVALS)


def _relation_by_difference(first: _Title, second: _Title) -> Relation | None:
    """For titles on one subject, where one denies what the other says, or one term is swapped for another."""
    shared = first.terms & second.terms
    if (first.denied ^ second.denied) & (shared - words.GENERIC):
        return "contradiction"
    only_first = first.terms - shared - words.GENERIC
    only_second = second.terms - shared - words.GENERIC
    if _are_rivals(only_first - first.denied, only_second - second.denied):
        return "contradiction"
    if len(only_first) != 1 or len(only_second) != 1:
        return None
    # One word swapped in a long title is a rewording. In a short title, or if it is a number, it is a conflict.
    swaps_number = any(term.isdigit() for term in only_first | only_second)
    if len(shared) >= _SHARED_TERMS_OF_A_REWORDING and not swaps_number:
        return "duplicate"
    return "contradiction"


def titles_contradict(first_title: str, second_title: str) -> bool:
    """Whether one title forbids what the other asks for, or they choose differently.

    The brief reports the result, so this test is stricter than the work list's.
    """
    first, second = _read_title(first_title), _read_title(second_title)
    if lookup.likeness(first.terms, second.terms) < _SAME_SUBJECT_AT:
        return False
    shared = first.terms & second.terms
    only_first = first.terms - shared - words.GENERIC - _DENIAL_TERMS
    only_second = second.terms - shared - words.GENERIC - _DENIAL_TERMS
    if (first.denied ^ second.denied) & (shared - words.GENERIC):
        forbids_something_else = only_first and only_second and (first.denied | second.denied) - shared - words.GENERIC
        return not forbids_something_else
    only_first -= first.denied
    only_second -= second.denied
    if _are_rivals(only_first, only_second):
        return True
    if len(only_first) != 1 or len(only_second) != 1:
        return False
    if all(term.isdigit() for term in only_first | only_second):
        return True
    swaps_choice = only_first <= first.choices and only_second <= second.choices
    return swaps_choice and len(shared) < _SHARED_TERMS_OF_A_REWORDING


def are_settled(first: Note, second: Note) -> bool:
    """Whether one is an exception to the other, or has been said to hold beside it."""
    for one, other in ((first, second), (second, first)):
        if other.id in one.compatible or (other.id in one.supersedes and exceptions.is_exception(one, other)):
            return True
    return False


def _relation(first: _Reading, second: _Reading) -> Relation | None:
    likeness = lookup.likeness(first.title.terms, second.title.terms)
    if likeness < _RELATED_AT:
        return None
    if likeness >= _SAME_SUBJECT_AT:
        relation = _relation_by_difference(first.title, second.title)
        if relation:
            return relation
    if likeness >= _DUPLICATE_AT or lookup.likeness(first.all_terms(), second.all_terms()) >= _WHOLE_DUPLICATE_AT:
        return "duplicate"
    return None


def rarest_shared(terms: Iterable[str], counts: Mapping[str, int]) -> list[str]:
    """The rarest few of a title's terms that another note has too. `counts` says how many notes have each term."""
    shared = [term for term in terms if counts[term] > 1]
    shared.sort(key=lambda term: (counts[term], term))
    return shared[:_RARE_TERMS]


def related(notes: list[Note]) -> Iterator[Pair]:
    readings = [_Reading(note, _read_title(note.title)) for note in notes]
    counts = Counter(term for reading in readings for term in reading.title.terms)
    earlier_with_term: dict[str, list[int]] = defaultdict(list)
    for position, reading in enumerate(readings):
        candidates = set()
        for term in rarest_shared(reading.title.terms, counts):
            candidates.update(earlier_with_term[term][-NEIGHBOURS:])
            earlier_with_term[term].append(position)
        for earlier in sorted(candidates):
            relation = _relation(readings[earlier], reading)
            if relation and not are_settled(readings[earlier].note, reading.note):
                yield Pair(relation, readings[earlier].note, reading.note)
