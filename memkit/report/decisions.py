"""A project's decisions, each with those that it replaced."""

from typing import NamedTuple

from memkit.access.notes import ACTIVE, NoteFilter
from memkit.access.view import View
from memkit.folder.note import Note
from memkit.knowledge import lookup, showing, triggers
from memkit.knowledge.showing import Shown
from memkit.recall import match, search

_MOST_FOUND = 4


class Decision(NamedTuple):
    shown: Shown  # the note that holds now, or else the last
    chain: list[Note]  # that note, and all before and after it
    reopened: bool  # it turned down something that the subject names

    def to_json(self) -> dict[str, object]:
        history = [
            {"id": note.id, "title": note.title, "status": note.status, "date": note.first_stated}
            for note in self.chain
        ]
        turned_down = triggers.turned_down(self.shown.note)
        return {**self.shown.to_json(), "turned_down": turned_down, "history": history, "reopened": self.reopened}


def _about(view: View, subject: str, reopened: set[str]) -> list[Note]:
    found = [result.shown.note for result in search.notes(view, subject, every_status=True)]
    ids = [note.id for note in found if note.type in ("decision", "research")][:_MOST_FOUND]
    notes = []
    for id in dict.fromkeys([*sorted(reopened), *ids]):
        notes += view.notes.find(NoteFilter(ids=[id]))
    return notes


def gather(view: View, subject: str) -> list[Decision]:
    """The decisions that a subject touches, or without one, all that apply here."""
    reopened = {note.id for note in match.reopened(view, subject)}
    if subject:
        notes = _about(view, subject, reopened)
    else:
        notes = view.notes.applicable(ACTIVE._replace(type="decision"))
    chains = [lookup.chain(view, note) for note in notes]
    distinct = {chain[-1].path: chain for chain in chains}
    decisions = []
    for chain in distinct.values():
        current = next((note for note in reversed(chain) if note.status == "active"), chain[-1])
        decisions.append(Decision(showing.show(view, current), chain, current.id in reopened))
    return decisions
