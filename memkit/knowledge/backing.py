"""Whether a verified quote supports the title, or the change, that it is given for."""

from collections.abc import Sequence

from memkit.capture import signals
from memkit.folder.note import Evidence, Note
from memkit.knowledge.confidence import is_quoted
from memkit.store.memory import Memory
from memkit.text import negation, words

_CHANGE_OF_MIND = frozenset(
    "now instead anymore longer switch switched switching moved moving changed actually forget scratch rather".split()
)
_RELATIVE_TIME = set(words.terms("last next today yesterday tomorrow week month year recently"))
_OF_ANY_TASK = set(words.terms("run write make add keep put set change create check fix update file code"))


def doubt(memory: Memory, title: str, sentence: str) -> str:
    """Why the person's sentence does not support the title, and what to do about that. Empty if it does."""
    if negation.reverses(title, sentence):
        return (
            "the title says the opposite of it. Give a title that keeps its negation or lack of one, "
            'with the quote again: memkit update ID --title "..." --quote "..."'
        )
    rules = signals.load(memory)
    if signals.calls_itself_one_off(sentence, rules) and not signals.calls_itself_one_off(title, rules):
        return (
            "it calls itself an exception. If it is one: memkit update ID --status archived. If it lasts for a while, "
            "put its own words, such as `for now`, into --title, and give the quote again"
        )
    return ""


def _sentences(evidence: Sequence[Evidence]) -> list[str]:
    return [entry.sentence or entry.quote for entry in evidence if entry.verified]


def _terms(*texts: str) -> set[str]:
    return {term for text in texts for term in words.terms(text)}


def _subject(note: Note) -> set[str]:
    return _terms(note.title, *note.cues, *note.topics)


def _have_in_common(terms: set[str], others: set[str]) -> bool:
    """One word that any task may hold is too little."""
    shared = terms & others
    return len(shared) > 1 or not shared <= _OF_ANY_TASK


def _bears_on(sentence: str, new: Note, old: Note) -> bool:
    """Whether the sentence has to do with the old note.

    It does if it names the old note's subject. It also does if it shares a term with the new title, and either shows a
    change of mind or the two notes share a subject.
    """
    said = _terms(sentence)
    if _have_in_common(said, _subject(old) | _terms(*_sentences(old.evidence))):
        return True
    changes_mind = not _CHANGE_OF_MIND.isdisjoint(words.words(sentence))
    return _have_in_common(said, _terms(new.title)) and (changes_mind or bool(_subject(new) & _subject(old)))


def is_overruled(old: Note, new: Note) -> bool:
    """Whether the new note quotes words, other than the old one's, that have to do with the old one."""
    fresh = [entry for entry in new.evidence if entry not in old.evidence]
    return any(_bears_on(sentence, new, old) for sentence in _sentences(fresh))


def _swaps_a_quoted_word(note: Note, title: str) -> bool:
    """As from "Install with pnpm" to "Install with yarn". Making a relative date definite is no swap."""
    quoted = _terms(*_sentences(note.evidence))
    dropped = _terms(note.title) - _terms(title)
    added = _terms(title) - _terms(note.title)
    return len(dropped) == len(added) == 1 and dropped <= quoted - _RELATIVE_TIME and not added <= quoted


def is_reversed(note: Note, title: str) -> bool:
    """Whether this title would turn the note against what it says now."""
    return title != note.title and (negation.reverses(title, note.title) or _swaps_a_quoted_word(note, title))


def needs_the_person(note: Note, wanted: Note) -> bool:
    """Whether an edit retires or reverses an established note with no words of the person's for that."""
    if note.maturity != "established" or note.status != "active":
        return False
    retires = wanted.status == "archived"
    reverses = is_quoted(note.evidence) and is_reversed(note, wanted.title)
    return (retires or reverses) and not is_overruled(note, wanted)
