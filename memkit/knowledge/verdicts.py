"""The person's verdicts on a note. No pre-approved command leads here."""

from __future__ import annotations

from typing import Any

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.knowledge import confidence, index, lookup, notefile, rules, saving, team
from memkit.knowledge.note import GUARD_MODES, MAX_PRINCIPLES, PRINCIPLE_REVIEW_DAYS, Note, without_wish
from memkit.knowledge.store import Change
from memkit.store import journal
from memkit.text import clock
from memkit.text.redact import redact


def waiting(view: View) -> list[tuple[str, Note]]:
    """What the person has yet to judge, each with the reason."""
    found: dict[str, list[Note]] = {"proposal": [], "guard": [], "due for review": [], "tentative": []}
    for note in lookup.visible(view, "status IN ('active', 'proposed') AND origin = ''"):
        reasons = (
            note.status == "proposed",
            "proposed_mode" in note.guard,
            confidence.overdue(note),
            note.maturity == "tentative",
        )
        for reason in [reason for reason, holds in zip(found, reasons, strict=True) if holds][:1]:
            found[reason].append(note)
    return [(reason, note) for reason, notes in found.items() for note in notes]


def replaced_by(view: View, note: Note) -> list[Note]:
    return [old for id in note.listed("supersedes") for old in index.notes(view.memory, "id = ? AND origin = ''", id)]


def _guard(note: Note, mode: str | None) -> dict[str, Any]:
    if mode is None:
        return note.guard
    if mode not in GUARD_MODES:
        raise MemkitError(f"--guard takes {', '.join(GUARD_MODES)}. Nothing was changed.")
    if not note.guard:
        raise MemkitError(
            f'`{note.id}` has no guard. Give it one with `memkit update {note.id} --guard "command=..."`.'
        )
    return {**without_wish(note.guard), "mode": mode}


def confirm(view: View, note: Note, guard_mode: str | None = None) -> Note:
    """Make a note active and confirmed. A proposal takes the place of what it supersedes."""
    memory = view.memory
    if note.meta.get("team"):
        return team.confirm_guard(
            view, note, _guard(note, guard_mode or note.guard.get("proposed_mode", "remind"))["mode"]
        )
    edits: dict[str, Any] = dict.fromkeys(
        ("proposed_status", "superseded_by", "user_backed", "rejected", "withdrawn", "conflict")
    )
    edits.update(status=note.meta.get("proposed_status") or "active", maturity="confirmed", confirmed=clock.today())
    edits["guard"] = _guard(note, guard_mode) or None
    if confidence.overdue(note) or (note.type == "principle" and "review_after" not in note.meta):
        edits["review_after"] = clock.ago(-PRINCIPLE_REVIEW_DAYS * clock.DAY)[:10]
    with memory.folder_lock():
        # Another proposal may have replaced the same note meanwhile.
        rivals = [
            one
            for old in replaced_by(view, note)
            if note.status == "proposed"
            for one in lookup.chain(view, old)
            if one.status == "active" and old.status == "superseded"
        ]
        standing = {old.path: old for old in [*replaced_by(view, note), *rivals] if old.status != "superseded"}
        replaced = [old for old in standing.values() if old.path != note.path]
        edits["supersedes"] = list(dict.fromkeys([*note.listed("supersedes"), *(old.id for old in replaced)])) or None
        firm = [
            old.guard["mode"]
            for old in replaced
            if old.maturity == "confirmed" and old.guard.get("mode", "remind") != "remind"
        ]
        if firm and note.guard and not guard_mode:
            edits["guard"] = _guard(note, firm[0])  # accepting a change to a note does not switch its guard off
        freed = sum(one.type == "principle" and one.status == "active" for one in [note, *replaced])
        if note.type == "principle" and not freed and index.active_principles(memory) >= MAX_PRINCIPLES:
            raise MemkitError(
                f"{MAX_PRINCIPLES} principles are active, which is the limit. Nothing was changed.\n"
                "Retire one first: set `status: archived` in its file, which `memkit show` names."
            )
        change = Change(memory)
        change.edit(note, edits)
        saving.retire(change, replaced, note.id)
        change.commit("person", "confirm")
    return change.result(note)


def reject(view: View, note: Note) -> None:
    """Archive a note, and remember its grounds so that it is not proposed from them again."""
    with view.memory.folder_lock():
        change = Change(view.memory)
        change.edit(note, {"status": "archived", "rejected": clock.today()})
        change.commit("person", "reject")
        journal.record(view.memory, "rejected", rules.grounds(note.title, note.evidence, replaced_by(view, note)))
        if refs := [entry["ref"] for entry in note.evidence if "ref" in entry]:
            journal.record(view.memory, "reviewed", refs)


def amend(view: View, note: Note, edits: dict[str, Any], action: str) -> Note:
    with view.memory.folder_lock():
        change = Change(view.memory)
        change.edit(note, edits)
        change.commit("person", action)
    return change.result(note)


def replace_text(view: View, note: Note, text: str) -> Note:
    notefile.parse(text, note.path, note.type)
    with view.memory.folder_lock():
        change = Change(view.memory)
        change.contents[note.path] = redact(text).encode()
        change.commit("person", "edit")
    return change.result(note)
