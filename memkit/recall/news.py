"""What other sessions have saved or withdrawn since this one was last told."""

import time
from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.store.session_state import SessionState
from memkit.text.clip import count, line

MAX_NOTES = 9  # with more, as after an import, only one prompt brings some and says how many there are
MAX_WITHDRAWN = 3  # with one prompt
_TITLE_CHARS = 120


class News(NamedTuple):
    notes: list[Heading]
    lines: list[str]


def withdrawn(note: Heading) -> str:
    """A superseded note may only have been merged with a duplicate, so it is not called untrue."""
    verdict = "Replaced by another note" if note.status == "superseded" else "No longer holds"
    return f"{verdict}: {line(note.title, _TITLE_CHARS)}"


def take(view: View, state: SessionState) -> News:
    """A note stays news until the session knows it, as a prompt brings only a few."""
    if state.brief_is_partial():  # notes that are being indexed are not new, and come with the rest of the brief
        return News([], [])
    now = time.time()
    told_until = state.told_until()
    if not told_until:
        state.record_told(now)
    if not told_until or not view.headings.any_changed_since(told_until):
        return News([], [])
    known = state.known_notes()
    fresh, gone = [], []
    changed = view.headings.changed_since(told_until)
    for note in dict.fromkeys([*changed, *view.headings.excepted_by(changed)]):
        applies = view.headings.applies(note)
        if applies and not known.has(note.id, note.title):
            fresh.append(note)
        elif not applies and note.id in known.ids:
            gone.append(note)
    lines = [withdrawn(note) for note in gone[:MAX_WITHDRAWN]]
    state.record_withdrawn(note.id for note in gone[:MAX_WITHDRAWN])
    too_many = len(fresh) > MAX_NOTES
    if too_many:
        lines.append(f"{count(len(fresh), 'note')} arrived at once; `memkit brief` has the most important.")
    if len(gone) <= MAX_WITHDRAWN and (too_many or not fresh):
        state.record_told(now)
    return News(sorted(fresh, key=lambda note: note.weight, reverse=True), lines)
