"""`add` and `update`."""

from __future__ import annotations

import os
import sys
from typing import Annotated, Any

from memkit import hosts
from memkit.access.view import View
from memkit.cli import console
from memkit.cli.options import Argument, Option
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import lookup, saving, schemas
from memkit.knowledge.request import Request
from memkit.recall import reminders
from memkit.store.memory import Memory
from memkit.store.session_state import SessionState
from memkit.upkeep import dreams

Body = Annotated[str | None, Option(help="The reason, and any detail, as Markdown.")]
Draft = Annotated[
    str | None, Option("--file", help="A Markdown draft, or - for standard input. One in drafts/ is used up.")
]
Fields = Annotated[list[str] | None, Option("--field", help="NAME=TEXT, for a field of the type's template.")]
Quotes = Annotated[list[str] | None, Option("--quote", help="The user's exact words. They are checked.")]
Refs = Annotated[list[str] | None, Option("--ref", help="A pending plan, fix or routine that shows it.")]
Cues = Annotated[list[str] | None, Option("--cue", help="A situation, command or identifier that it applies to.")]
Paths = Annotated[list[str] | None, Option("--path", help="A glob of the files that it applies to.")]
Scope = Annotated[str | None, Option(help="global, project, project:ID, client or client:NAME.")]
Supersedes = Annotated[list[str] | None, Option(help="The id of a note that it replaces.")]
ReviewAfter = Annotated[str | None, Option(help="The date after which it may no longer hold.")]
Guard = Annotated[
    list[str] | None, Option(help="KEY=VALUE of a guard: command, path, content, branch, requires or mode.")
]
Reason = Annotated[str, Option(help="Why this change is made, for the journal.")]


def _pairs(values: list[str] | None, option: str) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for value in values or []:
        name, equals, text = value.partition("=")
        if not equals:
            raise MemkitError(f"{option} takes NAME=VALUE, not `{value[:60]}`. Nothing was saved.")
        pairs.setdefault(name.strip().lower(), []).append(text)
    return pairs


def _guard(values: list[str] | None) -> dict[str, Any]:
    """`command=[a, b]` is a list, as in a note's file."""
    guard: dict[str, Any] = {}
    for key, texts in _pairs(values, "--guard").items():
        listed = key in ("command", "requires") and texts[0].startswith("[") and texts[0].endswith("]")
        texts = [*map(str.strip, texts[0][1:-1].split(",")), *texts[1:]] if listed else texts
        guard[key] = texts if len(texts) > 1 else texts[0]
    return guard


def _draft_path(view: View, written: str) -> str:
    path = files.absolute(written)
    if not os.path.exists(path) and os.path.exists(view.memory.path("drafts", os.path.basename(written))):
        path = view.memory.path("drafts", os.path.basename(written))
    # These commands run without asking, so they must not be a way around the host's rules for reading files.
    if hosts.in_agent() and not view.memory.in_drafts(path):
        raise MemkitError(
            f"In a session, --file reads only from {display_path(view.memory.path('drafts'))}. Write the draft there."
        )
    if not os.path.isfile(path):
        raise MemkitError(f"There is no file {display_path(path)}. Write the draft first.")
    return path


def _request(view: View, given: dict[str, Any]) -> tuple[Request, str]:
    """The request made by a command's arguments, and the draft that it was read from."""
    plain: dict[str, Any] = {name: given.get(name) for name in ("title", "body", "scope", "status", "review_after")}
    plain |= {name: list(given.get(name) or []) for name in ("quotes", "refs", "cues", "paths", "supersedes", "merges")}
    request = Request(
        **plain,
        fields={name: "\n".join(texts) for name, texts in _pairs(given["fields"], "--field").items()},
        guard=_guard(given["guard"]),
        reason=given["reason"],
        batch=dreams.batch(view),
        skill=given["skill"],
        no_guard=given.get("no_guard", False),
    )
    path = ""
    if given["file"] == "-":
        loaded = view.memory.loaded
        text = loaded.setdefault("stdin", files.decode(sys.stdin.buffer.read(files.MAX_TEXT_BYTES), "standard input"))
    elif given["file"]:
        text = files.read_text(path := _draft_path(view, given["file"]))
    else:
        return request, path
    declared = [name for one in schemas.load(view.memory)["types"].values() for name in one["fields"]]
    request.take_draft(text, display_path(path) or "standard input", declared)
    return request, path


