"""`pending` and `reviewed`."""

from typing import Annotated

from typer import Argument, Context, Option

from memkit.access.filters import Filters
from memkit.capture import catch_up, queue, schedule
from memkit.cli import console, options
from memkit.cli.invocation import open_notes, open_view
from memkit.errors import MemkitError
from memkit.recall import batch
from memkit.report import learning, queue_text
from memkit.text.clip import count
from memkit.upkeep import dreams

_CAPTURE_SECONDS = 10


def pending_command(
    ctx: Context,
    refs: Annotated[
        list[str] | None, Argument(help="Show these items whole, with the conversation around them.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Every item on the queue, whole, whatever its score.")] = False,
    automatic: Annotated[
        bool, Option("--auto", help="For background learning: nothing from before the install, within the limits.")
    ] = False,
    progress: Annotated[
        bool, Option("--progress", help="Take no batch: say what the rest would cost, and what was said most often.")
    ] = False,
    project: options.ProjectFilter = None,
    as_json: options.Json = False,
) -> None:
    """Give one batch of conversations that may be worth learning from, best first. In a session, the batch is claimed.

    Example: memkit pending --project .
    """
    view = open_notes(ctx)
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    since = schedule.history_ends(view.memory) if automatic else ""
    filters = Filters(project=project)
    entries = [entry for entry in queue.waiting(view, since) if filters.allows_place(view.walls, entry.project)]
    if progress:
        measured = learning.measure(view, entries)
        console.report(as_json, measured.to_json(), learning.lines(measured))
        return
    if refs:
        taken = batch.named(view, entries, [ref.strip("[],") for ref in refs])
    elif everything:
        taken = batch.everything(view, entries)
    else:
        taken = batch.take(view, entries, automatic=automatic and not dreams.running())
    claimed = bool(view.session) and not (refs or everything)
    console.report(as_json, taken.to_json(), queue_text.batch_lines(taken, claimed=claimed))


def reviewed_command(
    ctx: Context,
    refs: Annotated[list[str] | None, Argument(help="Refs from `memkit pending`.")] = None,
    whole_batch: Annotated[bool, Option("--batch", help="All of the batch that this session took last.")] = False,
    undo: Annotated[bool, Option("--undo", help="Put them back instead; without refs, those marked last.")] = False,
    as_json: options.Json = False,
) -> None:
    """Take items off the queue, whether or not they became notes.

    Example: memkit reviewed 3fa85f6417c2 9b1deb4d3b7d
    """
    view = open_view(ctx)
    chosen = [ref.strip("[],") for ref in refs or []]
    if whole_batch:
        chosen += queue.claimed(view)
    if undo:
        restored = queue.unmark(view, chosen)
        console.report(as_json, {"restored": restored}, [f"Put {count(restored, 'item')} back on the queue."])
        return
    if not chosen:
        raise MemkitError("Give the refs from `memkit pending`, or --batch in the session that took a batch.")
    marked = queue.mark_reviewed(view, chosen)
    what = "the batch" if whole_batch else count(marked, "item")
    console.report(as_json, {"reviewed": marked}, [f"Took {what} off the queue."])
