"""`backtest`, and the replay of a guard that `confirm` and `review` show too."""

import typer

from memkit.access.view import View
from memkit.capture import catch_up
from memkit.cli import console, options
from memkit.cli.invocation import open_notes
from memkit.folder.note import Note
from memkit.guards import backtest
from memkit.guards.backtest import Replay
from memkit.knowledge import lookup, naming
from memkit.text.clip import count

_CAPTURE_SECONDS = 5


def catch_up_and_replay(view: View, note: Note) -> Replay:
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    return backtest.replay(view, note)


def replay_lines(replay: Replay) -> list[str]:
    lines = []
    for unit, total in replay.total.items():
        lines.append(f"It would have stopped {replay.matched[unit]:,} of {count(total, unit)}.")
    if not lines:
        lines.append("No captured history in its scope can be replayed.")
    lines += [f"  {example.date} {example.text}" for example in replay.examples]
    return lines + replay.limits


def backtest_command(ctx: typer.Context, id: options.NoteWords, as_json: options.Json = False) -> None:
    """Replay a note's guard on captured history.

    Example: memkit backtest never-force-push
    """
    view = open_notes(ctx)
    note = naming.to_read(view, " ".join(id))
    replay = catch_up_and_replay(view, note)
    console.report(as_json, replay.to_json(), lookup.replacement_warnings(view, note) + replay_lines(replay))
