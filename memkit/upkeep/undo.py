"""The journal's changes, and taking them back byte for byte."""

from __future__ import annotations

import base64
from typing import Any

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge.store import Change
from memkit.store import journal
from memkit.text.digests import digest


def changes(view: View) -> list[dict[str, Any]]:
    """The changes that may be seen from here, newest first, each with its `notes` and whether it is `undone`."""
    found: dict[str, dict[str, Any]] = {}
    for event in journal.events(view.memory, "change"):
        found.setdefault(event["id"], {**event, "notes": []})["notes"].append(event["key"])
    scopes = dict(
        view.memory.db.execute("SELECT id, scope FROM notes WHERE scope IS NOT NULL AND origin = ''").fetchall()
    )
    undone: set[str] = set()
    visible = []
    for change in reversed(found.values()):
        change["undone"] = change["id"] in undone
        undone.update([] if change["undone"] else change.get("undoes", []))
        if all(
            map(view.sees_scope, [*change.get("scopes", []), *(scopes.get(id, "global") for id in change["notes"])])
        ):
            visible.append(change)
    return visible


def _choose(view: View, wanted: str | None, last_dream: bool) -> list[dict[str, Any]]:
    known = changes(view)
    standing = [change for change in known if not change["undone"] and change["author"] != "person"]
    if last_dream:
        wanted = next((change["batch"] for change in standing if change.get("batch")), "")
    if wanted is None:
        chosen = [change for change in standing if change["action"] != "undo"][:1]
    else:
        chosen = [change for change in standing if wanted and wanted in (change["id"], change.get("batch"))]
    if chosen:
        return chosen
    for change in known:
        if wanted and wanted in (change["id"], change.get("batch")):
            cause = (
                "has been undone already"
                if change["undone"]
                else "is the user's own, and undo reverts only the agent's and upkeep's"
            )
            raise MemkitError(f"Change {wanted} {cause}.")
    raise MemkitError(
        f"{f'No change has the id `{wanted[:40]}`' if wanted else 'There is nothing to undo'}. See `memkit log`."
    )


def _bytes(packed: Any, name: str) -> bytes | None:
    if isinstance(packed, dict) and "redacted" in packed:
        raise MemkitError(
            f"{name} held a secret, so the journal has no exact copy of it. Nothing was undone; edit it by hand."
        )
    return (
        base64.b64decode(packed["base64"])
        if isinstance(packed, dict)
        else None
        if packed is None
        else str(packed).encode()
    )


def undo(view: View, wanted: str | None, *, last_dream: bool = False) -> list[dict[str, Any]]:
    """Take back the last change, one by its id, or a dream by its id. All of it, or nothing."""
    memory = view.memory
    with memory.folder_lock():
        journal.refresh(memory)
        chosen = _choose(view, wanted, last_dream)
        days = {memory.path("journal", f"{change['time'][:10]}.jsonl") for change in chosen}
        events = {event.get("id"): event for day in days for event in journal.parse(files.read(day) or b"")}
        reverse = Change(memory)
        for change in chosen:
            for file in events[change["id"]]["files"]:
                path = memory.path("knowledge", *file["path"].split("/"))
                if ".." in file["path"].split("/"):
                    raise MemkitError(
                        f"Change {change['id']} names a file outside the memory folder. Nothing was undone."
                    )
                before, after = (_bytes(file[side], display_path(path)) for side in ("before", "after"))
                if reverse.contents.get(path, files.read(path)) not in (before, after):  # as before: it was cut short
                    raise MemkitError(
                        f"{display_path(path)} has changed since {change['id']}. Nothing was undone.\n"
                        "Undo the later change first, or if that was an edit by hand, edit the file."
                    )
                reverse.contents[path] = before
        ids = [change["id"] for change in chosen]
        if not reverse.commit("agent", "undo", f"takes back {wanted or ', '.join(ids)}"[:200], undoes=ids):
            journal.record(
                memory,
                "change",
                chosen[0]["notes"],
                id=digest(ids[0])[:8],
                author="agent",
                action="undo",
                reason="it had no effect",
                files=[],
                undoes=ids,
            )
    return chosen
