"""The part of upkeep that needs no judgement. It never changes a confirmed note or a principle."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from memkit.access.view import View
from memkit.knowledge import evidence, index, lookup
from memkit.knowledge.note import Note, earned_maturity, quoted
from memkit.knowledge.store import Change
from memkit.store import journal
from memkit.text import clock
from memkit.upkeep import dreams, drift

_ITS_OWN = "status = 'active' AND origin = '' AND maturity = 'tentative' AND type != 'principle'"


@dataclass
class Done:
    archived: list[str] = field(default_factory=list)
    established: list[str] = field(default_factory=list)
    drifted: list[str] = field(default_factory=list)


def idle_days(note: Note) -> int:
    return clock.days_since(note.last_supported or clock.stamp(os.path.getmtime(note.path)))


def stale(view: View) -> list[Note]:
    """Tentative notes that nothing has supported for long. One whose archiving was undone gets the same time again."""
    days = view.config["stale_days"]
    changes = journal.events(view.memory, "change", since=clock.ago(days * clock.DAY))
    restored = {event["key"] for event in changes if event["action"] == "undo"}
    return [
        note
        for note in lookup.visible(view, _ITS_OWN)
        if idle_days(note) > days and note.id not in restored and not quoted(note.evidence)
    ]


def ready(view: View, deadline: clock.Deadline) -> list[tuple[Note, list[dict[str, Any]]]]:
    """Tentative notes that the evidence now establishes, with that evidence: a quote may be captured late."""
    found = []
    for note in sorted(lookup.visible(view, _ITS_OWN), key=lambda note: note.last_supported, reverse=True):
        unverified = [entry["quote"] for entry in note.evidence if "quote" in entry and not entry.get("verified")]
        late = (
            evidence.gather(view, unverified, [], note.evidence).entries if unverified and not deadline.passed() else []
        )
        entries = evidence.joined(note.evidence, late)
        if earned_maturity(note.type, entries) == "established":
            found.append((note, entries))
    return found


def promote(view: View, deadline: clock.Deadline) -> list[str]:
    with view.memory.folder_lock():
        change, notes = Change(view.memory), ready(view, deadline)
        for note, entries in notes:
            change.edit(note, {"evidence": entries, "maturity": "established"})
        change.commit("upkeep", "establish", "its evidence has been verified", batch=dreams.batch(view))
    return [note.id for note, _ in notes]


def apply(view: View, deadline: clock.Deadline) -> Done:
    memory, done = view.memory, Done()
    missing = drift.find(view, lookup.visible(view, "status = 'active' AND scope LIKE 'project:%'"), deadline)
    with memory.folder_lock():
        done.established = promote(view, deadline)
        change = Change(memory)
        for note in stale(view):
            if not deadline.passed():
                change.edit(note, {"status": "archived"})
                done.archived.append(note.id)
        reason = f"tentative, with nothing new for {view.config['stale_days']} days"
        change.commit("upkeep", "archive", reason, batch=dreams.batch(view))
        # Drift is a fact about this machine's checkouts, so it is kept in the journal and not in the note.
        before = index.missing_paths(memory)
        moved = {id: paths for id, paths in missing.items() if paths != before.get(id, [])}
        for id, paths in moved.items():
            journal.append_unlocked(memory, "drift", [id], missing=paths)
        journal.record(memory, "upkeep", [clock.today()])
        if moved:
            index.reweigh(memory)
        index.write_listing(memory)
    done.drifted = [id for id, paths in missing.items() if paths]
    return done
