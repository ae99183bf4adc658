"""`dream`, `log`, `undo` and `run`."""

from typing import Annotated

import typer
from typer import Argument, Option

from memkit import hosts
from memkit.capture import catch_up
from memkit.cli import console
from memkit.cli.invocation import open_notes
from memkit.cli.options import Json
from memkit.errors import MemkitError
from memkit.folder.note import Note
from memkit.folder.projects import scope_label
from memkit.hosts import caller
from memkit.knowledge import team_copies
from memkit.store.changes import ChangeRecord
from memkit.text import clock
from memkit.text.clip import count, first_few, line
from memkit.upkeep import chores, dreams, headless, undo, undo_choice, worklist
from memkit.upkeep.worklist import Finding, Kind

_FINDINGS_PER_KIND = 8
_NOTES_PER_CHANGE = 4
_TITLE_CHARS = 160
_DETAIL_CHARS = 200
_TOPICS_CHARS = 3000
_CAPTURE_SECONDS = 5
_TARGET_HELP = f"{' or '.join(hosts.NAMES)}. By default, the first that is installed."


def _note_line(note: Note) -> str:
    marks = [scope_label(note.scope), note.maturity, note.last_supported]
    return f"{note.id}: {line(note.title, _TITLE_CHARS)} [{', '.join(filter(None, marks))}]"


def _finding_text(finding: Finding) -> str:
    lines = [_note_line(note) for note in finding.notes]
    if detail := line(finding.detail, _DETAIL_CHARS if finding.notes else _TOPICS_CHARS):
        lines.append(detail)
    return "- " + "\n  ".join(lines)


def _work_lines(work: dict[Kind, list[Finding]]) -> list[str]:
    lines = []
    for kind, findings in work.items():
        if not findings:
            continue
        heading = worklist.HEADINGS[kind]
        if len(findings) > _FINDINGS_PER_KIND:
            heading += f" ({_FINDINGS_PER_KIND} of {len(findings):,})"
        lines.append(f"{heading}:")
        lines += [_finding_text(finding) for finding in findings[:_FINDINGS_PER_KIND]]
    return lines or ["Nothing needs attention."]


def _work_json(work: dict[Kind, list[Finding]]) -> dict[str, object]:
    shown = [finding for findings in work.values() for finding in findings[:_FINDINGS_PER_KIND]]
    items = [{"kind": one.kind, "notes": [note.id for note in one.notes], "detail": one.detail} for one in shown]
    return {"items": items, "totals": {kind: len(findings) for kind, findings in work.items()}}


def _applied_line(done: chores.Done) -> str:
    counts = [f"{len(ids):,} {name}" for name, ids in done._asdict().items()]
    return f"{', '.join(counts)}. INDEX.md is rebuilt."


def dream_command(
    ctx: typer.Context,
    apply: Annotated[
        bool, Option("--apply", help="First do the mechanical part: establish, archive, mark drift.")
    ] = False,
    begin: Annotated[bool, Option("--begin", help="Start a dream. Its changes can be undone together.")] = False,
    finish: Annotated[str | None, Option(help="End the dream with this report, which the next brief mentions.")] = None,
    as_json: Json = False,
) -> None:
    """Print the upkeep work list: notes to file, duplicates, contradictions, drift, vague and stale notes.

    Example: memkit dream --apply
    """
    view = open_notes(ctx)
    if finish is not None:
        id = dreams.finish(view, finish)
        console.report(as_json, {"dream": id}, [f"Finished. `memkit undo {id}` takes it all back."])
        return
    steps: dict[str, object] = {}
    lines = []
    if begin:
        id = dreams.begin(view)
        steps["dream"] = id
        lines.append(f"Began {id}.")
    if apply:
        catch_up.everything(view, clock.Deadline(_CAPTURE_SECONDS))
        done = chores.apply(view, clock.Deadline())
        steps["applied"] = done._asdict()
        lines.append(_applied_line(done))
    work = worklist.find(view)
    console.report(as_json, {**_work_json(work), "due": dreams.is_due(view), **steps}, lines + _work_lines(work))


