"""Searching notes. A query is words, and its phrases are given apart: nothing in it is syntax."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from memkit.access.filters import NO_FILTERS, Filters
from memkit.access.notes import ACTIVE, EVERY
from memkit.access.view import View
from memkit.folder.note import Note
from memkit.knowledge import schemas, showing
from memkit.knowledge.showing import Shown
from memkit.text import quoted, words
from memkit.text.quoted import NO_PHRASES, Phrases
from memkit.text.snippets import snippet

MAX_TERMS = 40
SCORE_DIGITS = 3
_CANDIDATES = 400
_GENERIC_SHARE = 0.5
_CONFIDENCE_SHARE = 0.3  # of the score that depends on confidence
_ELSEWHERE_SHARE = 0.85
_INACTIVE_SHARE = 0.6
_BODY_CHARS = 20_000


class FoundNote(NamedTuple):
    shown: Shown
    score: float

    def snippet(self, query: str, phrases: Phrases = NO_PHRASES) -> str:
        note = self.shown.note
        text = f"{note.title}: {note.body[:_BODY_CHARS]}" if note.body else note.title
        return snippet(text, query, phrases.every)


def _worth(view: View, query: str) -> dict[str, float]:
    terms = list(dict.fromkeys(words.terms(query)))[:MAX_TERMS]
    total = view.notes.total()
    worth = {}
    for term, holders in view.headings.term_counts(terms).items():
        worth[term] = math.log(1 + total / holders)
        if term in words.GENERIC:
            worth[term] *= _GENERIC_SHARE
    return worth


def _containing(view: View, query: str, *, every_status: bool) -> list[Note]:
    """For a query that is part of a word, or only common words."""
    text = query.strip().lower()
    if not text or (len(text) == 1 and text.isascii()):
        return []
    wanted = EVERY if every_status else ACTIVE
    return view.notes.find(wanted._replace(containing=text))


def _score(view: View, note: Note, relevance: float, confidence: float) -> float:
    score = relevance * (1 - _CONFIDENCE_SHARE + _CONFIDENCE_SHARE * confidence)
    if note.scope not in view.scopes:
        score *= _ELSEWHERE_SHARE
    if note.status != "active":
        score *= _INACTIVE_SHARE
    return round(score, SCORE_DIGITS)


def _texts(note: Note) -> list[str]:
    return [note.title, note.body, *note.cues, *(entry.quote for entry in note.evidence if entry.quote)]


def _with_phrases(view: View, query: str, required: Sequence[str], *, every_status: bool) -> list[tuple[Note, float]]:
    """A phrase may be all common words, which the index lacks. So each note is looked at."""
    ranked = view.notes.by_relevance(_worth(view, query), only_active=not every_status, limit=None)
    relevance = {note.path: value for note, value in ranked}
    return [
        (note, 1 + relevance.get(note.path, 0))
        for note in view.notes.find(EVERY if every_status else ACTIVE)
        if quoted.count_found(required, _texts(note)) == len(required)
    ]


def _with_words(view: View, query: str, filters: Filters, *, every_status: bool) -> list[tuple[Note, float]]:
    limit = _CANDIDATES if filters == NO_FILTERS else None
    candidates = view.notes.by_relevance(_worth(view, query), only_active=not every_status, limit=limit)
    return candidates or [(note, 1) for note in _containing(view, query, every_status=every_status)]


def _lifted(found: list[FoundNote], preferred: Sequence[str]) -> list[FoundNote]:
    """Each of these phrases that a note holds lifts it above all that hold fewer."""
    top = max((result.score for result in found), default=0)
    lifted = []
    for shown, score in found:
        lift = top * quoted.count_found(preferred, _texts(shown.note))
        lifted.append(FoundNote(shown, round(score + lift, SCORE_DIGITS)))
    return lifted


def notes(
    view: View, query: str, filters: Filters = NO_FILTERS, *, every_status: bool = False, phrases: Phrases = NO_PHRASES
) -> list[FoundNote]:
    """The best first."""
    if phrases.required:
        candidates = _with_phrases(view, query, phrases.required, every_status=every_status)
    else:
        candidates = _with_words(view, query, filters, every_status=every_status)
    declared = schemas.load(view.memory)
    candidates = [
        (note, relevance)
        for note, relevance in candidates
        if view.walls.can_recall(note.scope, declared.class_of(note.type)) and filters.allows_note(view.walls, note)
    ]
    all_shown = showing.show_all(view, [note for note, _ in candidates])
    found = [
        FoundNote(shown, _score(view, note, relevance, shown.confidence.value))
        for (note, relevance), shown in zip(candidates, all_shown, strict=True)
    ]
    if phrases.preferred:
        found = _lifted(found, phrases.preferred)
    return sorted(found, key=lambda result: result.score, reverse=True)
