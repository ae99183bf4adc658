"""Which changes an `undo` means, and whether its caller may take them back."""

import os

from memkit.access.notes import OWN
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.knowledge import naming
from memkit.store import changes, imports
from memkit.store.changes import ChangeRecord
from memkit.store.journal import EventKind
from memkit.text import clock
from memkit.text.clip import line

SYNC_ACTION = "sync"
_NAMED_CHARS = 80
_COPYING_SECONDS = 1
_NOTHING_TO_UNDO = "There is nothing to undo. See `memkit log`."
_UNLOGGED_ACTS: dict[EventKind, str] = {"forgotten": "a `forget`", "team guard": "a verdict on a team's guard"}


class ReachesPastError(MemkitError):
    """The last change that can be undone is older than something the person did, which they may mean instead."""

    def __init__(self, change: ChangeRecord, newer: str, advice: str = "") -> None:
        self.change = change
        self.cause = f"The last change that can be undone here is {_described(change)}, but {newer} came after it."
        lines = [f"{self.cause} Nothing was undone.", advice, f"If the earlier one is meant: memkit undo {change.id}"]
        super().__init__("\n".join(filter(None, lines)))


def _described(change: ChangeRecord) -> str:
    return f"{change.id} ({change.action} {line(', '.join(change.notes), _NAMED_CHARS)})"


def _refusal(view: View, change: ChangeRecord, by_person: bool) -> str:
    """Why the caller may not undo this change. Empty if they may."""
    if change.undone:
        return f"Change {change.id} has been undone already."
    if change.author != "person" or by_person:
        return ""
    if change.action == imports.ACTION and not view.session:  # a script may undo its import
        return ""
    if change.action != SYNC_ACTION:
        return (
            f"Change {change.id} is the user's own. They can undo it in a terminal of their own, "
            f"or approve `memkit reject {change.id}`."
        )
    if view.session:  # a sync brings the person's own edits and verdicts
        return f"Change {change.id} is a sync. The user can undo it in a terminal of their own."
    return ""


def _edited_by_hand(view: View, change: ChangeRecord, later: list[ChangeRecord]) -> str:
    """The id of a note whose file was written after this change, and not by memkit.

    Copying the folder gives every file a new time, so times are compared with those of the change's own files.
    """
    written = {note.id: os.path.getmtime(note.path) for note in view.notes.find(OWN)}
    own_times = [clock.stamp(written[id] + _COPYING_SECONDS) for id in change.notes if id in written]
    since = max([change.time, *own_times])
    journalled = {id for one in [change, *later] for id in one.notes}
    return next((id for id, time in written.items() if id not in journalled and clock.stamp(time) > since), "")


def _check_nothing_newer(view: View, change: ChangeRecord, later: list[ChangeRecord], by_person: bool) -> None:
    for newer in later:
        if newer.author == "person" and not newer.undone and (refusal := _refusal(view, newer, by_person)):
            raise ReachesPastError(change, f"the user's {_described(newer)}", refusal)
    for kind, act in _UNLOGGED_ACTS.items():
        if changes.is_followed_by(view.memory, change, kind):
            raise ReachesPastError(change, act)
    if id := _edited_by_hand(view, change, later):
        raise ReachesPastError(change, f"an edit by hand to {id}")


def _with_preceding_save(known: list[ChangeRecord], change: ChangeRecord) -> list[ChangeRecord]:
    """What the person adds or updates at their terminal is saved and then confirmed, which to them is one act."""
    earlier = known[known.index(change) + 1 :]
    if change.action != "confirm" or not earlier:
        return [change]
    saving = earlier[0]
    is_theirs = saving.author == "person" and saving.action in ("add", "propose") and not saving.undone
    if is_theirs and set(saving.notes) & set(change.notes):
        return [change, saving]
    return [change]


def _last_change(view: View, known: list[ChangeRecord], by_person: bool) -> list[ChangeRecord]:
    in_force = [change for change in known if not change.undone and change.action != "undo"]
    for change in in_force:
        if not _refusal(view, change, by_person):
            _check_nothing_newer(view, change, known[: known.index(change)], by_person)
            return _with_preceding_save(known, change)
    if in_force:
        raise MemkitError(f"There is nothing to undo from here. {_refusal(view, in_force[0], by_person)}")
    raise MemkitError(_NOTHING_TO_UNDO)


def _last_dream_id(known: list[ChangeRecord]) -> str:
    for change in known:
        if change.batch and not change.undone:
            return change.batch
    raise MemkitError(_NOTHING_TO_UNDO)


def _last_of_note(view: View, known: list[ChangeRecord], written: str) -> list[ChangeRecord]:
    try:
        id = naming.to_change(view, written).id
    except naming.UnknownNoteError as error:
        raise MemkitError(f"No change has the id `{line(written, _NAMED_CHARS)}`. See `memkit log`. {error}") from error
    for change in known:
        if id in change.notes and not change.undone and change.action != "undo":
            if change.action == imports.ACTION and len(change.notes) > 1:
                raise MemkitError(
                    f"`{id}` came with other notes in an import. Nothing was undone.\n"
                    f"To retire it alone: memkit reject {id}. To take them all back: memkit undo {change.id}"
                )
            return _with_preceding_save(known, change)
    raise MemkitError(f"The journal has no change to `{id}` to undo.")


def choose(view: View, wanted: str | None, *, last_dream: bool, by_person: bool) -> list[ChangeRecord]:
    """Newest first."""
    known = view.notes.changes()
    if last_dream:
        wanted = _last_dream_id(known)
    if wanted is None:
        return _last_change(view, known, by_person)
    if not wanted:
        raise MemkitError(_NOTHING_TO_UNDO)
    named = [change for change in known if wanted in (change.id, change.batch)] or _last_of_note(view, known, wanted)
    chosen = [change for change in named if not _refusal(view, change, by_person)]
    if not chosen:
        raise MemkitError(_refusal(view, named[0], by_person))
    return chosen
