"""The person's verdicts on a note. No pre-approved command leads here."""

from __future__ import annotations

from typing import Any

from memkit.folder.view import View
from memkit.knowledge import index, saving
from memkit.knowledge.note import Note
from memkit.knowledge.store import Change
from memkit.text import clock


def confirm(view: View, note: Note) -> Note:
    """Make a note active and confirmed. A proposal takes the place of what it supersedes."""
    memory = view.memory
    edits: dict[str, Any] = {"status": note.meta.get("proposed_status") or "active", "maturity": "confirmed"}
    edits.update(confirmed=clock.today(), proposed_status=None, superseded_by=None)
    with memory.writing():
        change = Change(memory)
        change.edit(note, edits)
        for id in note.listed("supersedes"):
            saving.retire(change, index.notes(memory, "id = ? AND status != 'superseded' AND origin = ''", id), note.id)
        change.commit("person", "confirm")
    return change.result(note)
