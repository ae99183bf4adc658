"""`list`, `show` and `brief`."""

from typing import Annotated

from typer import Argument, Context, Option

from memkit.access.filters import Filters
from memkit.access.notes import ACTIVE, EVERY, NoteFilter
from memkit.capture import catch_up
from memkit.cli import console, options
from memkit.cli.invocation import open_notes
from memkit.knowledge import lookup, naming, showing
from memkit.recall import brief, brief_footer, delivery, troubles
from memkit.report import left_out, overview
from memkit.text.clip import count, units

_CAPTURE_SECONDS = 1
_ORDER = (
    "Order: principles; the topic `always`; what you said in the last two weeks; other corrections and preferences; "
    "decisions and facts; imported and unconfirmed notes. Each of these is sure of a share."
)


def _listing(found: list[showing.Shown], *, full: bool) -> list[str]:
    lines = []
    for shown in found:
        lines.append(console.headline(shown))
        if full and shown.note.body:
            lines.append(console.indented(shown.note.body))
    return lines


def list_command(
    ctx: Context,
    everything: options.EveryStatus = False,
    here: Annotated[bool, Option("--here", help="Only the notes that apply in this project.")] = False,
    topic: Annotated[
        str | None, Option(help="Only this project's notes under this topic, or failing that, with this word.")
    ] = None,
    note_type: Annotated[str | None, Option("--type", help="Only this type.")] = None,
    project: options.ProjectFilter = None,
    full: Annotated[bool, Option("--full", help="With their bodies.")] = False,
    as_overview: Annotated[
        bool, Option("--overview", help="About a page, however many there are: counts, topics and the main titles.")
    ] = False,
    skill: options.Skill = None,
    as_json: options.Json = False,
) -> None:
    """List the active notes, the most important first.

    Example: memkit list --here --type decision
    """
    view = open_notes(ctx, skill)
    filters = Filters(lookup.type_named(view, note_type), project)
    wanted = EVERY if everything else ACTIVE
    if topic:
        wanted = lookup.on_topic(view, wanted, topic)
    if here or topic:
        notes = view.notes.applicable(wanted)
    else:
        notes = view.notes.find(wanted)
    notes = [note for note in notes if filters.allows_note(view.walls, note)]
    found = showing.show_all(view, notes)
    if as_overview:
        lines = overview.lines(view, notes)
    else:
        lines = _listing(found, full=full)
    proposals = view.notes.find(NoteFilter(statuses=["proposed"]))
    proposed = sum(filters.allows_note(view.walls, note) for note in proposals)
    if proposed and not everything:
        lines.append(f"({proposed:,} more proposed and not in force: --all shows them.)")
    console.warn(file.problem for file in view.notes.unreadable())
    console.report(as_json, {"results": [shown.to_json() for shown in found]}, lines or ["No notes."])


def show_command(
    ctx: Context,
    query: Annotated[
        list[str], Argument(metavar="WORDS", help="One note's id, the id's first words, or words of its title.")
    ],
    skill: options.Skill = None,
    as_json: options.Json = False,
) -> None:
    """Show a note with its evidence, and explain its confidence.

    Example: memkit show pnpm never npm
    """
    view = open_notes(ctx, skill)
    shown = showing.show(view, naming.to_read(view, " ".join(query)))
    console.report(as_json, shown.to_json(), [console.headline(shown), *console.details(shown)])


def brief_command(
    ctx: Context,
    explain: Annotated[bool, Option("--explain", help="Also show what was left out, and why.")] = False,
    as_json: options.Json = False,
) -> None:
    """Print what the agent is told at the start of a session in this folder.

    Example: memkit brief --explain
    """
    view = open_notes(ctx)
    catch_up.if_writable(view, _CAPTURE_SECONDS)
    told = delivery.brief_here(view, brief_footer.without_offers(view))
    data: dict[str, object] = {"text": told.text, "shown": [note.id for note in told.shown]}
    lines = [told.text or "[memkit] No notes apply here yet."]
    if explain:
        omitted = left_out.gather(view, told)
        data["left_out"] = [note._asdict() for note in omitted]
        budget = brief.budget(view, delivery.tightest_limit(view))
        lines += ["", f"{count(len(told.shown), 'note')} in {units(told.text):,} of {budget:,} characters.", _ORDER]
        lines += [f"Left out: {note.title} ({note.why})" for note in omitted]
    console.warn(trouble.text for trouble in troubles.find(view, told))
    console.report(as_json, data, lines)
