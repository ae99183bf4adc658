"""Which notes are about a text. Usually none: a wrong reminder costs more than a missed one.

A term is worth up to 1, by how few notes hold it. A note scores the worth of the terms that it shares with the text,
and more for those that the note keeps coming back to, or that stand side by side in both. One word is never enough
for a prompt.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import log
from typing import NamedTuple

from memkit.access.headings import Heading, Phrases
from memkit.access.view import View
from memkit.text import words


class Bar(NamedTuple):
    score: float  # that a match needs
    usual_terms: int  # a text with more terms needs more, since they meet notes by chance


PROMPT = Bar(1.55, 4)
ACTION = Bar(1.6, 25)
MAX_QUERY_CHARS = 6000

_LONG_TEXT_RISE = 0.15
_ELSEWHERE = 1.5  # the score of another project's note is divided by this
_NEAR_BEST = 0.75  # of the best score, for the notes that come with it
# Shares of a term's worth
_WEAK_SHARE = 0.65
_BODY_SHARE = 0.7
_USUAL_BODY_TERMS = 50  # a longer body shares words with any text, so each counts for less
_ADJACENT_SHARE = 0.6
_CENTRAL_SHARE = 0.45
_ASSUMED_NOTES = 60  # added to the count, as a handful of notes says little about which words are rare
_MANY_NOTES = 150  # from here few words are unique, so the bar for full worth rises more slowly
_GROWING_PART = 0.4
_MAX_POSTINGS = 2000
_CANDIDATES = 20
_MAX_PLAN_CHARS = 24_000
_SCORE_DIGITS = 6
# Naming a language says as little about which note applies as a file's ending does.
_WEAK = words.GENERIC | {words.stem(name) for name in ("python", "javascript", "typescript")}


def _worth(term: str, holders: int, total: int) -> float:
    notes = total + _ASSUMED_NOTES
    full_rarity = log(notes) ** _GROWING_PART * log(min(notes, _MANY_NOTES)) ** (1 - _GROWING_PART)
    worth: float = min(log(notes / holders) / full_rarity, 1)
    if term in _WEAK or term.isdigit():
        return worth * _WEAK_SHARE
    return worth


def _score(phrases: Phrases, worth: dict[str, float], pairs: set[tuple[str, str]]) -> float:
    headline = [phrases.title, *phrases.cues]
    named = {term for phrase in headline for term in phrase if term in worth}
    if not named:
        return 0
    adjacent = {pair for phrase in headline for pair in pairwise(phrase) if pair in pairs}
    score = sum(worth[term] for term in named)
    body_share = _BODY_SHARE * min(_USUAL_BODY_TERMS / max(len(phrases.body), 1), 1)
    score += body_share * sum(worth[term] for term in phrases.body if term in worth and term not in named)
    score += _ADJACENT_SHARE * sum((worth[first] + worth[second]) / 2 for first, second in adjacent)
    score += _CENTRAL_SHARE * sum(worth[term] for term in phrases.central if term in worth)
    return score


def _rarest(counts: dict[str, int]) -> list[str]:
    """The commonest terms are left out of the search for candidates, which bounds the work."""
    chosen = []
    room = _MAX_POSTINGS
    for term in sorted(counts, key=lambda term: counts[term]):
        room -= counts[term]
        if room < 0:
            break
        chosen.append(term)
    return chosen


def without_links_and_name(text: str, project: str) -> str:
    """Links and the project's own name split into words that match, though they say nothing of the work."""
    if "://" in text:
        text = re.sub(r"(?:https?)?://\S+", " ", text)
    name = project.replace("\\", "/").rpartition("/")[2]
    if name and name.lower() in text.lower():
        text = re.sub(rf"(?i)\b{re.escape(name)}\b", " ", text)
    return text


def _both_ends(text: str) -> str:
    half = MAX_QUERY_CHARS // 2
    return text if len(text) <= MAX_QUERY_CHARS else f"{text[:half]} {text[-half:]}"


@lru_cache(maxsize=1)  # a hook asks twice about one text: for notes, and with a lower bar for topics
def _candidates(view: View, terms: tuple[str, ...], scopes: tuple[str, ...]) -> list[tuple[float, Heading]]:
    """The notes that hold most of these terms, with their scores."""
    counts = view.headings.term_counts(sorted(set(terms)))
    if not counts:
        return []
    total = view.headings.total()
    worth = {term: _worth(term, holders, total) for term, holders in counts.items()}
    pairs = set(pairwise(terms))
    searched = {term: worth[term] for term in _rarest(counts)}
    found = []
    for note, phrases in view.headings.best_by_terms(searched, scopes, _CANDIDATES):
        score = _score(phrases, worth, pairs)
        if note.scope not in scopes:
            score /= _ELSEWHERE
        found.append((score, note))
    return found


def scored_matches(view: View, text: str, bar: Bar, scopes: Sequence[str]) -> list[tuple[float, Heading]]:
    """The notes that clear the bar, with their scores, best first. `scopes` are those that apply."""
    terms = words.terms(_both_ends(text))
    excess = max(len(set(terms)) / bar.usual_terms, 1)
    threshold = bar.score * (1 + _LONG_TEXT_RISE * log(excess))
    candidates = _candidates(view, tuple(terms), tuple(scopes))
    found = [(round(score, _SCORE_DIGITS), note) for score, note in candidates if score >= threshold]
    return sorted(found, key=lambda match: (match[0], match[1].weight, match[1].id), reverse=True)


def about(view: View, text: str, bar: Bar) -> list[Heading]:
    """The best match, and those that score nearly as well."""
    matches = scored_matches(view, text, bar, view.scopes)
    best = max((score for score, _ in matches), default=0)
    return [note for score, note in matches if score >= _NEAR_BEST * best]


def reopened(view: View, text: str) -> list[Heading]:
    """This project's decisions and research that turned down something which the text names."""
    terms = set(words.terms(text[:_MAX_PLAN_CHARS]))
    triggered = view.headings.triggered("turned down", sorted(terms))
    return [note for note, option in triggered if terms.issuperset(option.split())]
