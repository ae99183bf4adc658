"""The part of upkeep that needs no judgement. It never changes a confirmed note or a principle."""

import os
from typing import NamedTuple

from memkit.access.notes import ACTIVE, NoteFilter
from memkit.access.view import View
from memkit.folder.note import Evidence, Note
from memkit.knowledge import confidence, evidence, index, priority
from memkit.knowledge.change import Change
from memkit.store import facts, journal
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.upkeep import dreams, drift


class Done(NamedTuple):
    """The ids of notes. The fields' names are keys in `dream --apply --json`."""

    archived: list[str]
    established: list[str]
    drifted: list[str]


class Ready(NamedTuple):
    note: Note
    evidence: list[Evidence]  # that establishes it


def _changeable(view: View) -> list[Note]:
    tentative = view.notes.find(NoteFilter(statuses=["active"], own=True, tentative=True))
    return [note for note in tentative if note.type != "principle"]


def idle_days(note: Note) -> int:
    return clock.days_since(note.last_supported or clock.stamp(os.path.getmtime(note.path)))


def _was_restored(view: View, note: Note, since: str) -> bool:
    return any(change.action == "undo" and change.time >= since for change in view.notes.history(note))


def stale(view: View) -> list[Note]:
    """Tentative notes that nothing has supported for long. One whose archiving was undone gets the same time again."""
    days = view.settings.stale_days
    since = clock.ago(days * clock.DAY)
    idle = [note for note in _changeable(view) if idle_days(note) > days]
    return [note for note in idle if not confidence.is_quoted(note.evidence) and not _was_restored(view, note, since)]


def ready(view: View, deadline: clock.Deadline) -> list[Ready]:
    """Tentative notes that the evidence now establishes: a quote may be captured late."""
    found = []
    for note in sorted(_changeable(view), key=lambda note: note.last_supported, reverse=True):
        unverified = [entry.quote for entry in note.evidence if entry.quote and not entry.verified]
        late = []
        if unverified and not deadline.passed():
            late = evidence.gather(view, unverified, [], evidence.Claim(note.title, note.evidence)).entries
        entries = evidence.joined(note.evidence, late)
        if confidence.earned_maturity(note.type, entries) == "established":
            found.append(Ready(note, entries))
    return found


def establish(view: View, deadline: clock.Deadline) -> list[str]:
    """Establish the notes that are ready, and return their ids."""
    with view.memory.folder_lock():
        change = Change(view.memory)
        found = ready(view, deadline)
        for note, entries in found:
            change.edit(note, note._replace(evidence=entries, maturity="established"))
        change.commit("upkeep", "establish", "its evidence has been verified", batch=dreams.batch(view))
    return [one.note.id for one in found]


def _archive_stale(view: View, deadline: clock.Deadline) -> list[str]:
    change = Change(view.memory)
    archived = []
    for note in stale(view):
        if deadline.passed():
            break
        change.edit(note, note._replace(status="archived"))
        archived.append(note.id)
    reason = f"tentative, with nothing new for {view.settings.stale_days} days"
    change.commit("upkeep", "archive", reason, batch=dreams.batch(view))
    return archived


def _record_drift(memory: Memory, missing: dict[str, list[str]]) -> None:
    """Drift is a fact about this machine's checkouts, so it is kept in the journal and not in the note."""
    before = facts.missing_paths(memory)
    changed = {id: paths for id, paths in missing.items() if paths != before.get(id, [])}
    for id, paths in changed.items():
        facts.record_missing_paths(memory, id, paths)
    if changed:
        priority.reweigh(memory)


def apply(view: View, deadline: clock.Deadline) -> Done:
    memory = view.memory
    missing = drift.find(view, view.notes.find(ACTIVE), deadline)
    with memory.folder_lock():
        established = establish(view, deadline)
        archived = _archive_stale(view, deadline)
        _record_drift(memory, missing)
        journal.record(memory, "upkeep", [clock.today()])
        index.write_listing(memory)
    drifted = [id for id, paths in missing.items() if paths]
    return Done(archived, established, drifted)
