"""`map`, `decisions`, `changelog` and `routines`: what the skills need and no model has to judge."""

from __future__ import annotations

from typing import Annotated, Any

from memkit.access.view import View, project_label
from memkit.capture import routines as finding
from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import lookup, triggers
from memkit.recall import history, match, search
from memkit.store.memory import Memory
from memkit.text import words, yamltext
from memkit.text.clip import clip, count

Words = Annotated[list[str] | None, Argument(help="Only those about these words.")]
MAX_SHOWN = 40  # sessions or commits of one project, in plain output


def _caught_up(memory: Memory) -> View:
    view = console.open_notes(memory)
    console.read_new(view, 5)
    return view


def print_map(memory: Memory, as_json: console.Json = False) -> None:
    """Show this project's map, what has drifted, and the folders that it does not cover.

    Example: memkit map
    """
    found, lines = history.project_map(console.open_notes(memory)), []
    for part in found["parts"]:
        lines += [
            console.headline(part),
            f"  paths: {', '.join(part.get('paths', []))}",
            console.indented(clip(part["body"], 1200)),
        ]
        lines += [f"DRIFT: gone: {', '.join(part['gone'])}"] if part["gone"] else []
        if changed := part["changed"]:
            lines.append(f"DRIFT: {count(len(changed), 'file')} changed since, such as {', '.join(changed[:5])}")
        lines.append("")
    unmapped = ", ".join(f"{folder} ({number})" for folder, number in found["unmapped"].items())
    console.report(
        as_json, found, [*(lines or ["This project has no map yet."]), f"Files not on the map: {unmapped or 'none'}"]
    )


def decisions(
    memory: Memory,
    about: Annotated[list[str] | None, Argument(metavar="WORDS", help="A subject, or the outline of a plan.")] = None,
    as_json: console.Json = False,
) -> None:
    """List this project's decisions; with words, explain those that they touch, and which they reopen.

    Example: memkit decisions move the queue to Redis
    """
    view, text = console.open_notes(memory), " ".join(about or [])
    reopened = {row["id"] for row in match.reopened(view, text)}
    if text:
        found = search.notes(view, text, search.Filters(), every_status=True)
        hits = [hit["id"] for hit in found if hit["type"] in ("decision", "research")][:4]
        notes = [
            note for id in dict.fromkeys([*sorted(reopened), *hits]) for note in lookup.visible(view, "id = ?", id)
        ]
    else:
        notes = lookup.here(view, "type = 'decision' AND status = 'active'")
    chains = {chain[-1].path: chain for chain in (lookup.chain(view, note) for note in notes)}
    results, lines = [], []
    for chain in chains.values():
        note = next((one for one in reversed(chain) if one.status == "active"), chain[-1])
        story = [{"id": one.id, "title": one.title, "status": one.status, "date": one.first_stated} for one in chain]
        results.append(
            data := {**lookup.as_json(view, note), "turned_down": triggers.turned_down(note), "history": story}
        )
        data["reopened"] = note.id in reopened
        lines.append(f"{'REOPENS ' * (note.id in reopened)}{note.first_stated} {console.headline(data)}".strip())
        lines += [
            f"  {one['status']}: {one['title']} ({one['date']}, {one['id']})" for one in story if one["id"] != note.id
        ]
        lines += (
            [
                *(f'  said: "{entry["quote"]}"' for entry in data["evidence"] if "quote" in entry),
                console.indented(clip(note.body, 1500)),
                "",
            ]
            if text
            else []
        )
    console.report(
        as_json,
        {"results": results},
        lines or ["No decision is recorded on that." if text else "No decisions are recorded here."],
    )


