"""A note as it is shown. One that may be seen here can still quote a session, or name a note, that may not."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.folder.kinds import PROJECT
from memkit.folder.note import Evidence, Note
from memkit.knowledge import confidence
from memkit.knowledge.confidence import Confidence
from memkit.store import facts


class Shown(NamedTuple):
    note: Note  # without what is hidden, so never written back
    confidence: Confidence
    repeats: int
    warning: str

    def to_json(self) -> dict[str, object]:
        note = self.note
        keys: dict[str, object] = {"id": note.id, "cues": [], "evidence": [], **note.frontmatter()}
        keys.update(id=note.id, path=note.path, body=note.body, confidence=self.confidence.value, repeats=self.repeats)
        if self.warning:
            keys["warning"] = self.warning
        return keys


def _without_hidden_quotes(note: Note, hidden_sessions: set[str]) -> Note:
    evidence = [
        Evidence(date=entry.date, verified=entry.verified) if entry.session in hidden_sessions else entry
        for entry in note.evidence
    ]
    return note._replace(evidence=evidence)


def _without_hidden_links(view: View, note: Note) -> Note:
    """An id is made of a title, so it gives a hidden note away. `supersedes` and `superseded_by` stay, empty."""
    if not view.settings.clients or not note.links:
        return note
    visible = {link.id for link in view.notes.find(NoteFilter(ids=note.links))}
    emptied: dict[str, object] = {}
    if note.supersedes or note.superseded_by:
        emptied["supersedes"] = []
    if note.superseded_by:
        emptied["superseded_by"] = ""
    cleaned = note.without_links(set(note.links) - visible)
    return cleaned._replace(other_keys={**note.other_keys, **emptied})


def show_all(view: View, notes: Sequence[Note]) -> list[Shown]:
    missing_paths = facts.missing_paths(view.memory)
    hidden_sessions = view.sessions.hidden_ids() if any(note.evidence for note in notes) else set()
    found = []
    for note in notes:
        missing = missing_paths.get(note.id, [])
        visible = _without_hidden_links(view, _without_hidden_quotes(note, hidden_sessions))
        if note.belongs_to_team:
            visible = visible._replace(scope=PROJECT + view.project.id)
        found.append(Shown(visible, confidence.explain(note, missing), note.repeats, confidence.label(note, missing)))
    return found


def show(view: View, note: Note) -> Shown:
    return show_all(view, [note])[0]
