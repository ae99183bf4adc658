"""A new note: it takes effect at once where the rules of trust allow, and otherwise waits for the person."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.kinds import ALWAYS
from memkit.folder.note import Note
from memkit.knowledge import backing, confidence, exceptions, notefile, principles, rules, topics
from memkit.knowledge.change import Change
from memkit.text import clock

Outcome = Literal["added", "updated", "unchanged", "proposed"]
_PROPOSED_KEYS = {"scope", "cues", "paths", "guard", "evidence", "review_after", "proposed_status", "proposed_scope"}


class Saved(NamedTuple):
    note: Note
    outcome: Outcome
    messages: Sequence[str] = ()
    similar: Sequence[Note] = ()


def _person_said_it_since(note: Note, replaced: Sequence[Note]) -> bool:
    return any(
        entry.verified and entry not in old.evidence and entry.date >= old.last_supported
        for old in replaced
        if backing.is_overruled(old, note)
        for entry in note.evidence
    )


def _links(change: Change, note: Note, replaced: Sequence[Note]) -> list[str]:
    """The ids of the notes that it replaces, and of the wider ones that those were exceptions to."""
    earlier = [old for old in replaced if old.scope == note.scope and old.status == "active"]
    wider = [hidden for old in earlier for hidden in exceptions.hidden_by(change.memory, old)]
    return list(dict.fromkeys(old.id for old in [*replaced, *wider]))


def create(change: Change, note: Note, replaced: Sequence[Note]) -> Saved:
    if rules.is_rejected(change.memory, rules.rejection_keys(note, replaced)):
        raise MemkitError("The user rejected a note made from this same evidence. Nothing was saved; leave it out.")
    if note.type == "principle" and not note.review_after:
        note = note._replace(review_after=principles.next_review())
    note = note._replace(
        maturity=confidence.earned_maturity(note.type, note.evidence),
        created=clock.today(),
        supersedes=_links(change, note, replaced),
    )
    if not note.topics:
        note = note._replace(topics=list(dict.fromkeys(name for old in replaced for name in topics.names_in(old))))
    elif any(ALWAYS in topics.names_in(old) for old in replaced):
        note = note._replace(topics=list(dict.fromkeys([ALWAYS, *note.topics])))
    obstacle = rules.why_it_waits(note, replaced)
    if obstacle:
        note = change.create(note._replace(status="proposed", user_backed=_person_said_it_since(note, replaced)))
        return Saved(note, "proposed", [f"It waits for the user, because {obstacle}: `memkit confirm {note.id}`."])
    note = change.create(note._replace(status="active", user_backed=False))
    change.supersede(replaced, note)
    return Saved(note, "added", [exceptions.effect_on(note, old) for old in replaced])


def _same_proposal(view: View, successor: Note, old: Note) -> Note | None:
    for waiting in view.notes.find(NoteFilter(statuses=["proposed"], title=successor.title)):
        same_keys = _PROPOSED_KEYS.isdisjoint(notefile.changed_keys(waiting, successor))
        if same_keys and waiting.body == successor.body and old.id in waiting.supersedes:
            return waiting
    return None


def create_successor(view: View, change: Change, old: Note, wanted: Note, replaced: Sequence[Note]) -> Saved:
    """A change to a note, made as a separate note that supersedes it."""
    if not replaced and wanted.body == old.body and not notefile.changed_keys(old, wanted):
        return Saved(old, "unchanged")
    retires = wanted.status == "archived" and old.status != "archived"
    successor = wanted._replace(
        revises=old.id,
        confirmed="",
        superseded_by="",
        withdrawn="",
        guard=wanted.guard and wanted.guard.downgrade_to_remind(),
        proposed_status="archived" if retires else "",
    )
    if waiting := _same_proposal(view, successor, old):
        return Saved(waiting, "proposed", [f"It already waits for the user: `memkit confirm {waiting.id}`."])
    return create(change, successor, [old, *replaced])


def create_and_propose_scope(view: View, change: Change, note: Note, replaced: Sequence[Note], scope: str) -> Saved:
    """A client's new note takes effect in the client's projects, and a proposal asks for the wider scope."""
    if rules.why_it_waits(note, replaced):
        return create(change, note._replace(proposed_scope=scope), replaced)
    kept = create(change, note, replaced)
    proposal = create_successor(view, change, kept.note, kept.note._replace(proposed_scope=scope), [])
    meanwhile = f"Meanwhile it applies in the client's projects, as {kept.note.id}."
    return proposal._replace(messages=[*proposal.messages, meanwhile, *kept.messages])
