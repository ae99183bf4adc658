"""`import`, `export`, `share`, `trust`, `sync` and `client`."""

from typing import Annotated

import typer
from typer import Argument, Option

from memkit.access.notes import NoteFilter
from memkit.cli import console
from memkit.cli.invocation import open_notes, open_view
from memkit.cli.options import Json, NoteId
from memkit.exchange import clients, exporting, importing, share, sync
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import lookup, showing, team
from memkit.text.clip import count


def _import_lines(done: importing.Outcome, *, dry_run: bool) -> list[str]:
    lines = [f"  {note.status:10} {note.title}" for note in done.added]
    lines += [f"  queued     {display_path(one.source)} ({one.passages} passages)" for one in done.queued]
    lines += [f"  skipped    {display_path(one.source)}: {one.reason}" for one in dict.fromkeys(done.skipped)]
    verb = "added"
    if dry_run:
        verb = "would be added"
    total = f"{count(len(done.added), 'note')} {verb}, {count(len(done.queued), 'file')} queued."
    if done.queued:
        total += " /memkit-learn reads the queue."
    return [*lines, total]


def import_command(
    ctx: typer.Context,
    path: Annotated[str, Argument(help="A file, or a folder to look through.")],
    scope: Annotated[
        str | None, Option(help="For the new notes. By default, the source's project, else this one.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would come in, and change nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Bring in ADRs and Claude Code's auto memory, and queue instruction files for the learn skill.

    Example: memkit import docs/adr --dry-run
    """
    view = open_notes(ctx, persons=True)
    done = importing.run(view, files.absolute(path), scope, dry_run=dry_run)
    console.report(as_json, {**done.to_json(), "dry_run": dry_run}, _import_lines(done, dry_run=dry_run))


def export_command(
    ctx: typer.Context,
    form: Annotated[
        str, Option("--format", help="jsonl (all notes), agents (this project's titles) or madr (its decisions).")
    ] = "jsonl",
    output: Annotated[str | None, Option(help="A file, or for madr a folder. By default, standard output.")] = None,
    as_json: Json = False,
) -> None:
    """Write notes as JSON Lines, as a section of AGENTS.md, or as numbered MADR files.

    Example: memkit export --format madr --output docs/decisions
    """
    view = open_notes(ctx, persons=True)
    chosen = exporting.format_named(form)
    if not output:
        text = exporting.as_text(view, chosen)
        console.report(as_json, {"text": text}, [text.rstrip("\n")])
        return
    done = exporting.write(view, chosen, files.absolute(output))
    lines = [f"Wrote {display_path(path)}" for path in done.written]
    for path in done.kept:
        lines.append(f"Kept {display_path(path)}, which differs from its note. Delete it to export it again.")
    console.report(as_json, done._asdict(), lines or ["Nothing new to export."])


def share_command(ctx: typer.Context, id: NoteId, as_json: Json = False) -> None:
    """Copy a decision or a fact into this repository's .memkit/, without quotes, session ids or home paths.

    Example: memkit share store-money-as-cents
    """
    view = open_notes(ctx, persons=True)
    path = share.share(view, lookup.by_id(view, id))
    message = f"Wrote {display_path(path)}. Read it, then commit it; teammates run `memkit trust`."
    console.report(as_json, {"path": path}, [message])


def trust_command(
    ctx: typer.Context,
    revoke: Annotated[bool, Option("--revoke", help="Ignore them again.")] = False,
    as_json: Json = False,
) -> None:
    """Use the notes in this repository's .memkit/, now and as they change.

    Example: memkit trust
    """
    view = open_notes(ctx, persons=True)
    team.set_trust(view, not revoke)
    notes = view.notes.find(NoteFilter(own=False))
    results = showing.show_all(view, notes)
    verb = "Trusting"
    if revoke:
        verb = "No longer trusting"
    lines = [f"{verb} {display_path(team.folder(view))}."]
    lines += [console.headline(shown) for shown in results]
    for note in notes:
        if note.guard and note.guard.proposed_mode:
            command = f"memkit confirm {note.id} --guard {note.guard.proposed_mode}"
            lines.append(f"The guard of {note.id} only reminds until you run `{command}`.")
    lines += [file.problem for file in view.notes.unreadable()]
    console.report(as_json, {"trusted": view.walls.trusted, "results": [shown.to_json() for shown in results]}, lines)


def sync_command(
    ctx: typer.Context,
    remote: Annotated[str | None, Option(help="The URL of a private git repository. It is remembered.")] = None,
    as_json: Json = False,
) -> None:
    """Merge your notes with those of your other machines, through your own git remote.

    Example: memkit sync --remote git@example.com:me/memory.git
    """
    done = sync.sync(open_notes(ctx, persons=True), remote)
    lines = [f"Sent {count(len(done.sent), 'change')}, received {len(done.received):,}."]
    lines += [f"Conflict in {path}: both texts are kept. Choose in `memkit review`." for path in done.conflicts]
    if done.withheld:
        withheld = count(len(done.withheld), "note")
        lines.append(f"{withheld} stayed here: a client's (see `sync_clients`), or holding a secret.")
    if done.withheld_topics:
        lines.append(
            f"{count(len(done.withheld_topics), 'line')} of topics.yaml stayed here: a client's, or holding a secret."
        )
    lines += [f"Topics were not synced. {problem}" for problem in done.problems]
    console.report(as_json, done._asdict(), lines)


def _report_clients(as_json: bool, assignments: dict[str, list[str]]) -> None:
    lines = [f"{name}: {', '.join(places)}" for name, places in assignments.items()]
    if not lines:
        lines = ["No clients. Assign this project with `memkit client NAME`."]
    console.report(as_json, {"clients": assignments}, lines)


def _report_client(as_json: bool, name: str, places: list[str]) -> None:
    if places:
        console.report(as_json, {"clients": {name: places}}, [f"{name} now has {', '.join(places)}"])
    else:
        console.report(as_json, {"clients": {}}, [f"{name} has no projects now."])


def client_command(
    ctx: typer.Context,
    name: Annotated[str | None, Argument(help="The client. Without it, list the clients.")] = None,
    places: Annotated[
        list[str] | None, Argument(help="Folders or remotes, each with all under it. By default, this project.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take these away from the client instead.")] = False,
    as_json: Json = False,
) -> None:
    """Assign projects to a client. Its notes and sessions then show only in its projects.

    Example: memkit client acme ~/work/acme example.com/acme
    """
    memory = open_view(ctx, persons=True).memory
    if not name or name == "list":
        _report_clients(as_json, clients.assignments(memory))
        return
    client = clients.checked_name(name)
    if remove:
        clients.unassign(memory, client, places or [])
    else:
        clients.assign(memory, client, places or [])
    _report_client(as_json, client, clients.assignments(memory).get(client, []))
