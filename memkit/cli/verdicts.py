"""`confirm`, `reject` and `edit`: what `review` does, without its terminal."""

import sys
from typing import Annotated

import click
from typer import Argument, Context, Option

from memkit.access.view import View
from memkit.cli import cards, console, options, replaying
from memkit.cli.invocation import open_notes
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.guard import Guard
from memkit.folder.kinds import GuardMode
from memkit.folder.note import Note
from memkit.knowledge import effects, lookup, naming, showing, team_copies, verdicts
from memkit.knowledge.change import require_own
from memkit.text.jsontext import JsonObject
from memkit.upkeep import undo

Ids = Annotated[
    list[str], Argument(metavar="ID...", help="Ids, or words of a title. Quote the words if you name several notes.")
]


def _print_all(as_json: bool, results: list[JsonObject], lines: list[str]) -> None:
    if len(results) == 1:
        console.report(as_json, results[0], lines)
    elif results:
        console.report(as_json, {"results": results}, lines)


def _mode_line(guard: Guard) -> str:
    told = f"Its guard's mode is {guard.mode}."
    if guard.proposed_mode:
        told += f" To change it, add --guard {guard.proposed_mode}."
    return told


def _confirm(view: View, note: Note, mode: GuardMode | None) -> tuple[JsonObject, list[str]]:
    if note.proposed_status:
        said = effects.of(view, note).if_confirmed
        retired = showing.show(view, verdicts.confirm(view, note))
        return retired.to_json(), [f"Retired, as proposed: {note.title}", *said]
    replay = None
    if mode or (note.guard and note.supersedes):  # a guard can also take its mode from the note that it replaces
        replay = replaying.catch_up_and_replay(view, note)
    confirmed = showing.show(view, verdicts.confirm(view, note, mode))
    data = confirmed.to_json()
    lines = []
    if replay:
        data["backtest"] = replay.to_json()
        lines += replaying.replay_lines(replay)
    lines.append(f"Confirmed {console.headline(confirmed)}")
    if confirmed.note.guard:
        lines.append(_mode_line(confirmed.note.guard))
    return data, lines


def confirm_command(
    ctx: Context,
    ids: Ids,
    guard: Annotated[str | None, Option(help="Set its guard's mode: remind, ask or block.")] = None,
    as_json: options.Json = False,
) -> None:
    """Confirm notes or accept proposals. The agent can no longer change them.

    Example: memkit confirm never-force-push --guard block
    """
    view = open_notes(ctx, unrestricted=True)
    notes = naming.several_to_change(view, ids)
    mode = None
    if guard:
        mode = verdicts.guard_mode(guard)
    verdicts.check_together(view, notes, mode)
    results, lines = [], []
    try:
        for note in notes:
            data, told = _confirm(view, verdicts.reloaded(view, note), mode)
            results.append(data)
            lines += told + lookup.replacement_warnings(view, note) + team_copies.warnings_for(view, [note])
    finally:  # if one is refused, those before it are still confirmed
        _print_all(as_json, results, lines)


def reject_command(ctx: Context, ids: Ids, as_json: options.Json = False) -> None:
    """Turn down proposals or retire notes. Where a stronger guard waits, only that is turned down.

    Given the id of a change from `memkit log`, it takes that change back, even one of your own.

    Example: memkit reject indent-with-tabs
    """
    view = open_notes(ctx, unrestricted=True)
    if len(ids) == 1 and any(change.id == ids[0] for change in view.notes.changes()):
        undone = undo.take_back(view, ids[0], by_person=True)
        lines = [f"Undid {change.id}: {change.action} {', '.join(change.notes)}" for change in undone]
        console.report(as_json, {"undone": [change.id for change in undone]}, lines)
        return
    notes = naming.several_to_change(view, ids)
    for note in notes:
        verdicts.require_in_use(note)
    results, lines = [], []
    for note in notes:
        effect = effects.of(view, note)
        shown = showing.show(view, verdicts.reject(view, note))
        results.append(shown.to_json())
        if shown.note.status == "active":
            lines += [f"Rejected the stronger guard of {console.headline(shown)}", effect.if_rejected]
            lines.append("To retire the note too, reject it again.")
        else:
            lines += [f"Rejected {console.headline(shown)}", effect.if_rejected]
        lines += team_copies.warnings_for(view, [note])
    _print_all(as_json, results, lines)


def in_editor(view: View, note: Note) -> Note:
    """A mistake opens the editor again on the same text, so that nothing typed is lost."""
    text = click.edit(files.read_text(note.path), extension=".md")
    while text is not None:
        try:
            return verdicts.replace_text(view, note, text)
        except MemkitError as error:
            click.pause(f"{error}\nPress any key to edit again; leave without saving to give up.")
        text = click.edit(text, extension=".md")
    return note


def edit_command(
    ctx: Context,
    id: options.NoteWords,
    title: Annotated[str | None, Option(help="Its new title.")] = None,
    body: Annotated[str | None, Option(help="Its new body, as Markdown.")] = None,
    scope: Annotated[str | None, Option(help="global, project, project:ID, client or client:NAME.")] = None,
    topics: Annotated[
        list[str] | None, Option("--topic", help='All its topics, `always` included. With "", it has none.')
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Change a note yourself, with no proposal. Without options, it opens in your editor.

    Example: memkit edit indent-with-tabs --title "Indent with four spaces"
    """
    view = open_notes(ctx, unrestricted=True)
    note = naming.to_change(view, " ".join(id))
    require_own(note)
    wanted = verdicts.Edit(title, body, scope, topics)
    if wanted != verdicts.Edit():
        edited = verdicts.edit(view, note, wanted)
    elif sys.stdin.isatty() and sys.stdout.isatty():
        edited = in_editor(view, note)
    else:
        raise MemkitError("There is no terminal for an editor. Give --title, --body, --scope or --topic.")
    shown = showing.show(view, edited)
    lines = [f"Edited {console.headline(shown)}", *cards.before_and_after(effects.differences(note, edited))]
    if edited == note:
        lines = [f"Unchanged {console.headline(shown)}"]
    lines += lookup.replacement_warnings(view, note)
    if verdicts.reason_to_judge(edited):
        lines.append(f"It still waits for your verdict: {effects.of(view, edited).command}")
    console.report(as_json, shown.to_json(), lines + team_copies.warnings_for(view, [note]))
