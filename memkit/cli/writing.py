"""`add` and `update`."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Context, Option

from memkit.access.view import View
from memkit.cli import console, options
from memkit.cli.invocation import invocation, open_view
from memkit.errors import MemkitError
from memkit.hosts import caller
from memkit.knowledge import drafts, saving, showing, team_copies
from memkit.knowledge.drafts import Draft
from memkit.knowledge.proposals import Saved
from memkit.knowledge.request import Request, guard_from_options
from memkit.recall import delivery
from memkit.text.clip import line
from memkit.upkeep import dreams

Body = Annotated[str | None, Option(help="The reason, and any detail, as Markdown.")]
File = Annotated[
    str | None, Option("--file", help="A Markdown draft, or - for standard input. One in drafts/ is used up.")
]
Fields = Annotated[list[str] | None, Option("--field", help="NAME=TEXT, for a field of the type's template.")]
Quotes = Annotated[list[str] | None, Option("--quote", help="The user's exact words. They are checked.")]
Refs = Annotated[list[str] | None, Option("--ref", help="A pending plan, fix or routine that shows it.")]
Cues = Annotated[list[str] | None, Option("--cue", help="A situation, command or identifier that it applies to.")]
Paths = Annotated[list[str] | None, Option("--path", help="A glob of the files that it applies to.")]
Topics = Annotated[list[str] | None, Option("--topic", help="A topic to file it under. See `memkit topics`.")]
Scope = Annotated[str | None, Option(help="global, project, project:ID, client or client:NAME.")]
Supersedes = Annotated[
    list[str] | None,
    Option(help="The id or title words of a note that it replaces. From a narrower scope, only there."),
]
ReviewAfter = Annotated[str | None, Option(help="The date after which it may no longer hold.")]
Guard = Annotated[
    list[str] | None, Option(help="KEY=VALUE of a guard: command, path, content, branch, requires, unless or mode.")
]
Reason = Annotated[str, Option(help="Why this change is made, for the journal.", show_default=False)]

_VALUE_CHARS = 60


def _values_by_name(given: list[str] | None, option: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in given or []:
        name, equals, value = pair.partition("=")
        if not equals:
            raise MemkitError(f"{option} takes NAME=VALUE, not `{line(pair, _VALUE_CHARS)}`. Nothing was saved.")
        values.setdefault(name.strip().lower(), []).append(value)
    return values


def _fields(given: list[str] | None) -> dict[str, str]:
    return {name: "\n".join(values) for name, values in _values_by_name(given, "--field").items()}


def _read_draft(ctx: Context, file: str | None) -> Draft | None:
    if file == "-":
        return Draft(invocation(ctx).standard_input)
    return drafts.read(invocation(ctx).memory, file) if file else None


def _print_saved(view: View, saved: Saved, as_json: bool) -> None:
    shown, *similar = showing.show_all(view, [saved.note, *saved.similar])
    lines = [f"{saved.outcome.capitalize()} {console.headline(shown)}", *saved.messages]
    if similar:
        lines.append("Similar notes:")
        lines += [f"  {console.headline(other)}" for other in similar]
        lines.append(
            f"If one says the same: memkit update {saved.note.id} --merge ITS-ID. If it is outdated: --supersedes."
        )
    data = {
        **shown.to_json(),
        "outcome": saved.outcome,
        "messages": saved.messages,
        "similar": [{"id": note.id, "title": note.title} for note in saved.similar],
    }
    console.report(as_json, data, lines)


def _save_and_print(
    ctx: Context, save: Callable[[View, Request], Saved], request: Request, file: str | None, as_json: bool
) -> None:
    draft = _read_draft(ctx, file)
    view = open_view(ctx, request.skill)
    if draft:
        request = drafts.filled_in(view.memory, request, draft)
    # A quote, a ref or a skill is an agent's way of saving, whatever else the call looks like.
    by_person = not (request.quotes or request.refs or request.skill) and caller.is_person()
    saved = save(view, request._replace(batch=dreams.batch(view), by_person=by_person))
    if by_person:
        from memkit.knowledge import verdicts  # most calls are an agent's

        saved = verdicts.confirm_own_save(view, saved)
    warnings = delivery.warnings_for(view, saved.note) + team_copies.warnings_for(view, [saved.note])
    _print_saved(view, saved._replace(messages=[*saved.messages, *warnings]), as_json)
    if draft:
        drafts.use_up(view.memory, draft)


def add_command(
    ctx: Context,
    note_type: Annotated[str, Argument(metavar="TYPE", help="decision, correction, preference, pattern, domain, ...")],
    title: Annotated[str, Argument(help="The knowledge itself, with its condition, in one line.")],
    body: Body = None,
    file: File = None,
    fields: Fields = None,
    quotes: Quotes = None,
    refs: Refs = None,
    cues: Cues = None,
    paths: Paths = None,
    topics: Topics = None,
    scope: Scope = None,
    supersedes: Supersedes = None,
    review_after: ReviewAfter = None,
    guard: Guard = None,
    reason: Reason = "",
    skill: options.Skill = None,
    as_json: options.Json = False,
) -> None:
    """Save a note. It is established if its quote verifies, and otherwise tentative.

    Example: memkit add correction "Install packages with pnpm, never npm" --quote "no, we use pnpm here"
    """
    request = Request(
        title=title,
        body=body,
        fields=_fields(fields),
        quotes=quotes or [],
        refs=refs or [],
        cues=cues or [],
        paths=paths or [],
        topics=topics or [],
        scope=scope,
        supersedes=supersedes or [],
        review_after=review_after,
        guard=guard_from_options(_values_by_name(guard, "--guard")),
        reason=reason,
        skill=skill,
    )
    _save_and_print(ctx, lambda view, whole: saving.add(view, note_type.lower(), whole), request, file, as_json)


def update_command(
    ctx: Context,
    id: options.NoteWords,
    title: Annotated[str | None, Option(help="A sharper title.")] = None,
    body: Body = None,
    file: File = None,
    fields: Fields = None,
    quotes: Quotes = None,
    refs: Refs = None,
    cues: Cues = None,
    paths: Paths = None,
    topics: Topics = None,
    scope: Scope = None,
    no_guard: Annotated[bool, Option("--no-guard", help="Take its guard away.")] = False,
    status: Annotated[str | None, Option(help="archived to retire it, or active to bring it back.")] = None,
    merges: Annotated[
        list[str] | None,
        Option(
            "--merge",
            help="The id or title words of a duplicate. It is superseded, and its evidence and cues are kept.",
        ),
    ] = None,
    compatible: Annotated[
        list[str] | None, Option(help="The id or title words of a note that only looks as if it contradicts this one.")
    ] = None,
    supersedes: Supersedes = None,
    review_after: ReviewAfter = None,
    guard: Guard = None,
    reason: Reason = "",
    skill: options.Skill = None,
    as_json: options.Json = False,
) -> None:
    """Change a note, or record that it was said again. Quotes and cues are added; the rest is replaced.

    A change to a note that the user confirmed is stored as a proposal.

    Example: memkit update install-packages-with-pnpm-never-npm --quote "again: pnpm, not npm"
    """
    request = Request(
        title=title,
        body=body,
        fields=_fields(fields),
        quotes=quotes or [],
        refs=refs or [],
        cues=cues or [],
        paths=paths or [],
        topics=topics or [],
        scope=scope,
        no_guard=no_guard,
        status=status,
        merges=merges or [],
        compatible=compatible or [],
        supersedes=supersedes or [],
        review_after=review_after,
        guard=guard_from_options(_values_by_name(guard, "--guard")),
        reason=reason,
        skill=skill,
    )
    _save_and_print(ctx, lambda view, whole: saving.update(view, " ".join(id), whole), request, file, as_json)
