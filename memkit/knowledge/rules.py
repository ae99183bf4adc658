"""The rules that hold the agent's writes: of scope, of a skill's schema, and of trust."""

from __future__ import annotations

from typing import Any

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.knowledge import evidence, notefile, schemas
from memkit.knowledge.note import Note, quoted
from memkit.knowledge.request import Request
from memkit.store import journal
from memkit.text import words
from memkit.text.digests import digest


def resolve_scope(view: View, written: str, found: evidence.Gathered | None = None) -> str:
    """A bare `project` or `client` is the one where the evidence was found, else the current one."""
    project, cwd = (found.project, found.cwd) if found and found.project else (view.project.id, view.cwd)
    if written.strip().lower() == "project":
        return f"project:{project}"
    if written.strip().lower() == "client":
        if not (clients := view.clients_of(project, cwd)):
            raise MemkitError(
                "This project belongs to no client. The user can assign it: `memkit client NAME`. Nothing was saved."
            )
        return f"client:{clients[0]}"
    try:
        scope = notefile.scope(written)
    except ValueError as error:
        raise MemkitError(f"The scope {error}, or `project` for this one. Nothing was saved.") from error
    if scope.startswith("project:") and "/" not in scope:  # a name, as --project takes it
        known = {view.project.id, *(event["project"] for event in journal.events(view.memory, "checkout"))}
        named = [id for id in known if id.lower().endswith(f"/{scope[8:]}") and view.sees_scope(f"project:{id}")]
        scope = f"project:{named[0]}" if len(named) == 1 else scope
    if view.clients and not view.sees_scope(scope):
        raise MemkitError(f"{scope} cannot be written from another client's project. Nothing was saved.")
    return scope


def hold_to_skill(view: View, request: Request, types: list[str]) -> None:
    """With `--skill`, each note that is touched must be of a class that the skill writes."""
    for type_name in types if request.skill else []:
        note_class = schemas.class_of(view.memory, type_name)
        if note_class not in schemas.of_skill(view.memory, str(request.skill))["writes"]:
            raise MemkitError(
                f"{request.skill} may not write {note_class}-class notes such as a {type_name}. Nothing was saved."
            )


def reminding(guard: dict[str, Any]) -> dict[str, Any]:
    """Only the person can make a guard stop anything, so a stronger mode is kept as a wish."""
    if not guard:
        return {}
    wish = {"proposed_mode": guard["mode"]} if guard.get("mode", "remind") != "remind" else {}
    return {**guard, "mode": "remind", **wish}


def needs_the_person(type_name: str, maturity: str, entries: list[dict[str, Any]], replaced: list[Note]) -> str:
    """Why a note with this evidence cannot take effect by itself, if it cannot."""
    if type_name == "principle":
        return "a principle is active only once the user confirms it"
    for old in replaced:
        if old.maturity == "confirmed" or old.type == "principle":
            return f"the user confirmed `{old.id}`, so only they can replace it"
        if (
            old.maturity == "established"
            and maturity != "confirmed"
            and (maturity == "tentative" or quoted(old.evidence) > quoted(entries))
        ):
            return f"a note without a verified quote cannot supersede the established `{old.id}`"
    return ""


def check_merge(note: Note, entries: list[dict[str, Any]], merged: list[Note]) -> None:
    """A merge hands evidence over, so it must not be a way for a guess to borrow the person's words."""
    for old in merged:
        if (
            note.maturity != "confirmed"
            and not quoted(entries)
            and (quoted(old.evidence) or note.maturity == "tentative" != old.maturity)
        ):
            raise MemkitError(
                f"`{old.id}` is better supported. Merge the other way: memkit update {old.id} --merge {note.id}"
            )


def check_reach(view: View, scope: str, replaced: list[Note]) -> None:
    for old in replaced:
        if not set(view.owners(scope)) <= set(view.owners(old.scope)):
            raise MemkitError(
                f"A client's note is an exception to `{old.id}`, and cannot retire it elsewhere. "
                "Save it without --supersedes."
            )


def check_status(note: Note, wanted: str | None) -> None:
    if wanted not in (None, "active", "archived"):
        raise MemkitError("--status takes active or archived. To replace a note, use --supersedes on its successor.")
    barred = note.status in ("proposed", "superseded") or note.meta.keys() & {"rejected", "withdrawn", "superseded_by"}
    if wanted == "active" and note.status != "active" and barred:
        raise MemkitError(
            f"`{note.id}` is {note.status}. Only the user can make it active: `memkit confirm {note.id}`."
        )


def grounds(title: str, entries: list[dict[str, Any]], replaced: list[Note]) -> list[str]:
    """What a note rests on, as keys by which a rejection is remembered: its own evidence, or failing that its title."""
    inherited = {entry.get("ref") for old in replaced for entry in old.evidence}
    refs = [entry["ref"] for entry in entries if entry.get("ref") and entry["ref"] not in inherited]
    return refs or [digest(words.normal(title))]
