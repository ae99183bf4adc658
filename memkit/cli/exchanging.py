"""`import`, `export`, `share`, `trust`, `sync` and `client`."""

from __future__ import annotations

import os
from dataclasses import asdict
from typing import Annotated

from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.exchange import exporting, importing
from memkit.exchange import share as sharing
from memkit.exchange import sync as syncing
from memkit.folder import files, projects
from memkit.folder.files import display_path
from memkit.knowledge import index, lookup, team
from memkit.store import config
from memkit.store.memory import Memory
from memkit.text.clip import count


def import_path(
    memory: Memory,
    path: Annotated[str, Argument(help="A file, or a folder to look through.")],
    scope: Annotated[
        str | None, Option(help="For the new notes. By default, the source's project, else this one.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what would come in, and change nothing.")] = False,
    as_json: console.Json = False,
) -> None:
    """Bring in ADRs and Claude Code's auto memory, and queue instruction files for the learn skill.

    Example: memkit import docs/adr --dry-run
    """
    done = importing.run(console.open_notes(memory, persons=True), files.absolute(path), scope, dry_run=dry_run)
    lines = [f"  {note['status']:10} {note['title']}" for note in done.added]
    lines += [f"  queued     {display_path(str(one['source']))} ({one['passages']} passages)" for one in done.queued]
    lines += dict.fromkeys(f"  skipped    {display_path(one['source'])}: {one['reason']}" for one in done.skipped)
    total = f"{count(len(done.added), 'note')} {'would be ' * dry_run}added, {count(len(done.queued), 'file')} queued."
    console.report(
        as_json,
        {**asdict(done), "dry_run": dry_run},
        [*lines, total + " /memkit-learn reads the queue." * bool(done.queued)],
    )


def export(
    memory: Memory,
    form: Annotated[
        str, Option("--format", help="jsonl (all notes), agents (this project's titles) or madr (its decisions).")
    ] = "jsonl",
    output: Annotated[str | None, Option(help="A file, or for madr a folder. By default, standard output.")] = None,
    as_json: console.Json = False,
) -> None:
    """Write notes as JSON Lines, as a section of AGENTS.md, or as numbered MADR files.

    Example: memkit export --format madr --output docs/decisions
    """
    view = console.open_notes(memory, persons=True)
    if form not in ("jsonl", "agents", "madr"):
        raise MemkitError("--format takes jsonl, agents or madr.")
    if form == "madr" and not output:
        raise MemkitError("MADR is a file per decision. Name their folder with --output.")
    if not output:
        text = exporting.json_lines(view) if form == "jsonl" else exporting.agents_section(view)
        console.report(as_json, {"text": text}, [text.rstrip("\n")])
        return
    written, kept = [files.absolute(output)], list[str]()
    if form == "madr":
        written, kept = exporting.write_madr(view, written[0])
    elif form == "agents":
        exporting.write_agents(view, written[0])
    else:
        exporting.write_new(written[0], exporting.json_lines(view))
    lines = [f"Wrote {display_path(path)}" for path in written]
    lines += [f"Kept {display_path(path)}, which differs from its note. Delete it to export it again." for path in kept]
    console.report(as_json, {"written": written, "kept": kept}, lines or ["Nothing new to export."])


def share(memory: Memory, id: Annotated[str, Argument(help="The note's id.")], as_json: console.Json = False) -> None:
    """Copy a decision or a fact into this repository's .memkit/, without quotes, session ids or home paths.

    Example: memkit share store-money-as-cents
    """
    view = console.open_notes(memory, persons=True)
    path = sharing.share(view, lookup.by_id(view, id))
    console.report(
        as_json,
        {"path": path},
        [f"Wrote {display_path(path)}. Read it, then commit it; teammates run `memkit trust`."],
    )


def trust(
    memory: Memory,
    revoke: Annotated[bool, Option("--revoke", help="Ignore them again.")] = False,
    as_json: console.Json = False,
) -> None:
    """Use the notes in this repository's .memkit/, now and as they change.

    Example: memkit trust
    """
    view = console.open_notes(memory, persons=True)
    team.set_trust(view, not revoke)
    notes = [lookup.as_json(view, note) for note in lookup.visible(view, "origin != ''")]
    lines = [
        f"{'No longer trusting' if revoke else 'Trusting'} {display_path(team.folder(view))}.",
        *map(console.headline, notes),
    ]
    lines += [
        f"The guard of {note['id']} only reminds until you run `memkit confirm {note['id']} --guard {wish}`."
        for note in notes
        if (wish := note.get("guard", {}).get("proposed_mode"))
    ]
    console.report(as_json, {"trusted": view.trusted, "results": notes}, [*lines, *index.problems(view)])


def sync(
    memory: Memory,
    remote: Annotated[str | None, Option(help="The URL of a private git repository. It is remembered.")] = None,
    as_json: console.Json = False,
) -> None:
    """Merge your notes with those of your other machines, through your own git remote.

    Example: memkit sync --remote git@example.com:me/memory.git
    """
    done = syncing.sync(console.open_notes(memory, persons=True), remote)
    lines = [f"Sent {count(len(done.sent), 'change')}, received {len(done.received):,}."]
    lines += [f"Conflict in {path}: both texts are kept. Choose in `memkit review`." for path in done.conflicts]
    if done.withheld:
        lines.append(
            f"{count(len(done.withheld), 'note')} stayed here: a client's (see `sync_clients`), or holding a secret."
        )
    console.report(as_json, asdict(done), lines)


def _place(written: str) -> str:
    """A folder stands for its project, if that has a remote and the folder is its top."""
    if not (os.path.isdir(path := files.absolute(written)) or written.startswith(("/", "~", "."))):
        return projects.normalise_remote(written)
    project = projects.locate(path)
    return display_path(project.id if project.git_dir and written == "." else os.path.realpath(path))


def client(
    memory: Memory,
    name: Annotated[str | None, Argument(help="The client. Without it, list the clients.")] = None,
    places: Annotated[
        list[str] | None, Argument(help="Folders or remotes, each with all under it. By default, this project.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take these away from the client instead.")] = False,
    as_json: console.Json = False,
) -> None:
    """Assign projects to a client. Its notes and sessions then show only in its projects.

    Example: memkit client acme ~/work/acme example.com/acme
    """
    clients = dict(console.open_view(memory, persons=True).config["clients"])
    name = None if name == "list" else name
    if name:
        if files.safe_name(name := "-".join(name.lower().split())) != name:
            raise MemkitError("A client's name takes letters, digits, hyphens and underscores.")
        given, had = list(map(_place, places or ["."])), clients.get(name, [])
        if remove and not set(given) <= set(had):
            raise MemkitError(f"That is not assigned to {name}. `memkit client` lists what is.")
        clients[name] = [place for place in dict.fromkeys([*had, *given]) if not (remove and place in given)]
        config.save(memory, "clients", clients := {one: assigned for one, assigned in clients.items() if assigned})
    clients = {one: assigned for one, assigned in clients.items() if name in (None, one)}
    lines = [f"{one}{' now has' if name else ':'} {', '.join(assigned)}" for one, assigned in clients.items()]
    console.report(
        as_json,
        {"clients": clients},
        lines
        or [f"{name} has no projects now." if name else "No clients. Assign this project with `memkit client NAME`."],
    )
