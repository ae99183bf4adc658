"""`dream`, `log`, `undo` and `run`."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated, Any

from memkit.access.view import View
from memkit.capture import catch_up
from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.knowledge.note import Note
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.clip import count, line
from memkit.upkeep import chores, dreams, headless, worklist
from memkit.upkeep import undo as undoing


def _note_line(note: Note) -> str:
    marks = [console.scope_label(note.scope), note.maturity, note.last_supported]
    return f"{note.id}: {line(note.title, 160)} [{', '.join(filter(None, marks))}]"


def _work(view: View) -> tuple[dict[str, Any], list[str]]:
    items, lines, totals = [], [], {}
    for kind, findings in worklist.find(view).items():
        totals[kind] = len(findings)
        more = f" ({worklist.PER_KIND} of {len(findings):,})" if len(findings) > worklist.PER_KIND else ""
        lines += [f"{worklist.KINDS[kind]}{more}:"] if findings else []
        for finding in findings[: worklist.PER_KIND]:
            items.append({"kind": kind, "notes": [note.id for note in finding.notes], "detail": finding.detail})
            lines.append("- " + "\n  ".join(filter(None, [*map(_note_line, finding.notes), line(finding.detail, 200)])))
    return {"items": items, "totals": totals, "due": dreams.is_due(view)}, lines or ["Nothing needs attention."]


def dream(
    memory: Memory,
    apply: Annotated[
        bool, Option("--apply", help="First do the mechanical part: establish, archive, mark drift.")
    ] = False,
    begin: Annotated[bool, Option("--begin", help="Start a dream. Its changes can be undone together.")] = False,
    finish: Annotated[str | None, Option(help="End the dream with this report, which the next brief mentions.")] = None,
    as_json: console.Json = False,
) -> None:
    """Print the upkeep work list: duplicates, contradictions, drift, vague and stale notes.

    Example: memkit dream --apply
    """
    view = console.open_notes(memory)
    if finish is not None:
        id = dreams.finish(view, finish)
        console.report(as_json, {"dream": id}, [f"Finished. `memkit undo {id}` takes it all back."])
        return
    done: dict[str, Any] = {"dream": dreams.begin(view)} if begin else {}
    opening = [f"Began {done['dream']}."] if begin else []
    if apply:
        catch_up.everything(view, clock.Deadline(5))
        done["applied"] = asdict(chores.apply(view, clock.Deadline()))
        opening += [
            ", ".join(f"{len(ids):,} {name}" for name, ids in done["applied"].items()) + ". INDEX.md is rebuilt."
        ]
    data, lines = _work(view)
    console.report(as_json, {**data, **done}, [*opening, *lines])


def _change_line(change: dict[str, Any]) -> str:
    notes = ", ".join(change["notes"][:4]) + (
        f" and {len(change['notes']) - 4:,} more" if len(change["notes"]) > 4 else ""
    )
    marks = [change["author"], change.get("batch"), "undone" if change["undone"] else ""]
    reason = f": {line(change['reason'], 200)}" if change["reason"] else ""
    return (
        f"{change['id']} {change['time'][:16].replace('T', ' ')} {change['action']} {notes} "
        f"[{', '.join(filter(None, marks))}]{reason}"
    )


def _change_json(change: dict[str, Any]) -> dict[str, Any]:
    return {
        name: change.get(name, "") for name in ("id", "time", "author", "action", "reason", "notes", "batch", "undone")
    }


def log(
    memory: Memory,
    id: Annotated[str | None, Argument(help="Only this note, or this dream.")] = None,
    limit: Annotated[int, Option(min=1, help="How many changes.")] = 30,
    as_json: console.Json = False,
) -> None:
    """List the changes to notes, newest first, each with its author and reason. Times are UTC.

    Example: memkit log --limit 5
    """
    changes = undoing.changes(console.open_notes(memory))
    shown = [change for change in changes if id is None or id in (*change["notes"], change.get("batch"))][:limit]
    console.report(
        as_json, {"results": list(map(_change_json, shown))}, list(map(_change_line, shown)) or ["No changes."]
    )


def undo(
    memory: Memory,
    id: Annotated[
        str | None, Argument(help="A change or a dream from `memkit log`. By default, the last that is not your own.")
    ] = None,
    last_dream: Annotated[bool, Option("--dream", help="The whole of the last dream or run.")] = False,
    as_json: console.Json = False,
) -> None:
    """Take back a change of the agent's or upkeep's, byte for byte. A later edit is never overwritten.

    Example: memkit undo --dream
    """
    undone = undoing.undo(console.open_notes(memory), id, last_dream=last_dream)
    console.report(
        as_json, {"undone": [change["id"] for change in undone]}, [f"Undid {_change_line(change)}" for change in undone]
    )


def run(
    memory: Memory,
    target: Annotated[str | None, Option(help="claude-code or kiro. By default, the first that is installed.")] = None,
    timeout: Annotated[int, Option(min=1, help="Seconds after which the host is stopped.")] = 900,
    batches: Annotated[int, Option(min=1, help="The most batches to learn.")] = 3,
    history: Annotated[bool, Option("--history", help="Also learn from before the install.")] = False,
    as_json: console.Json = False,
) -> None:
    """Start the host's headless command line to learn and dream. It spends your tokens.

    Example: memkit run --timeout 600
    """
    view = console.open_notes(memory)
    done = headless.run(view, target, seconds=timeout, batches=batches, history=history)
    journal.refresh(memory)
    changed = sum(change.get("batch") == done.id for change in undoing.changes(view)) if done.id else 0
    closing = f"{count(changed, 'change')}." + (f" `memkit undo {done.id}` takes them back." if changed else "")
    console.report(
        as_json,
        {**asdict(done), "changes": changed},
        [done.output, closing] if done.id else ["Nothing to learn or dream."],
    )
    if done.failure:
        raise MemkitError(done.failure)
