"""The stretch of a text that best shows why a search found it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memkit.text import words

SNIPPET_CHARS = 220
_WINDOW_CHARS = 160  # in which the different words of the query are counted
_MOST_HITS = 200
# The snippet starts at a space that lies between these two distances before its first hit.
_LONGEST_LEAD = 70
_SHORTEST_LEAD = 40
_LEAD_WITHOUT_SPACE = 50  # where there is no such space


class _Hit(NamedTuple):
    start: int
    end: int
    term: str


def _hits(text: str, wanted: set[str]) -> list[_Hit]:
    found = []
    for match in re.finditer(r"[^\W_]+", text):
        word = match[0]
        if words.unspaced(word[0]) or words.unspaced(word[-1]):
            for term in wanted:
                offset = word.casefold().find(term)
                if offset >= 0:
                    found.append(_Hit(match.start() + offset, match.start() + offset + len(term), term))
        elif terms := wanted.intersection([*words.terms(word), word.casefold()]):
            found.append(_Hit(match.start(), match.end(), min(terms)))
    return sorted(found)[:_MOST_HITS]


def _start(text: str, hits: list[_Hit]) -> int:
    def terms_from(first: _Hit) -> int:
        return len({hit.term for hit in hits if first.start <= hit.start < first.start + _WINDOW_CHARS})

    if not hits:
        return 0
    best = max(hits, key=terms_from).start
    space = text.rfind(" ", max(best - _LONGEST_LEAD, 0), max(best - _SHORTEST_LEAD, 0))
    if space >= 0:
        return space + 1
    return max(best - _LEAD_WITHOUT_SPACE, 0)


def _phrase_hits(text: str, phrases: Sequence[str]) -> list[_Hit]:
    found = []
    for phrase in phrases:
        pattern = r"[\W_]*".join(map(re.escape, phrase.split()))
        if match := re.search(rf"(?<![a-z]){pattern}[a-z]*", text, re.IGNORECASE):
            found.append(_Hit(match.start(), match.end(), phrase))
    return sorted(hit for hit in found if hit.end - hit.start <= SNIPPET_CHARS - _LONGEST_LEAD)


def snippet(text: str, query: str, phrases: Sequence[str] = ()) -> str:
    """The stretch with one of these phrases, or else with the most words of the query, each between `**`."""
    text = " ".join(text.split())
    wanted = words.terms(query) or words.words(query)
    hits = _hits(text, set(wanted))
    phrase_hits = _phrase_hits(text, phrases)
    position = _start(text, phrase_hits or hits)
    hits = sorted([*phrase_hits, *hits], key=lambda hit: (hit.start, -hit.end))
    end = position + SNIPPET_CHARS
    pieces = ["…"] if position else []
    for hit in hits:
        if position <= hit.start and hit.end <= end:
            pieces += [text[position : hit.start], f"**{text[hit.start : hit.end]}**"]
            position = hit.end
    pieces.append(text[position:end])
    if end < len(text):
        pieces.append("…")
    return "".join(pieces).replace("****", "")