def _tell(view: View, saved: saving.Saved, draft: str, as_json: bool) -> None:
    if draft and view.memory.in_drafts(draft):
        files.remove(draft)
    if view.session and saved.note.status == "active":  # it is no news to the session that saved it
        SessionState(view.memory, view.session).set({f"known {saved.note.id}": reminders.fingerprint(saved.note.title)})
    note = lookup.as_json(view, saved.note)
    similar = [lookup.as_json(view, other) for other in saved.similar]
    lines = [f"{saved.outcome.capitalize()} {console.headline(note)}", *saved.messages]
    if similar:
        lines.append("Similar notes:")
        lines += [f"  {console.headline(other)}" for other in similar]
        lines.append(
            f"If one says the same: memkit update {saved.note.id} --merge ITS-ID. If it is outdated: --supersedes."
        )
    extra = {
        "outcome": saved.outcome,
        "messages": saved.messages,
        "similar": [{"id": n.id, "title": n.title} for n in saved.similar],
    }
    console.report(as_json, {**note, **extra}, lines)


def add(
    memory: Memory,
    note_type: Annotated[str, Argument(metavar="TYPE", help="decision, correction, preference, pattern, domain, ...")],
    title: Annotated[str, Argument(help="The knowledge itself, with its condition, in one line.")],
    body: Body = None,
    file: Draft = None,
    fields: Fields = None,
    quotes: Quotes = None,
    refs: Refs = None,
    cues: Cues = None,
    paths: Paths = None,
    scope: Scope = None,
    supersedes: Supersedes = None,
    review_after: ReviewAfter = None,
    guard: Guard = None,
    reason: Reason = "",
    skill: console.Skill = None,
    as_json: console.Json = False,
) -> None:
    """Save a note. It is established if its quote verifies, and otherwise tentative.

    Example: memkit add correction "Install packages with pnpm, never npm" --quote "no, we use pnpm here"
    """
    view = console.open_view(memory, skill)
    request, draft = _request(view, locals())
    _tell(view, saving.add(view, note_type.lower(), request), draft, as_json)


def update(
    memory: Memory,
    id: Annotated[str, Argument(help="The note's id.")],
    title: Annotated[str | None, Option(help="A sharper title.")] = None,
    body: Body = None,
    file: Draft = None,
    fields: Fields = None,
    quotes: Quotes = None,
    refs: Refs = None,
    cues: Cues = None,
    paths: Paths = None,
    scope: Scope = None,
    no_guard: Annotated[bool, Option("--no-guard", help="Take its guard away.")] = False,
    status: Annotated[str | None, Option(help="archived to retire it, or active to bring it back.")] = None,
    merges: Annotated[
        list[str] | None,
        Option("--merge", help="The id of a duplicate. It is superseded, and its evidence and cues are kept."),
    ] = None,
    supersedes: Supersedes = None,
    review_after: ReviewAfter = None,
    guard: Guard = None,
    reason: Reason = "",
    skill: console.Skill = None,
    as_json: console.Json = False,
) -> None:
    """Change a note, or record that it was said again. Quotes and cues are added; the rest is replaced.

    A change to a note that the user confirmed is stored as a proposal.

    Example: memkit update install-packages-with-pnpm-never-npm --quote "again: pnpm, not npm"
    """
    view = console.open_view(memory, skill)
    request, draft = _request(view, locals())
    _tell(view, saving.update(view, id, request), draft, as_json)
