"""Checking that a person really said what a note quotes."""

from __future__ import annotations

import sqlite3

from memkit.access.view import View
from memkit.capture import ranking
from memkit.text import words

MIN_WORDS = 4
_ASSENT = frozenset(
    """yep yup nope k y n go ahead continue proceed approved approve good great fine nice cool perfect right correct
    agreed agree sounds looks lgtm thank thx hi hello try private redacted recommended ja nein si oui non да нет
    好 的 是 对 继 续 は い""".split()
)


def _long_enough(spoken: list[str]) -> bool:
    return sum(0.5 if words.unspaced(word[0]) else 1 for word in spoken) >= MIN_WORDS


def has_substance(spoken: list[str]) -> bool:
    return any(word not in words.STOP_WORDS and word not in _ASSENT and not word.isdigit() for word in spoken)


def sources(view: View, quote: str) -> list[sqlite3.Row]:
    """The utterances that bear this quote out: the running session's first, then the newest."""
    spoken = words.words(quote)
    if not has_substance(spoken):
        return []
    ranking.refresh(view.memory)
    match = "instr(' ' || normal || ' ', ' ' || :quote || ' ')" if _long_enough(spoken) else "normal = :quote"
    rows = view.memory.db.execute(
        f"""SELECT item, ref, time, key, normal, s.id AS row, s.session, project, cwd
        FROM ranks JOIN items i ON i.id = item JOIN sessions s ON s.id = i.session
        WHERE {match} AND (kind = 'said' OR :scripts) ORDER BY s.session = :session DESC, time DESC, i.id DESC""",
        {"quote": " ".join(spoken), "scripts": view.config["learn_from_headless"], "session": view.session},
    )
    hidden = view.hidden_sessions()
    return [row for row in rows if row["row"] not in hidden]


def why_not(quote: str) -> str:
    spoken = words.words(quote)
    if not has_substance(spoken):
        return "it is mere assent; quote the words that state the point"
    if not _long_enough(spoken):
        return f"it is under {MIN_WORDS} words and not a whole message"
    return "no captured message from the user has these words, unbroken and in this order"
