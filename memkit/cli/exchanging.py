"""`export`, `share`, `trust`, `sync` and `client`."""

import sys
from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

from memkit.access.notes import NoteFilter
from memkit.cli import console
from memkit.cli.invocation import open_notes, open_view
from memkit.cli.options import Json, NoteWords
from memkit.errors import MemkitError
from memkit.exchange import clients, exporting, losses, share, sync
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import naming, showing, team, team_copies
from memkit.report import team_work
from memkit.text.clip import count, first_few

_NAMED_PATHS = 5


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
    view = open_notes(ctx, unrestricted=True)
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


def share_command(ctx: typer.Context, id: NoteWords, as_json: Json = False) -> None:
    """Copy a decision, a fact or a project's rule into this repository's .memkit/, without quotes or home paths.

    Share it again to bring the team's copy up to date, or to retire that along with the note.

    Example: memkit share store-money-as-cents
    """
    view = open_notes(ctx, unrestricted=True)
    note = naming.to_change(view, " ".join(id))
    shared = share.share(view, note)
    copy = display_path(shared.path)
    if note.status == "active":
        lines = [f"Wrote {copy}. Read it, then commit it; teammates run `memkit trust`."]
    else:
        lines = [f"Marked {copy} as {note.status}. Commit it, and it no longer holds for the team."]
    lines += [f"Marked {display_path(path)} as superseded. Commit that too." for path in shared.retired]
    console.report(as_json, shared._asdict(), lines + team_copies.warnings_for(view, [note]))


def trust_command(
    ctx: typer.Context,
    revoke: Annotated[bool, Option("--revoke", help="Ignore them again.")] = False,
    as_json: Json = False,
) -> None:
    """Use the notes in this repository's .memkit/, now and as they change.

    Example: memkit trust
    """
    view = open_notes(ctx, unrestricted=True)
    team.set_trust(view, not revoke)
    notes = view.notes.find(NoteFilter(own=False))
    results = showing.show_all(view, notes)
    verb = "Trusting"
    if revoke:
        verb = "No longer trusting"
    lines = [f"{verb} {display_path(team.folder(view))}."]
    lines += [console.headline(shown) for shown in results]
    lines += team_work.guards_to_confirm(view)
    lines += [file.problem for file in view.notes.unreadable()]
    console.report(as_json, {"trusted": view.walls.trusted, "results": [shown.to_json() for shown in results]}, lines)


def _delete_or_keep(loss: losses.Loss, *, allow_deletions: bool, keep_notes: bool) -> losses.Verdict:
    if allow_deletions:
        return "delete"
    if keep_notes or loss.is_a_lost_folder:
        return "keep"
    gone_from, still_on = "this machine", "the remote"
    if loss.side == "remote":
        gone_from, still_on = still_on, gone_from
    named = first_few(loss.paths, _NAMED_PATHS)
    news = f"{count(len(loss.paths), 'note')} have gone from {gone_from} since the last sync: {named}."
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise MemkitError(
            f"{news}\nNothing was synced. `memkit sync --keep-notes` brings them back from {still_on}, and "
            "`memkit sync --allow-deletions` deletes them there too."
        )
    if typer.confirm(f"{news}\nDelete them from {still_on} too? If not, they are brought back.", err=True):
        return "delete"
    return "keep"


def _sync_lines(done: sync.Outcome) -> list[str]:
    lines = [f"Sent {count(len(done.sent), 'change')}, received {len(done.received):,}."]
    for paths, what in (
        (done.deleted_on_remote, "deleted on the remote"),
        (done.deleted_here, "deleted here"),
        (done.forgotten, "forgotten, which cannot be undone"),
        (done.restored, "brought back"),
    ):
        if paths:
            lines.append(f"{count(len(paths), 'note')} {what}: {first_few(paths, _NAMED_PATHS)}.")
    if done.changes:
        commands = " and ".join(f"`memkit undo {id}`" for id in done.changes)
        lines.append(f"To take back what was received, run {commands}.")
    lines += [f"Conflict in {path}: both texts are kept. Choose in `memkit review`." for path in done.conflicts]
    if done.withheld:
        withheld = count(len(done.withheld), "note")
        lines.append(f"{withheld} stayed here: a client's (see `sync_clients`), or holding a secret.")
    if done.withheld_topics:
        withheld = count(len(done.withheld_topics), "line")
        lines.append(f"{withheld} of topics.yaml stayed here: a client's, or holding a secret.")
    lines += done.remarks
    return lines + [f"Topics were not synced. {problem}" for problem in done.problems]


def sync_command(
    ctx: typer.Context,
    remote: Annotated[str | None, Option(help="The URL of a private git repository. It is remembered.")] = None,
    allow_deletions: Annotated[
        bool, Option("--allow-deletions", help="If many notes have gone from one side, delete them on the other.")
    ] = False,
    keep_notes: Annotated[
        bool, Option("--keep-notes", help="If many notes have gone from one side, bring them back from the other.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Merge your notes with those of your other machines, through your own git remote.

    Example: memkit sync --remote git@example.com:me/memory.git
    """
    if allow_deletions and keep_notes:
        raise MemkitError("Give --allow-deletions or --keep-notes, not both. Nothing was synced.")
    judge = partial(_delete_or_keep, allow_deletions=allow_deletions, keep_notes=keep_notes)
    done = sync.sync(open_notes(ctx, unrestricted=True), remote, judge)
    console.report(as_json, done._asdict(), _sync_lines(done))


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
    memory = open_view(ctx, unrestricted=True).memory
    if not name or name == "list":
        _report_clients(as_json, clients.assignments(memory))
        return
    client = clients.checked_name(name)
    if remove:
        clients.unassign(memory, client, places or [])
    else:
        clients.assign(memory, client, places or [])
    _report_client(as_json, client, clients.assignments(memory).get(client, []))