def _change_line(change: ChangeRecord) -> str:
    notes = first_few(list(change.notes), _NOTES_PER_CHANGE)
    marks: list[str] = [change.author]
    if change.batch:
        marks.append(change.batch)
    if change.undone:
        marks.append("undone")
    text = f"{change.id} {clock.to_the_minute(change.time)} {change.action} {notes} [{', '.join(marks)}]"
    if change.reason:
        text += f": {line(change.reason, _DETAIL_CHARS)}"
    return text


def _change_json(change: ChangeRecord) -> dict[str, object]:
    return {
        "id": change.id,
        "time": change.time,
        "author": change.author,
        "action": change.action,
        "reason": change.reason,
        "notes": change.notes,
        "batch": change.batch,
        "undone": change.undone,
    }


def _as_one_name(words: list[str] | None) -> str | None:
    if not words:
        return None
    return " ".join(words)


def log_command(
    ctx: typer.Context,
    named: Annotated[
        list[str] | None, Argument(metavar="[ID]", help="Only this dream, or this note: its id, or words of its title.")
    ] = None,
    limit: Annotated[int, Option(min=1, help="How many changes.")] = 30,
    as_json: Json = False,
) -> None:
    """List the changes to notes, newest first, each with its author and reason. Times are UTC.

    Example: memkit log --limit 5
    """
    changes = undo.log(open_notes(ctx), _as_one_name(named))[:limit]
    lines = [_change_line(change) for change in changes]
    console.report(as_json, {"results": [_change_json(change) for change in changes]}, lines or ["No changes."])


def undo_command(
    ctx: typer.Context,
    named: Annotated[
        list[str] | None,
        Argument(metavar="[ID]", help="A change or a dream from `memkit log`, or a note. By default, the last change."),
    ] = None,
    last_dream: Annotated[bool, Option("--dream", help="The whole of the last dream or run.")] = False,
    as_json: Json = False,
) -> None:
    """Take back a change, byte for byte. A later edit is never overwritten.

    Your own changes are taken back only from your own terminal.

    Example: memkit undo --dream
    """
    by_person = caller.is_person()
    view = open_notes(ctx, unrestricted=by_person)
    try:
        undone = undo.take_back(view, _as_one_name(named), last_dream=last_dream, by_person=by_person)
    except undo_choice.ReachesPastError as error:
        if not by_person:
            raise
        typer.confirm(f"{error.cause} Undo that earlier change?", abort=True, err=True)
        undone = undo.take_back(view, error.change.id, by_person=True)
    lines = [f"Undid {_change_line(change)}" for change in undone]
    lines += team_copies.warnings_for_ids(view, [id for change in undone for id in change.notes])
    console.report(as_json, {"undone": [change.id for change in undone]}, lines)


def _run_lines(run: headless.Run) -> list[str]:
    if not run.id:
        return ["Nothing to learn or dream."]
    closing = f"{count(run.changes, 'change')}."
    if run.changes:
        closing += f" `memkit undo {run.id}` takes them back."
    return [run.output, closing]


def run_command(
    ctx: typer.Context,
    target: Annotated[str | None, Option(help=_TARGET_HELP)] = None,
    timeout: Annotated[int, Option(min=1, help="Seconds after which the host is stopped.")] = 900,
    batches: Annotated[int, Option(min=1, help="The most batches to learn.")] = 3,
    history: Annotated[bool, Option("--history", help="Also learn from before the install.")] = False,
    as_json: Json = False,
) -> None:
    """Start the host's headless command line to learn and dream. It spends your tokens.

    Example: memkit run --timeout 600
    """
    run = headless.run(open_notes(ctx), target, seconds=timeout, batches=batches, history=history)
    console.report(as_json, run._asdict(), _run_lines(run))
    if run.failure:
        raise MemkitError(run.failure)
