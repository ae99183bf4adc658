"""`add` and `update`: what the agent may store by itself, and what becomes a proposal for the person."""

from collections.abc import Sequence

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.kinds import PROJECT
from memkit.folder.note import Note
from memkit.knowledge import (
    advice,
    backing,
    bodies,
    confidence,
    confinement,
    contradictions,
    evidence,
    exceptions,
    filing,
    index,
    lookup,
    naming,
    notefile,
    proposals,
    rules,
    schemas,
    topics,
)
from memkit.knowledge.change import Change, require_own
from memkit.knowledge.evidence import Claim, Gathered
from memkit.knowledge.proposals import Saved
from memkit.knowledge.request import Request, checked, guard_after
from memkit.knowledge.schema import Policy
from memkit.store import journal
from memkit.store.changes import Author
from memkit.store.session_state import SessionState
from memkit.text import clock, words

_TWIN_CANDIDATES = 50
_ACTIONS = {"added": "add", "proposed": "propose", "updated": "update", "unchanged": "update"}


def _own_notes(view: View, ids: Sequence[str]) -> list[Note]:
    by_path = {}
    for id in ids:
        note = naming.to_change(view, id)
        require_own(note)
        by_path[note.path] = note
    return list(by_path.values())


def _conflict_warnings(view: View, note: Note) -> list[str]:
    contradictions.refresh(view.memory)
    scopes = view.scopes
    if note.scope not in scopes:
        scopes = [note.scope, *view.walls.scopes_of(note.scope.removeprefix(PROJECT))]
    rows = {heading.row for heading in view.headings.with_ids([note.id])}
    return [advice.on_conflict(note, conflict) for conflict in view.headings.conflicts(scopes) if conflict.row in rows]


def _commit(view: View, change: Change, planned: Saved, found: Gathered, request: Request) -> Saved:
    """Write the change, and add what the agent should know of the result."""
    verified = [entry for entry in found.entries if entry.verified]
    reason = request.reason or ("the user said so" if verified else "no new quote")
    batch = request.batch
    # A dream runs beside the conversation, under its session's id. What the user says meanwhile is no part of it.
    if any(entry.session == view.session for entry in verified):
        batch = ""
    outcome = planned.outcome
    author: Author = "agent"
    if request.by_person:
        author = "person"
        reason = request.reason
        batch = ""
    if not change.commit(author, _ACTIONS[outcome], reason, batch):
        outcome = "unchanged"
    if settled := set(found.settled) - journal.keys(view.memory, "reviewed"):
        journal.record(view.memory, "reviewed", sorted(settled))

    note = change.result(planned.note)
    if view.session and note.status == "active":  # it is no news to the session that saved it
        SessionState(view.memory, view.session).record_known({note.id: note.title})
    repeats_before = 0 if outcome == "added" else planned.note.repeats
    tips = advice.after_saving(note, request, repeats_before, added=outcome == "added")
    tips += _conflict_warnings(view, note)
    if not view.walls.sees_scope(note.scope):
        tips.append("It shows only in that client's projects, which the user assigns with `memkit client`.")
    return Saved(note, outcome, [*found.warnings, *planned.messages, *tips])


def _comparable(title: str) -> str:
    return title.casefold().rstrip(".")


def _twin(view: View, new: Note, replaced: list[Note]) -> Note | None:
    """The note that already says exactly this."""
    scopes = [new.scope]
    if new.scope.startswith(PROJECT):
        scopes = [PROJECT + name for name in view.walls.names_of(new.scope.removeprefix(PROJECT))]
    candidates = view.notes.with_terms(words.terms(new.title), _TWIN_CANDIDATES)
    candidates += view.notes.find(NoteFilter(title=new.title))
    replaced_paths = {old.path for old in replaced}
    for status in ("active", "proposed"):
        for note in candidates:
            same = note.type == new.type and note.scope in scopes and _comparable(note.title) == _comparable(new.title)
            if same and note.status == status and note.path not in replaced_paths:
                return note
    return None


def _update_policy(view: View, type_name: str) -> Policy:
    declared = schemas.load(view.memory).types.get(type_name)
    return declared.on_update if declared else "replace"


