"""The person's verdicts on a note. No pre-approved command leads here."""

from typing import Literal, NamedTuple, get_args

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.guard import Guard
from memkit.folder.kinds import GUARD_MODES, GuardMode
from memkit.folder.note import Note
from memkit.knowledge import confidence, confinement, exceptions, lookup, notefile, principles, rules, team
from memkit.knowledge.change import Change
from memkit.store import journal
from memkit.text import clock
from memkit.text.redact import redact

Reason = Literal["proposal", "guard", "due for review", "tentative"]


class Waiting(NamedTuple):
    reason: Reason
    note: Note


class Confirmation(NamedTuple):
    note: Note  # as it will be
    replaced: list[Note]  # those that it supersedes, or is an exception to


def reason_to_judge(note: Note) -> Reason | None:
    if note.status == "proposed":
        return "proposal"
    if note.guard and note.guard.proposed_mode:
        return "guard"
    if confidence.is_overdue(note):
        return "due for review"
    if note.maturity == "tentative":
        return "tentative"
    return None


def waiting(view: View) -> list[Waiting]:
    """What the person has yet to judge, the most pressing reason first."""
    found = []
    for note in view.notes.find(NoteFilter(statuses=["active", "proposed"], own=True)):
        if reason := reason_to_judge(note):
            found.append(Waiting(reason, note))
    return sorted(found, key=lambda one: get_args(Reason).index(one.reason))


def superseded_by(view: View, note: Note) -> list[Note]:
    """The notes that this one names in `supersedes`."""
    return [old for id in note.supersedes for old in view.notes.find(NoteFilter(ids=[id], own=True))]


def guard_mode(written: str) -> GuardMode:
    for mode in GUARD_MODES:
        if mode == written.lower():
            return mode
    raise MemkitError(f"--guard takes {', '.join(GUARD_MODES)}. Nothing was changed.")


def require_guard(note: Note) -> Guard:
    if not note.guard:
        raise MemkitError(
            f'`{note.id}` has no guard. Give it one with `memkit update {note.id} --guard "command=..."`.'
        )
    return note.guard


def _to_replace(view: View, note: Note) -> list[Note]:
    """What the note supersedes, and whatever another proposal has put in its place meanwhile."""
    found = superseded_by(view, note)
    already_replaced = [old for old in found if old.status == "superseded" and note.status == "proposed"]
    for old in already_replaced:
        found += [rival for rival in lookup.chain(view, old) if rival.status == "active"]
    by_path = {old.path: old for old in found if old.status != "superseded" and old.path != note.path}
    return list(by_path.values())


def _confirmed_guard(note: Note, mode: GuardMode | None, replaced: list[Note]) -> Guard | None:
    if mode:
        return require_guard(note).with_mode(mode)
    for old in replaced:  # accepting a change to a note does not switch its guard off
        if exceptions.is_exception(note, old):
            continue
        if note.guard and old.maturity == "confirmed" and old.guard and old.guard.stops_calls:
            return note.guard.with_mode(old.guard.mode)
    return note.guard


def lacks_room(view: View, note: Note, replaced: list[Note]) -> bool:
    """Whether it would be one principle too many."""
    if note.type != "principle":
        return False
    takes_a_place_over = any(one.type == "principle" and one.status == "active" for one in [note, *replaced])
    return not takes_a_place_over and principles.active_count(view.memory) >= principles.MOST_ACTIVE


def plan_confirmation(view: View, note: Note, mode: GuardMode | None) -> Confirmation:
    """What `confirm` would make of a note. Nothing is written."""
    replaced = _to_replace(view, note)
    confirmed = note._replace(
        status="archived" if note.proposed_status else "active",
        maturity="confirmed",
        confirmed=clock.today(),
        guard=_confirmed_guard(note, mode, replaced),
        supersedes=list(dict.fromkeys([*note.supersedes, *(old.id for old in replaced)])),
        superseded_by="",
        proposed_status="",
        user_backed=False,
        rejected="",
        withdrawn="",
        conflict="",
    )
    if confidence.is_overdue(note) or (note.type == "principle" and not note.review_after):
        confirmed = confirmed._replace(review_after=principles.next_review())
    if note.proposed_scope:
        confirmed = confinement.with_scope(view, confirmed, note.proposed_scope)
    return Confirmation(confirmed, replaced)


def confirm(view: View, note: Note, mode: GuardMode | None = None) -> Note:
    """Make a note active and confirmed. A proposal takes the place of what it supersedes."""
    if note.is_teams:
        return team.confirm_guard(view, note, mode or require_guard(note).proposed_mode or "remind")
    with view.memory.folder_lock():
        confirmed, replaced = plan_confirmation(view, note, mode)
        if lacks_room(view, note, replaced):
            raise MemkitError(
                f"{principles.MOST_ACTIVE} principles are active, which is the limit. `{note.id}` was not confirmed.\n"
                "Retire one first, with `memkit reject ID`."
            )
        change = Change(view.memory)
        change.edit(note, confirmed)
        change.supersede(replaced, confirmed)
        change.commit("person", "confirm")
    return change.result(note)


def _amend(view: View, old: Note, new: Note, action: str) -> Note:
    with view.memory.folder_lock():
        change = Change(view.memory)
        change.edit(old, new)
        change.commit("person", action)
    return change.result(old)


def reject(view: View, note: Note) -> None:
    """Archive a note, and remember what it rests on, so that it is not proposed from that again."""
    with view.memory.folder_lock():
        _amend(view, note, note._replace(status="archived", rejected=clock.today()), "reject")
        journal.record(view.memory, "rejected", rules.rejection_keys(note, superseded_by(view, note)))
        if refs := [entry.ref for entry in note.evidence if entry.ref]:
            journal.record(view.memory, "reviewed", refs)


def reject_proposed_mode(view: View, note: Note) -> None:
    """The stronger mode is turned down, and the note stays."""
    _amend(view, note, note._replace(guard=require_guard(note).without_proposed_mode()), "reject")


def rescope(view: View, note: Note, written: str) -> Note:
    moved = confinement.with_scope(view, note, rules.resolve_scope(view, written))
    return _amend(view, note, moved, "re-scope")


def replace_text(view: View, note: Note, text: str) -> Note:
    notefile.parse(text, note.path, note.type)  # refuses a text that is no note
    with view.memory.folder_lock():
        change = Change(view.memory)
        change.put(note.path, redact(text).encode())
        change.commit("person", "edit")
    return change.result(note)
