"""The map of topics that the brief carries when not every title fits."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.knowledge import topics
from memkit.text.clip import count

OPENING = "More of the user's rules are filed by situation. `memkit topics NAME...` gives those of a topic:"
_SHORTER_LINES = (70, 40, 0)  # the characters of each topic's line that are tried in turn when the map is too large


class Topic(NamedTuple):
    name: str
    when: str
    notes: int

    def text(self, when_chars: int | None = None) -> str:
        when = self.when
        if when_chars is not None and len(when) > when_chars:
            when = when[:when_chars].rpartition(" ")[0].rstrip(",;")
        return f"- {self.name}: {when}" if when else f"- {self.name}"


class TopicMap(NamedTuple):
    text: str = ""
    named: frozenset[str] = frozenset()
    is_cut: bool = False  # lines were shortened, or topics left off


def topics_of(view: View, notes: Sequence[Heading]) -> list[Topic]:
    """The topics that these notes are under, by name."""
    names = " ".join([note.topics for note in notes]).split()
    counts = Counter(names)
    if not counts:
        return []
    lines = topics.lines_here(view)
    return [Topic(name, lines[name].when if name in lines else "", counts[name]) for name in sorted(counts)]


def _names_of_largest(every: list[Topic], room: int, measure: Callable[[str], int]) -> TopicMap:
    closing = f"These are the largest of {count(len(every), 'topic')}. `memkit topics` lists all."
    room -= measure(f"{OPENING}\n{closing}")
    named = []
    for topic in sorted(every, key=lambda topic: -topic.notes):
        room -= measure(topic.text(0)) + 1
        if room < 0:
            break
        named.append(topic)
    if not named:
        return TopicMap(is_cut=True)
    lines = [topic.text(0) for topic in sorted(named)]
    return TopicMap("\n".join([OPENING, *lines, closing]), frozenset(topic.name for topic in named), is_cut=True)


def compose(every: list[Topic], room: int, measure: Callable[[str], int]) -> TopicMap:
    """The whole map if it fits. Failing that its lines are shortened, and last of all topics are left off."""
    if not every:
        return TopicMap()
    for when_chars in (None, *_SHORTER_LINES):
        lines = [OPENING, *(topic.text(when_chars) for topic in every)]
        if when_chars is not None:
            lines.append("The topics' lines are cut to fit. `memkit topics` gives them whole.")
        text = "\n".join(lines)
        if measure(text) <= room:
            return TopicMap(text, frozenset(topic.name for topic in every), is_cut=when_chars is not None)
    return _names_of_largest(every, room, measure)
