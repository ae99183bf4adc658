"""Searching past sessions by BM25. Each is scored both as a whole and by its best passage."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from memkit.access.filters import Filters
from memkit.access.sessions import Hit, Session
from memkit.access.view import View
from memkit.capture import catch_up, mirror
from memkit.errors import MemkitError
from memkit.folder.kinds import PRIVATE_CLASSES
from memkit.recall.search import MAX_TERMS, SCORE_DIGITS
from memkit.text import words
from memkit.text.quoted import NO_PHRASES, Phrases
from memkit.transcripts.items import Item

_K1, _B = 1.2, 0.75  # BM25's usual constants
_LEAST_PASSAGE_SCORE = 0.01
_ACTION_SHARE = 0.5  # of a passage's score, for a command or an edit
_CAPTURE_SECONDS = 2


class FoundSession(NamedTuple):
    session: Session
    item: Item  # its best passage
    score: float


class _Passage(NamedTuple):
    phrases: int  # how many of the query's phrases it holds
    score: float
    item: int


def _terms(query: str) -> list[str]:
    """The query's words, and for unspaced scripts, its pairs of characters."""
    spoken = words.words(query)
    plain = [word for word in spoken if not words.unspaced(word[0]) and word not in words.STOP_WORDS]
    pairs = [" ".join(term) for term in words.terms(query) if words.unspaced(term[0])]
    return list(dict.fromkeys([*plain, *pairs] or spoken))[:MAX_TERMS]


def _bm25(hits: list[Hit], sessions: dict[int, Session]) -> dict[int, float]:
    """What one phrase adds to each session that holds it."""
    counts = Counter(hit.session_row for hit in hits)
    usual_size = sum(session.passages for session in sessions.values()) / len(sessions)
    rarity = math.log(1 + (len(sessions) - len(counts) + 0.5) / (len(counts) + 0.5))
    scores = {}
    for row, count in counts.items():
        length = 1 - _B + _B * sessions[row].passages / usual_size
        scores[row] = rarity * count * (_K1 + 1) / (count + _K1 * length)
    return scores


def _passage_score(hit: Hit) -> float:
    score = max(hit.score, _LEAST_PASSAGE_SCORE)
    return score * _ACTION_SHARE if hit.kind in ("command", "edit") else score


def _hits(view: View, phrase: str, sessions: dict[int, Session], filters: Filters) -> list[Hit]:
    return [
        hit
        for hit in view.sessions.hits(phrase)
        if hit.session_row in sessions
        and filters.allows_period(hit.time, hit.time)
        and filters.type in (None, hit.kind)
    ]


def find(view: View, query: str, filters: Filters, limit: int, phrases: Phrases = NO_PHRASES) -> list[FoundSession]:
    if view.classes is not None and not set(PRIVATE_CLASSES) <= set(view.classes):
        raise MemkitError(
            "Sessions hold the user's own words, so a skill needs to read `user` and `feedback` for them."
        )
    mirror.refresh(view.memory)
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    sessions = {session.row: session for session in view.sessions.find(Filters(project=filters.project))}
    session_scores: dict[int, float] = defaultdict(float)
    passages: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))  # by session, then by item
    wanted = phrases.every[:MAX_TERMS]
    phrases_in_session: Counter[int] = Counter()
    phrases_in_item: Counter[int] = Counter()
    for phrase in dict.fromkeys([*_terms(query), *wanted]):
        hits = _hits(view, phrase, sessions, filters)
        if not hits:
            continue
        if phrase in wanted:
            phrases_in_session.update({hit.session_row for hit in hits})
            phrases_in_item.update(hit.item for hit in hits)
        for hit in hits:
            passages[hit.session_row][hit.item] += _passage_score(hit)
        for row, score in _bm25(hits, sessions).items():
            session_scores[row] += score
    if phrases.required:
        passages = {row: items for row, items in passages.items() if phrases_in_session[row] == len(wanted)}
    best = {
        row: max(_Passage(phrases_in_item[item], score, item) for item, score in items.items())
        for row, items in passages.items()
    }
    top_session = max(session_scores.values(), default=1)
    top_passage = max((passage.score for passage in best.values()), default=1)
    # The words earn at most 1, so each phrase lifts a session above all that hold fewer.
    scores = {
        row: phrases_in_session[row] + (session_scores[row] / top_session + passage.score / top_passage) / 2
        for row, passage in best.items()
    }
    rows = sorted(scores, key=lambda row: (-scores[row], sessions[row].path))[:limit]
    return [
        FoundSession(sessions[row], view.sessions.item(best[row].item), round(scores[row], SCORE_DIGITS))
        for row in rows
    ]
