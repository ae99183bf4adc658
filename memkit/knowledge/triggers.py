"""What in a note makes a hook look at it: its paths, its guard, and being a proposal that the user's words back."""

from __future__ import annotations

from memkit.knowledge.note import guard_values
from memkit.text import globs, native, shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.knowledge.note import Note


def of(note: Note, *, confirmed: bool) -> list[tuple[str, str, str]]:
    """Each trigger's kind, look-up key and value. Only a confirmed guard does more than remind."""
    found = [("path", globs.key_of_pattern(pattern), pattern) for pattern in note.listed("paths")]
    if note.status == "proposed" and note.meta.get("user_backed"):
        wish = "that it no longer holds" if note.meta.get("proposed_status") else f'"{note.title}"'
        found += [("proposal", id, f"{note.scope}\n{wish}") for id in note.listed("supersedes")]
    guard = note.guard
    value = native.dumps({**guard, "mode": guard.get("mode", "remind") if confirmed else "remind"})

    found += [
        ("command", command[0], value)
        for pattern in guard_values(guard, "command")
        for command in shell.commands(pattern)[:1]
    ]
    if "requires" in guard:
        found.append(("requires", "", value))
    elif guard.keys() & {"path", "content"}:
        found += [("write", globs.key_of_pattern(pattern), value) for pattern in guard_values(guard, "path") or ["*"]]
    return found