def _add_to_twin(view: View, twin: Note, request: Request, body: str) -> Saved:
    new_body: str | None = f"{twin.body}\n\n{body}".strip()
    if body in twin.body:
        new_body = None
    elif request.skill or _update_policy(view, twin.type) == "append":
        new_body = body
    names = [*topics.names_in(twin), *request.topics]
    saved = _update(view, twin, request._replace(title=None, scope=None, topics=names), new_body)
    return saved._replace(messages=["A note with this title already existed.", *saved.messages])


def add(view: View, type_name: str, request: Request) -> Saved:
    memory = view.memory
    declared = schemas.load(memory).of_type(type_name)
    request = checked(request)
    rules.check_skill_may_write(view, request.skill, [type_name])
    for name in declared.required:
        if request.skill and not request.fields.get(name):
            raise MemkitError(f'A {type_name} needs `{name}`. Add --field {name}="...". Nothing was saved.')
    body = bodies.render(memory, request, type_name) or ""
    evidence.capture_sources(view, request.quotes)
    with memory.folder_lock():
        index.refresh(memory)
        found = evidence.gather(view, request.quotes, request.refs, Claim(request.title or ""))
        note = Note(
            id="",
            path="",
            body=body,
            type=type_name,
            title=request.title or "",
            cues=request.cues,
            paths=request.paths or list(dict.fromkeys(found.paths)),
            topics=request.topics,
            evidence=found.entries,
            guard=request.guard and guard_after(None, request.guard),
            review_after=request.review_after or "",
        )
        asked_scope = rules.resolve_scope(view, request.scope or declared.scope, found.place)
        scope = confinement.confined(view, asked_scope, confinement.clients_at(view, found.place))
        note = confinement.with_scope(view, note, scope)
        replaced = _own_notes(view, request.supersedes)
        rules.check_skill_may_write(view, request.skill, [old.type for old in replaced])
        rules.check_reach(view, note.scope, replaced)
        if twin := _twin(view, note, replaced):
            return _add_to_twin(view, twin, request, body)
        only_repeats = scope != asked_scope and not (body or request.guard or replaced)
        if only_repeats and (twin := _twin(view, note._replace(scope=asked_scope), [])):
            return _add_to_twin(view, twin, request._replace(cues=[], paths=[], topics=[]), "")
        change = Change(memory)
        if request.scope and scope != asked_scope:
            planned = proposals.create_and_propose_scope(view, change, note, replaced, asked_scope)
        else:
            planned = proposals.create(change, note, replaced)
        saved = _commit(view, change, planned, found, request)
        known = [*(old.id for old in replaced), saved.note.revises]
        similar = [other for other in lookup.similar(view, saved.note) if other.id not in known]
        return saved._replace(similar=similar)


def update(view: View, id: str, request: Request) -> Saved:
    request = checked(request)
    evidence.capture_sources(view, request.quotes)
    with view.memory.folder_lock():
        index.refresh(view.memory)
        note = naming.to_change(view, id)
        return _update(view, note, request, bodies.render(view.memory, request, note.type))


def _saved_at(view: View, note: Note) -> str | None:
    """The time after which a quote counts as a repeat. None for a tentative note, which the person has yet to say."""
    if note.maturity == "tentative":
        return None
    return next((change.time for change in view.notes.history(note) if change.action == "add"), note.created)


def _new_body(note: Note, body: str | None, policy: Policy) -> str:
    if body is None:
        return note.body
    if not body or policy != "append":
        return body
    if body in note.body:
        return note.body
    return f"{note.body}\n\n---\n{clock.today()}\n\n{body}".strip()


def _as_requested(view: View, note: Note, request: Request, found: Gathered, merged: list[Note]) -> Note:
    """The note with the keys that the request changes, evidence aside."""
    rules.check_status(note, request.status)
    cues = [*note.cues, *request.cues, *(cue for old in merged for cue in old.cues)]
    wanted = note._replace(
        title=request.title or note.title,
        cues=list(dict.fromkeys(cues)),
        paths=request.paths or note.paths,
        review_after=request.review_after or note.review_after,
    )
    if request.scope:
        wanted = confinement.moved(view, wanted, rules.resolve_scope(view, request.scope, found.place))
    if request.status == "active":
        wanted = wanted._replace(status="active")
    if request.status == "archived":
        wanted = wanted._replace(status="archived")
        if note.status in ("proposed", "superseded"):
            wanted = wanted._replace(withdrawn=clock.today())
    if request.guard:
        wanted = wanted._replace(guard=guard_after(note.guard, request.guard))
    if request.no_guard and note.guard:
        wanted = wanted._replace(guard=None)
    return wanted


