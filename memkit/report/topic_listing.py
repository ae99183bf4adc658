"""What `memkit topics` shows: the map, the notes of a topic, and the notes that are under none."""

import difflib
from collections import Counter
from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.notes import ACTIVE, OWN
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.kinds import ALWAYS, TEAM_TOPIC
from memkit.folder.note import Note
from memkit.knowledge import filing, topics
from memkit.recall import topic_map
from memkit.recall.topic_map import Topic
from memkit.store.session_state import SessionState

_MOST_SUGGESTED = 3


class Overview(NamedTuple):
    topics: list[Topic]
    unfiled: int


class Opened(NamedTuple):
    topic: Topic
    notes: list[Heading]


class Unfiled(NamedTuple):
    handle: str  # the first words of its id, which `--add` takes
    note: Note


def overview(view: View) -> Overview:
    """The topics of the notes that apply here, and those that have a line and as yet no note at all."""
    notes = view.headings.applicable()
    empty = [
        Topic(name, line.when, 0)
        for name, line in topics.lines_here(view).items()
        if name not in (ALWAYS, TEAM_TOPIC) and not view.notes.total_in_topic(name)
    ]
    return Overview(sorted([*topic_map.topics_of(view, notes), *empty]), sum(not note.topics for note in notes))


def every_visible(view: View) -> list[Topic]:
    """The topics of all visible notes, including those of other projects, so that their notes can be filed too."""
    counts = Counter(name for note in view.notes.find(ACTIVE) for name in topics.names_in(note))
    lines = topics.lines_here(view)
    return [Topic(name, lines[name].when if name in lines else "", counts[name]) for name in sorted(counts)]


def open_topics(view: View, written: list[str]) -> list[Opened]:
    """Also records that the running session has seen their titles, so that no hook brings them again."""
    known = {topic.name: topic for topic in overview(view).topics}
    known.setdefault(ALWAYS, Topic(ALWAYS, "", 0))
    opened = []
    for name in dict.fromkeys(map(topics.name_of, written)):
        if name not in known:
            meant = difflib.get_close_matches(name, known, _MOST_SUGGESTED)
            hint = f" Did you mean {' or '.join(meant)}?" if meant else ""
            raise MemkitError(f"No topic here is named `{name[: filing.MAX_NAME_CHARS]}`.{hint} See `memkit topics`.")
        opened.append(Opened(known[name], view.headings.in_topic(name)))
    if view.session:
        titles = {note.id: note.title for topic in opened for note in topic.notes}
        SessionState(view.memory, view.session).record_known(titles)
    return opened


def unfiled(view: View) -> list[Unfiled]:
    """Those that apply here first, then other projects' by scope."""
    own = view.notes.find(OWN)
    handles = filing.handles([note.id for note in own])
    notes = [note for note in own if note.status == "active" and not topics.names_in(note)]
    notes.sort(key=lambda note: (note.scope not in view.scopes, note.scope, note.id))
    return [Unfiled(handles[note.id], note) for note in notes]
