"""The rules that hold the agent's writes: of scope, of a skill's schema, and of trust."""

from __future__ import annotations

from typing import Any

from memkit.errors import MemkitError
from memkit.folder.view import View
from memkit.knowledge import evidence, notefile, schemas
from memkit.knowledge.note import Note
from memkit.knowledge.request import Request
from memkit.text import native, words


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


def needs_the_person(type_name: str, maturity: str, replaced: list[Note]) -> str:
    if type_name == "principle":
        return "a principle is active only once the user confirms it"
    for old in replaced:
        if old.maturity == "confirmed" or old.type == "principle":
            return f"the user confirmed `{old.id}`, so only they can replace it"
        if old.maturity == "established" and maturity == "tentative":
            return f"a note without a verified quote cannot supersede the established `{old.id}`"
    return ""


def grounds(title: str, entries: list[dict[str, Any]], replaced: list[Note]) -> list[str]:
    """What a note rests on, as keys by which a rejection is remembered: its own evidence, or failing that its title."""
    inherited = {entry.get("ref") for old in replaced for entry in old.evidence}
    refs = [entry["ref"] for entry in entries if entry.get("ref") and entry["ref"] not in inherited]
    return refs or [native.digest(words.normal(title))]