def _story_lines(story: dict[str, Any]) -> list[str]:
    lines = [f"# {project_label(story['project'])}"]
    for one in story["decisions"]:
        mark = " (unconfirmed)" if one["maturity"] == "tentative" else ""
        lines.append(f"decision {one['date']}{mark}: {one['title']}. {one['why']}".strip())
    for one in story["sessions"][-MAX_SHOWN:]:
        lines.append(f"session {one['date']} {one['session'][:8]} {one['branch']}".strip())
        lines += [f"  asked: {text}" for text in one["asked"]] + [f"  ended: {one['concluded']}"] * bool(
            one["concluded"]
        )
        lines += [f"  files: {', '.join(one['files'])}"] if one["files"] else []
    lines += [f"commit {one['date']} {one['commit']}: {one['subject']}" for one in story["commits"][-MAX_SHOWN:]]
    earlier = sum(max(len(story[name]) - MAX_SHOWN, 0) for name in ("sessions", "commits"))
    return [*lines, f"({earlier:,} earlier entries are left out; use --until.)\n" if earlier else ""]


def changelog(
    memory: Memory,
    since: console.Since = "7d",
    until: console.Until = None,
    project: console.ProjectFilter = None,
    everyone: Annotated[bool, Option("--everyone", help="All authors' commits, not only yours.")] = False,
    as_json: console.Json = False,
) -> None:
    """Join the sessions, decisions and commits of a period, by project.

    Example: memkit changelog --since 14d --project .
    """
    filters = search.Filters(None, project, console.date(since), console.date(until))
    stories = history.changelog(_caught_up(memory), filters, everyone=everyone)
    lines = [text for story in stories for text in _story_lines(story)]
    console.report(as_json, {"since": filters.since, "projects": stories}, lines or [f"Nothing since {filters.since}."])


def _draft_skill(view: View, name: str, id: str) -> str:
    """Only a draft: a skill steers every session, so the person moves it into place."""
    note = lookup.by_id(view, id)
    if (
        words.normal(name).replace(" ", "-") != name
        or not name.isascii()
        or not 0 < len(name) <= 64
        or files.reserved(name)
    ):
        raise MemkitError("A skill's name takes lower-case letters, digits and single hyphens, 64 at most.")
    path = view.memory.path("drafts", name, "SKILL.md")
    if files.signature(path):
        raise MemkitError(f"{display_path(path)} exists. Edit it, or choose another name.")
    description = f"Use for {', '.join(note.listed('cues')) or note.title}."[:1024]
    front = yamltext.dump_key("name", name) + yamltext.dump_key("description", description)
    view.memory.require_writable()
    files.write(path, f"---\n{front}---\n\n# {note.title}\n\n{note.body}\n".encode(), 0o644)
    return path


def routines(
    memory: Memory,
    about: Words = None,
    project: console.ProjectFilter = ".",
    draft: Annotated[
        str | None, Option(help="Instead, draft a skill of this name from the note whose id is given.")
    ] = None,
    as_json: console.Json = False,
) -> None:
    """List the sequences of commands that recur across sessions, or turn a saved one into a skill.

    Example: memkit routines release publish
    """
    view, wanted = _caught_up(memory), set(words.terms(" ".join(about or [])))
    if draft is not None:
        path = _draft_skill(view, draft, " ".join(about or []))
        console.report(
            as_json,
            {"path": path},
            [f"Drafted {display_path(path)}. It works once its folder is in the host's skills folder."],
        )
        return
    found = [
        {
            "ref": one.ref,
            "project": one.project,
            "steps": one.steps,
            "commands": one.commands,
            "sessions": len(one.sessions),
            "last": max(one.sessions.values())[:10],
        }
        for one in finding.find(view, 2)
        if search.Filters(project=project).place(view, one.project)
        and (not wanted or wanted & set(words.terms(" ".join(one.commands))))
    ][:15]
    lines = [_routine_text(one) for one in found]
    console.report(
        as_json,
        {"results": found},
        lines or ["No such sequence has come up in two sessions." + " Try without words." * bool(wanted)],
    )


def _routine_text(one: dict[str, Any]) -> str:
    head = f"[{one['ref']}] {' → '.join(one['steps'])} ({one['sessions']} sessions, last {one['last']})"
    return "\n  $ ".join([head, *one["commands"]])
