"""`add` and `update`: what the agent may store by itself, and what becomes a proposal for the person."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.knowledge import advice, evidence, index, lookup, rules, schemas
from memkit.knowledge.note import PRINCIPLE_REVIEW_DAYS, Note, earned_maturity
from memkit.knowledge.request import Request, render_body
from memkit.knowledge.store import Change, require_own
from memkit.store import journal
from memkit.text import clock, words


@dataclass
class Saved:
    note: Note
    outcome: str  # added, updated, unchanged or proposed
    messages: list[str] = field(default_factory=list)
    similar: list[Note] = field(default_factory=list)


def _body(view: View, request: Request, type_name: str) -> str | None:
    if not request.fields:
        return request.body
    declared = schemas.of_type(view.memory, type_name)
    folder = os.path.dirname(schemas.load(view.memory)["skills"][declared["skill"]]["path"])
    return render_body(request, type_name, declared, folder)


def retire(change: Change, replaced: list[Note], successor: str) -> None:
    for old in replaced:
        change.edit(old, {"status": "superseded", "superseded_by": successor})


def _replaced(view: View, ids: list[str]) -> list[Note]:
    notes = {note.path: note for note in (lookup.by_id(view, id) for id in ids)}
    for note in notes.values():
        require_own(view.memory, note)
    return list(notes.values())


def _finish(view: View, change: Change, saved: Saved, found: evidence.Gathered, request: Request) -> Saved:
    action = {"added": "add", "proposed": "propose"}.get(saved.outcome, "update")
    verified = [entry for entry in found.entries if entry.get("verified")]
    reason = request.reason or ("the user said so" if verified else "no new quote")
    # A dream runs beside the conversation, under its session's id. What the user says meanwhile is no part of it.
    batch = "" if any(entry["session"] == view.session for entry in verified) else request.batch
    if not change.commit("agent", action, reason, batch=batch):
        saved.outcome = "unchanged"
    if settled := set(found.settled) - journal.keys(view.memory, "reviewed"):
        journal.record(view.memory, "reviewed", sorted(settled))
    repeats_before = 0 if saved.outcome == "added" else saved.note.repeats
    saved.note = change.result(saved.note)
    tips = advice.after_saving(saved.note, request, repeats_before, added=saved.outcome == "added")
    if not view.sees_scope(saved.note.scope):
        tips.append("It shows only in that client's projects, which the user assigns with `memkit client`.")
    saved.messages = [*found.warnings, *saved.messages, *tips]
    return saved


def _create(change: Change, meta: dict[str, Any], body: str, replaced: list[Note]) -> Saved:
    if set(rules.grounds(meta["title"], meta["evidence"], replaced)) <= journal.keys(change.memory, "rejected"):
        raise MemkitError("The user rejected a note made from this same evidence. Nothing was saved; leave it out.")
    if meta["type"] == "principle" and not meta.get("review_after"):
        meta["review_after"] = clock.ago(-PRINCIPLE_REVIEW_DAYS * clock.DAY)[:10]
    meta["maturity"] = earned_maturity(meta["type"], meta["evidence"])
    obstacle = rules.needs_the_person(meta["type"], meta["maturity"], meta["evidence"], replaced)
    meta.update(
        status="proposed" if obstacle else "active", created=clock.today(), supersedes=[old.id for old in replaced]
    )
    meta["user_backed"] = bool(obstacle) and any(
        entry.get("verified") and entry not in old.evidence and entry.get("date", "") >= old.last_supported
        for old in replaced
        for entry in meta["evidence"]
    )
    note = change.create({key: value for key, value in meta.items() if value}, body)
    if obstacle:
        return Saved(note, "proposed", [f"It waits for the user, because {obstacle}: `memkit confirm {note.id}`."])
    retire(change, replaced, note.id)
    return Saved(note, "added", [f"It supersedes {old.id}." for old in replaced])


def _twin(view: View, type_name: str, title: str, scope: str, replaced: list[Note]) -> Note | None:
    """The note that already says exactly this."""
    scopes = [f"project:{name}" for name in view.names_of(scope[8:])] if scope.startswith("project:") else [scope]
    candidates = lookup.holding(view, words.terms(title), 50) + lookup.visible(view, "title = ?", title)
    for note in sorted(candidates, key=lambda note: note.status):
        same = (
            note.type == type_name
            and note.scope in scopes
            and note.title.casefold().rstrip(".") == title.casefold().rstrip(".")
        )
        if same and note.status in ("active", "proposed") and all(old.path != note.path for old in replaced):
            return note
    return None


def add(view: View, type_name: str, request: Request) -> Saved:
    memory = view.memory
    declared = schemas.of_type(memory, type_name)
    request.check()
    assert request.title
    rules.hold_to_skill(view, request, [type_name])
    if missing := [name for name in declared["required"] if request.skill and not request.fields.get(name)]:
        raise MemkitError(f'A {type_name} needs `{missing[0]}`. Add --field {missing[0]}="...". Nothing was saved.')
    body = _body(view, request, type_name) or ""
    evidence.catch_up_on(view, request.quotes)
    with memory.folder_lock():
        index.refresh(memory)
        found = evidence.gather(view, request.quotes, request.refs, [])
        scope = rules.resolve_scope(view, request.scope or declared["scope"], found)
        replaced = _replaced(view, request.supersedes)
        rules.hold_to_skill(view, request, [old.type for old in replaced])
        rules.check_reach(view, scope, replaced)
        if twin := _twin(view, type_name, request.title, scope, replaced):
            request.title = request.scope = None
            joined = body if request.skill or declared["on_update"] == "append" else f"{twin.body}\n\n{body}".strip()
            saved = _update(view, twin, request, None if body in twin.body else joined)
            saved.messages.insert(0, "A note with this title already existed.")
            return saved
        meta = {"type": type_name, "title": request.title, "scope": scope, "cues": request.cues, "paths": request.paths}
        more = {
            "evidence": found.entries,
            "guard": rules.reminding(request.guard),
            "review_after": request.review_after,
        }
        change = Change(memory)
        saved = _finish(view, change, _create(change, {**meta, **more}, body, replaced), found, request)
        saved.similar = [note for note in lookup.similar(view, saved.note) if note.id not in request.supersedes]
        return saved


def update(view: View, id: str, request: Request) -> Saved:
    request.check()
    evidence.catch_up_on(view, request.quotes)
    with view.memory.folder_lock():
        index.refresh(view.memory)
        note = lookup.by_id(view, id)
        return _update(view, note, request, _body(view, request, note.type))


def _edits(view: View, note: Note, request: Request, found: evidence.Gathered) -> dict[str, Any]:
    """The keys that the request would change, evidence aside."""
    rules.check_status(note, request.status)
    wanted = {
        "withdrawn": request.status == "archived" and note.status in ("proposed", "superseded") and clock.today(),
        "title": request.title,
        "scope": request.scope and rules.resolve_scope(view, request.scope, found),
        "status": request.status,
        "review_after": request.review_after,
        "guard": rules.reminding(request.guard),
        "cues": list(dict.fromkeys([*note.listed("cues"), *request.cues])),
        "paths": request.paths,
    }
    edits = {key: value for key, value in wanted.items() if value and value != note.meta.get(key)}
    return {**edits, "guard": None} if request.no_guard and note.guard else edits


def _update(view: View, note: Note, request: Request, body: str | None) -> Saved:
    history = journal.events(view.memory, "change", note.id)
    added = next((event["time"] for event in history if event["action"] == "add"), note.meta.get("created", ""))
    found = evidence.gather(
        view, request.quotes, request.refs, note.evidence, added if note.maturity != "tentative" else None
    )
    request.supersedes = [*request.supersedes, *request.merges]
    merged = _replaced(view, request.merges)
    request.cues = [*request.cues, *(cue for old in merged for cue in old.listed("cues"))]
    edits = _edits(view, note, request, found)
    policy = schemas.load(view.memory)["types"].get(note.type, {}).get("on_update")
    if body and policy == "append":
        body = note.body if body in note.body else f"{note.body}\n\n---\n{clock.today()}\n\n{body}".strip()
    body = None if body == note.body else body
    replaced = [
        old for old in _replaced(view, request.supersedes) if old.path != note.path and old.status != "superseded"
    ]
    entries = evidence.joined(note.evidence, [*(entry for old in merged for entry in old.evidence), *found.entries])
    change = Change(view.memory)
    rules.hold_to_skill(view, request, [note.type, *(old.type for old in replaced)])
    require_own(view.memory, note)
    rules.check_merge(note, [*note.evidence, *found.entries], merged)
    rules.check_reach(view, edits.get("scope", note.scope), replaced)
    if request.skill and policy == "supersede" and note.status == "active" and (body is not None or "title" in edits):
        # A new note, on the new evidence alone, takes the old one's place if the rules of trust allow.
        return _finish(view, change, _propose(view, change, note, edits, body, found.entries, replaced), found, request)
    protected = note.maturity == "confirmed" or (note.type == "principle" and note.status != "proposed")
    if protected and (edits or body is not None or note.type == "principle"):
        return _finish(view, change, _propose(view, change, note, edits, body, entries, replaced), found, request)
    maturity = note.maturity if note.maturity != "tentative" else earned_maturity(note.type, entries)
    if replaced and note.status == "active" and rules.needs_the_person("", maturity, entries, replaced):
        return _finish(view, change, _propose(view, change, note, edits, body, entries, replaced), found, request)
    if replaced:
        edits["supersedes"] = list(dict.fromkeys([*note.listed("supersedes"), *(old.id for old in replaced)]))
        retire(change, replaced if note.status == "active" else [], note.id)
    if request.skill and request.fields and body is None and not edits:
        edits["checked"] = clock.stamp()  # the same text again says that it still holds
    if entries != note.evidence:
        edits["evidence"] = entries
    if maturity != note.maturity:
        edits["maturity"] = maturity
    change.edit(note, edits, body)
    return _finish(
        view, change, Saved(note, "updated", [f"It supersedes {old.id}." for old in replaced]), found, request
    )


def _propose(
    view: View,
    change: Change,
    note: Note,
    edits: dict[str, Any],
    body: str | None,
    entries: list[dict[str, Any]],
    replaced: list[Note],
) -> Saved:
    """The change as a separate note. It takes the old one's place when the person confirms it, if it needs them."""
    if not (edits or replaced) and body is None and entries == note.evidence:
        return Saved(note, "unchanged")
    dropped = ("confirmed", "superseded_by", "withdrawn")
    meta = {**{key: value for key, value in note.meta.items() if key not in dropped}, **edits, "evidence": entries}
    meta["guard"] = rules.reminding(meta.get("guard") or {})
    meta["proposed_status"] = "archived" if edits.get("status") == "archived" else None
    body = note.body if body is None else body
    for waiting in lookup.visible(view, "status = 'proposed' AND title = ?", meta["title"]):
        compared = ("scope", "cues", "paths", "guard", "evidence", "review_after", "proposed_status")
        same = all((waiting.meta.get(key) or None) == (meta.get(key) or None) for key in compared)
        if same and waiting.body == body and note.id in waiting.listed("supersedes"):
            return Saved(waiting, "proposed", [f"It already waits for the user: `memkit confirm {waiting.id}`."])
    return _create(change, meta, body, [note, *replaced])
