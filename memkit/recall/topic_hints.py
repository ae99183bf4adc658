"""Bringing a topic's titles when a prompt or an action is about it, in a session whose brief had no room for them."""

from collections import Counter

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.hosts.host import Limit
from memkit.knowledge import topics
from memkit.recall import match
from memkit.store import usage
from memkit.store.session_state import SessionState
from memkit.text import words

MAX_TOPICS = 2
MAX_CHARS = 3000
_LINE_SCORE = 1.5  # one word of a topic's own name, or two of its line
_NAME_WORTH = 1.5
_GENERIC_WORTH = 0.3
_TOPICS_PER_TERM = 2  # a term in more lines than this says less about each
_USUAL_TERMS = 30  # a longer text meets a line by chance, and must match more of it
_NOTE_SHARE = 0.65  # of the score that would bring a note by itself
_SEVERAL_NOTES = 2


def _by_line(view: View, text: str) -> dict[str, float]:
    """A score for each topic whose name and line match, where 1 is just enough."""
    terms = set(words.terms(text[: match.MAX_QUERY_CHARS]))
    worth_by_topic = {}
    for name, line in topics.lines_here(view).items():
        worth = dict.fromkeys(terms.intersection(line.terms), 1.0)
        worth |= dict.fromkeys(terms.intersection(line.name_terms), _NAME_WORTH)
        worth_by_topic[name] = worth
    holders = Counter(term for worth in worth_by_topic.values() for term in worth)
    needed = _LINE_SCORE * max(len(terms) / _USUAL_TERMS, 1) ** 0.5
    scores: dict[str, float] = {}
    for name, worth in worth_by_topic.items():
        score = 0.0
        for term, value in worth.items():
            if term in words.GENERIC:
                value = _GENERIC_WORTH
            score += value * min(_TOPICS_PER_TERM / holders[term], 1)
        if score >= needed:
            scores[name] = score / needed
    return scores


def _by_notes(view: View, text: str, bar: match.Bar) -> dict[str, float]:
    """A score for each topic of which several notes match, though perhaps none well enough by itself."""
    matches = match.scored_matches(view, text, bar._replace(score=bar.score * _NOTE_SHARE), view.scopes)
    counts = Counter(name for _, note in matches if note.scope in view.scopes for name in note.topics.split())
    return {name: number / _SEVERAL_NOTES for name, number in counts.items() if number >= _SEVERAL_NOTES}


def _titles(view: View, name: str, notes: list[Heading]) -> str:
    from memkit.recall.entries import Entries  # most prompts and calls match no topic

    entries = Entries(view)
    lines = [entries.text(note, mark_unconfirmed=True) for note in notes]
    return "\n".join([f"[memkit] The user's notes on {name}, which the brief had no room for:", *lines])


def matching(view: View, text: str, bar: match.Bar) -> list[str]:
    """The names of the few topics that a text is most about, best first."""
    scores = _by_line(view, text)
    for name, score in _by_notes(view, text, bar).items():
        scores[name] = scores.get(name, 0) + score
    return sorted(scores, key=lambda name: (-scores[name], name))[:MAX_TOPICS]


def deliver(view: View, state: SessionState, names: list[str], limit: Limit) -> str:
    """A hint for each topic that is new to the session: the titles of its notes if they fit, or else its name."""
    known = state.known_notes()
    room = min(limit.size, MAX_CHARS)
    hints: list[str] = []
    for name in dict.fromkeys(names):
        notes = [note for note in view.headings.in_topic(name) if not known.has(note.id, note.title)]
        if not notes:
            continue
        titles = _titles(view, name, notes)
        titles_fit = limit.measure(titles) < room
        hint = titles if titles_fit else f"[memkit] The user has notes on this: `memkit topics {name}` gives them."
        if limit.measure(hint) >= room or not state.claim_topic(name):
            continue
        if titles_fit:
            state.record_known({note.id: note.title for note in notes})
        hints.append(hint)
        room -= limit.measure(hint) + 1
    usage.record_context(view.memory, view.session, "\n".join(hints), [])
    return "\n".join(hints)
