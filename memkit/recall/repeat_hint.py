"""The note that a waiting message most likely says again."""

from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.capture import signals
from memkit.capture.queue import Entry
from memkit.recall import match
from memkit.text import words

_BAR = match.Bar(2.0, 4)  # higher than a prompt's
_MOST_SENTENCES = 12
_SHARE_OF_TITLE = 0.5
_LEAST_TERMS = 2


class Hint(NamedTuple):
    note: Heading
    quotes_it: bool  # the note was saved from this very message


def _restates(sentence: str, title: str) -> bool:
    """Work that a note bears on matches its cues too. Only the words of its title suggest that it was said again."""
    title_terms = set(words.terms(title))
    shared = title_terms.intersection(words.terms(sentence))
    return len(shared) >= max(_LEAST_TERMS, len(title_terms) * _SHARE_OF_TITLE)


def _quotes_it(view: View, heading: Heading, entry: Entry) -> bool:
    notes = view.notes.find(NoteFilter(title=heading.title))
    return any(evidence.ref == entry.ref for note in notes for evidence in note.evidence)


def likely_repeat(view: View, entry: Entry) -> Hint | None:
    scopes = view.walls.scopes_of(entry.project)
    text = match.without_links_and_name(signals.prose(entry.text), entry.project)
    matches = []
    # Sentence by sentence, since a long message shares some words with almost any note.
    for sentence in signals.sentences(text)[:_MOST_SENTENCES]:
        for score, note in match.scored_matches(view, sentence, _BAR, scopes):
            if note.scope in scopes and _restates(sentence, note.title):
                matches.append((score, note))
    if not matches:
        return None
    _, best = max(matches, key=lambda pair: pair[0])
    return Hint(best, _quotes_it(view, best, entry))
