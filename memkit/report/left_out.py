"""Why each note that is not in the brief was left out."""

from typing import NamedTuple

from memkit.access.view import View
from memkit.folder.projects import scope_label
from memkit.recall.brief import Brief


class LeftOut(NamedTuple):
    id: str
    title: str
    why: str


def gather(view: View, brief: Brief) -> list[LeftOut]:
    shown = {note.id for note in brief.shown}
    topics = {note.id: ", ".join(note.topics.split()) for note in brief.left_out}
    found = []
    for note in view.notes.find():
        if note.id in shown:
            continue
        why: str = note.status
        if note.status == "active" and note.id in topics:
            why = f"no room in the budget; topic {topics[note.id] or 'none'}"
        elif note.id in view.headings.excepted_ids:
            why = "a narrower note makes an exception to it here"
        elif note.status == "active":
            why = f"for {scope_label(note.scope)}"
        found.append(LeftOut(note.id, note.title, why))
    return found