def _as_filed(view: View, note: Note, request: Request, merged: list[Note]) -> Note:
    """The note with the topics and links that the request gives it. They change nothing that it says."""
    own_topics = request.topics or topics.names_in(note)
    note = filing.with_topics(note, [*own_topics, *(name for old in merged for name in topics.names_in(old))])
    compatible = [naming.to_change(view, id).id for id in request.compatible]
    return note._replace(compatible=list(dict.fromkeys([*note.compatible, *compatible])))


def _is_protected(note: Note) -> bool:
    """Whether only the person may change it."""
    return note.maturity == "confirmed" or (note.type == "principle" and note.status != "proposed")


def _needs_the_person(note: Note, wanted: Note, replaced: list[Note], *, edited: bool) -> bool:
    """Whether an update can only be proposed. `edited` says that it changes more than evidence, topics and links."""
    if _is_protected(note) and edited:
        return True
    if _is_protected(note) and note.type == "principle" and (replaced or wanted.evidence != list(note.evidence)):
        return True
    if wanted.proposed_scope and note.status != "proposed":
        return True
    if "active" in (note.status, wanted.status) and rules.why_it_cannot_replace(wanted, replaced):
        return True
    return backing.needs_the_person(note, wanted)


def _newly_excepted(view: View, note: Note, wanted: Note) -> list[Note]:
    """The wider notes that it names already, and would start to hide by coming back or by moving."""
    if wanted.status != "active" or (note.status, note.scope) == (wanted.status, wanted.scope):
        return []
    return exceptions.hidden_by(view.memory, wanted)


def _edit_in_place(change: Change, note: Note, wanted: Note, replaced: list[Note]) -> Saved:
    wanted = wanted._replace(supersedes=list(dict.fromkeys([*note.supersedes, *(old.id for old in replaced)])))
    if note.status == "active":
        change.supersede(replaced, wanted)
    change.edit(note, wanted)
    return Saved(note, "updated", [exceptions.effect_on(wanted, old) for old in replaced])


def _update(view: View, note: Note, request: Request, body: str | None) -> Saved:
    policy = _update_policy(view, note.type)
    claim = Claim(request.title or note.title, note.evidence, _saved_at(view, note))
    if request.status == "archived":
        claim = claim._replace(title="")  # words that retire it may well say the opposite
    found = evidence.gather(view, request.quotes, request.refs, claim)
    merged = _own_notes(view, request.merges)
    wanted = _as_requested(view, note, request, found, merged)
    wanted = wanted._replace(body=_new_body(note, body, policy))
    named = _own_notes(view, [*request.supersedes, *request.merges])
    replaced = [old for old in named if old.path != note.path and old.status != "superseded"]
    replaced += [old for old in _newly_excepted(view, note, wanted) if old not in replaced]
    rules.check_skill_may_write(view, request.skill, [note.type, *(old.type for old in replaced)])
    require_own(note)
    rules.check_merge(note, found.entries, merged)
    confinement.check_merge(view, wanted, merged)
    rules.check_reach(view, wanted.scope, replaced)

    reworded = wanted.body != note.body or wanted.title != note.title
    edited = reworded or bool(notefile.changed_keys(note, wanted))
    wanted = _as_filed(view, wanted, request, merged)
    merged_evidence = [entry for old in merged for entry in old.evidence]
    wanted = wanted._replace(evidence=evidence.joined(note.evidence, [*merged_evidence, *found.entries]))
    if note.maturity == "tentative":
        wanted = wanted._replace(maturity=confidence.earned_maturity(note.type, wanted.evidence))
    change = Change(view.memory)
    if request.skill and policy == "supersede" and note.status == "active" and reworded:
        # A new note, on the new evidence alone, takes the old one's place if the rules of trust allow.
        planned = proposals.create_successor(view, change, note, wanted._replace(evidence=found.entries), replaced)
    elif _needs_the_person(note, wanted, replaced, edited=edited):
        planned = proposals.create_successor(view, change, note, wanted, replaced)
    else:
        if request.skill and request.fields and not (edited or replaced):
            wanted = wanted._replace(checked=clock.stamp())  # the same text again says that it still holds
        planned = _edit_in_place(change, note, wanted, replaced)
    return _commit(view, change, planned, found, request)
