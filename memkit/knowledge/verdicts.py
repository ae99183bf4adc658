"""The person's verdicts on a note. No pre-approved command leads here."""

from typing import Literal, NamedTuple, get_args

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.guard import Guard
from memkit.folder.kinds import GUARD_MODES, GuardMode
from memkit.folder.note import IN_USE, Note
from memkit.knowledge import confidence, confinement, exceptions, filing, lookup, notefile, principles, rules, team
from memkit.knowledge.change import Change, require_own
from memkit.knowledge.proposals import Saved
from memkit.knowledge.request import Request, checked
from memkit.store import journal
from memkit.text import clock
from memkit.text.redact import redact

Reason = Literal["proposal", "guard", "due for review", "tentative"]


class Waiting(NamedTuple):
    reason: Reason
    note: Note


class Edit(NamedTuple):
    """A field that is None stays as it is."""

    title: str | None = None
    body: str | None = None
    scope: str | None = None
    topics: list[str] | None = None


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
    for note in view.notes.find(NoteFilter(statuses=IN_USE, own=True)):
        if reason := reason_to_judge(note):
            found.append(Waiting(reason, note))
    return sorted(found, key=lambda one: get_args(Reason).index(one.reason))


def _named_in_supersedes(view: View, note: Note) -> list[Note]:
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
    found = _named_in_supersedes(view, note)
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
    if note.belongs_to_team:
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


def confirm_own_save(view: View, saved: Saved) -> Saved:
    """What the person adds, or asks to have changed, needs nobody's approval."""
    if saved.outcome not in ("added", "proposed"):
        return saved
    guard = saved.note.guard
    note = confirm(view, saved.note, guard.proposed_mode if guard else None)
    if saved.outcome == "added" and not guard:
        return saved._replace(note=note)
    return Saved(note, "updated" if note.revises else "added", similar=saved.similar)


def reloaded(view: View, note: Note) -> Note:
    """The note as it is now. A verdict on another note may have changed it."""
    (current,) = view.notes.find(NoteFilter(paths=[note.path]))
    return current


def check_together(view: View, notes: list[Note], mode: GuardMode | None) -> None:
    """Refuse, before any is confirmed, notes that cannot all be."""
    replacer: dict[str, Note] = {note.path: note for note in notes}
    for note in notes:
        if mode or note.belongs_to_team:
            require_guard(note)
        for old in _to_replace(view, note):
            if exceptions.is_exception(note, old):
                continue
            if rival := replacer.get(old.path):
                raise MemkitError(f"`{note.id}` and `{rival.id}` cannot both hold. Confirm one. Nothing was changed.")
            replacer[old.path] = note


def _amend(view: View, old: Note, new: Note, action: str) -> str:
    with view.memory.folder_lock():
        change = Change(view.memory)
        change.edit(old, new)
        return change.commit("person", action)


def require_in_use(note: Note) -> None:
    require_own(note)
    if not note.is_in_use:
        raise MemkitError(
            f"`{note.id}` is {note.status} already. Nothing was changed. `memkit list` shows what is in use."
        )


def reject(view: View, note: Note) -> Note:
    """Archive a note, and remember what it rests on, so that it is not proposed from that again.

    Where only a stronger mode for its guard waits, that is turned down, and the note stays.
    """
    if reason_to_judge(note) == "guard":
        _amend(view, note, note._replace(guard=require_guard(note).without_proposed_mode()), "reject")
        return reloaded(view, note)
    with view.memory.folder_lock():
        change = _amend(view, note, note._replace(status="archived", rejected=clock.today()), "reject")
        keys = rules.rejection_keys(note, _named_in_supersedes(view, note))
        journal.record(view.memory, "rejected", keys, change=change)
        if refs := [entry.ref for entry in note.evidence if entry.ref]:
            journal.record(view.memory, "reviewed", refs)
    return reloaded(view, note)


def edit(view: View, note: Note, wanted: Edit) -> Note:
    """The person's own change, which needs no quote and may take a note out of `always`."""
    names = [name for name in wanted.topics or [] if name]
    request = checked(Request(title=wanted.title, body=wanted.body, scope=wanted.scope, topics=names))
    edited = note._replace(title=request.title or note.title)
    if request.body is not None:
        edited = edited._replace(body=request.body)
    if request.scope is not None:
        edited = confinement.with_scope(view, edited, rules.resolve_scope(view, request.scope))
    if wanted.topics is not None:
        edited = filing.with_topics(edited._replace(topics=[]), request.topics)
    _amend(view, note, edited, "edit")
    return reloaded(view, note)


def replace_text(view: View, note: Note, text: str) -> Note:
    notefile.parse(text, note.path, note.type)  # refuses a text that is no note
    with view.memory.folder_lock():
        change = Change(view.memory)
        change.put(note.path, redact(text).encode())
        change.commit("person", "edit")
    return change.result(note)
