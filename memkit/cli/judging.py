"""`backtest`, `confirm` and `forget`."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import Annotated, Any

import click

from memkit.access.view import View, covers
from memkit.capture import catch_up, sessions
from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.guards import backtest as replaying
from memkit.knowledge import forgetting, lookup, verdicts
from memkit.knowledge.note import Note
from memkit.store.memory import Memory
from memkit.text.clip import count

Id = Annotated[str, Argument(help="The note's id.")]


def replay(view: View, note: Note) -> tuple[dict[str, Any], list[str]]:
    console.read_new(view, 5)
    result = replaying.replay(view, note)
    lines = [
        f"It would have stopped {result.matched[unit]:,} of {count(total, unit)}."
        for unit, total in result.total.items()
    ]
    lines = lines or ["No captured history in its scope can be replayed."]
    lines += [f"  {example['date']} {example['text']}" for example in result.examples]
    counts = {"matched": sum(result.matched.values()), "total": sum(result.total.values())}
    return {"id": note.id, **counts, "examples": result.examples, "limits": result.limits}, [*lines, *result.limits]


def backtest(memory: Memory, id: Id, as_json: console.Json = False) -> None:
    """Replay a note's guard on captured history.

    Example: memkit backtest never-force-push
    """
    view = console.open_notes(memory)
    console.report(as_json, *replay(view, lookup.by_id(view, id)))


def confirm(
    memory: Memory,
    id: Id,
    guard: Annotated[str | None, Option(help="Set its guard's mode: remind, ask or block.")] = None,
    as_json: console.Json = False,
) -> None:
    """Confirm a note or accept a proposal. The agent can no longer change it.

    Example: memkit confirm never-force-push --guard block
    """
    view = console.open_notes(memory, persons=True)
    note = lookup.by_id(view, id)
    data, lines = replay(view, note) if guard or (note.guard and note.listed("supersedes")) else ({}, [])
    confirmed = lookup.as_json(view, verdicts.confirm(view, note, guard and guard.lower()))
    lines.append(f"Confirmed {console.headline(confirmed)}")
    if note.guard:
        wish = confirmed["guard"].get("proposed_mode")
        lines.append(
            f"Its guard's mode is {confirmed['guard'].get('mode', 'remind')}."
            + (f" To change it, add --guard {wish}." if wish else "")
        )
    console.report(as_json, {**confirmed, **({"backtest": data} if data else {})}, lines)


def _sessions_of(view: View, project: str) -> list[Any]:
    rows = view.memory.db.execute("SELECT * FROM sessions").fetchall()
    found = [
        row
        for row in rows
        if (row["project"] in view.names if project == "." else covers([project], row["project"], row["cwd"]))
    ]
    if not found:
        raise MemkitError(f"No captured session belongs to `{project}`. `memkit sessions` lists their projects.")
    return found


def forget(
    memory: Memory,
    id: Annotated[str | None, Argument(help="A note's id, or a session's.")] = None,
    session: Annotated[str | None, Option(help="A session's id, or the start of it.")] = None,
    project: Annotated[str | None, Option(help="Every session of this project: a folder, a remote, or `.`.")] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first, even in a terminal.")] = False,
    as_json: console.Json = False,
) -> None:
    """Destroy a note or a session, with its quotes, in summaries, journal and cache too. It cannot be undone.

    Example: memkit forget --session 5f0c9a1e
    """
    if sum(given is not None for given in (id, session, project)) != 1 or "" in (id, session, project):
        raise MemkitError("Name one thing to forget: a note's id, --session ID or --project FOLDER.")
    catch_up.everything(console.open_view(memory))
    view = console.open_notes(memory, persons=True)
    if id and memory.db.execute("SELECT 1 FROM sessions WHERE session = ?", (id,)).fetchone():
        id, session = None, id
    note = lookup.by_id(view, id) if id else None
    rows = [sessions.find(view, session)] if session else _sessions_of(view, project) if project else []
    what = f'the note "{note.title}"' if note else count(len(rows), "session")
    if sys.stdin.isatty() and not yes:
        click.confirm(f"Destroy {what}? This cannot be undone.", abort=True, err=True)
    result = (
        forgetting.note(memory, note)
        if note
        else forgetting.whole_sessions(memory, {row["path"]: row["session"] for row in rows})
    )
    lines = [f"Forgot {what}: {count(result.items, 'captured item')} and {count(result.quotes, 'quote')} in notes."]
    lines += [f"These notes say the same in their own text, and were left: {', '.join(result.still_in)}"] * bool(
        result.still_in
    )
    console.report(
        as_json, {**asdict(result), "out_of_reach": forgetting.OUT_OF_REACH}, [*lines, forgetting.OUT_OF_REACH]
    )
