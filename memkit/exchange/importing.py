"""`import`: notes from ADRs and auto memory, and instruction files onto the queue. No source is changed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memkit.access.view import View
from memkit.capture import sessions
from memkit.errors import MemkitError
from memkit.exchange import foreign
from memkit.folder import files, projects
from memkit.folder.files import display_path
from memkit.knowledge import index, notefile, rules
from memkit.knowledge.note import Note
from memkit.knowledge.request import MAX_TITLE_CHARS
from memkit.knowledge.store import Change
from memkit.store import journal
from memkit.text import clock, words
from memkit.text.clip import line
from memkit.text.digests import digest
from memkit.text.redact import clean, printable, redact
from memkit.transcripts.items import Details, Item
from memkit.transcripts.recorder import SAID_CHARS

MAX_FILES = 20_000
_NOT_ENTERED = frozenset([".git", ".memkit", ".venv", "venv", "node_modules", "vendor", "target", "skills", "plugins"])


@dataclass
class Outcome:
    added: list[dict[str, str]] = field(default_factory=list)
    queued: list[dict[str, object]] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)

    def skip(self, path: str, reason: str) -> None:
        self.skipped.append({"source": path, "reason": reason})


def _walk(view: View, root: str) -> Iterator[str]:
    if not os.path.exists(root):
        raise MemkitError(f"There is no file or folder {display_path(root)}.")
    if os.path.isfile(root):
        yield root
    for number, (folder, inner, names) in enumerate(os.walk(root)):
        if number > MAX_FILES:
            raise MemkitError(
                f"{display_path(root)} has over {MAX_FILES:,} folders. Name a narrower one. Nothing was imported."
            )
        inner[:] = sorted(
            name for name in inner if name not in _NOT_ENTERED and os.path.join(folder, name) != view.memory.root
        )
        yield from (
            os.path.join(folder, name)
            for name in sorted(names)
            if name.lower().endswith((".md", ".mdc", ".cursorrules"))
        )


def _place(view: View, path: str, kind: str) -> tuple[str, str]:
    """The project that a source is about, and a folder of it: its repository, else the current one."""
    folder = os.path.dirname(path)
    if kind == "auto memory" and os.path.basename(os.path.dirname(os.path.dirname(folder))) == "projects":
        # The host names the folder after the project's path, with a dash for every other character.
        slug = os.path.basename(os.path.dirname(folder))
        known = [cwd for (cwd,) in view.memory.db.execute("SELECT DISTINCT cwd FROM sessions")]
        known += [event["key"] for event in journal.events(view.memory, "checkout")]
        cwd = next((cwd for cwd in known if re.sub(r"[^A-Za-z0-9]", "-", cwd) == slug), slug.replace("-", "/"))
        return projects.locate(cwd).id, cwd
    project = projects.locate(folder)
    return (project.id, folder) if project.git_dir and kind != "auto memory" else (view.project.id, view.cwd)


def _queue(view: View, path: str, text: str, outcome: Outcome, *, dry_run: bool) -> None:
    project, cwd = _place(view, path, "instructions")
    extra = Details(context=display_path(path))
    pieces = [clean(piece, SAID_CHARS) for piece in foreign.passages(text, display_path(path))]
    items = sessions.unseen(
        view.memory,
        [Item("document", digest(f"document {project} {piece}"), clock.stamp(), piece, extra) for piece in pieces],
    )
    if not items:
        outcome.skip(path, "already queued" if pieces else "empty")
        return
    outcome.queued.append({"source": path, "passages": len(items)})
    if not dry_run:
        values = {"session": f"import-{digest(path)}", "host": "import", "project": project, "cwd": cwd}
        sessions.merge(view.memory, values, items)


def _link(change: Change, created: list[tuple[str, foreign.Found, Note]]) -> None:
    """Tie each superseded ADR to its successor in the same folder, both ways."""
    for path, found, note in created:
        siblings = [
            (os.path.basename(other), new)
            for other, _, new in created
            if os.path.dirname(other) == os.path.dirname(path) and new is not note
        ]
        successors = (
            new
            for wanted in found.successors
            for name, new in siblings
            if name == wanted or (wanted.isdecimal() and re.match(rf"(?i)(adr\W?)?0*{wanted.lstrip('0')}\D", name))
        )
        if successor := next(successors, None):
            successor.meta["supersedes"] = [*successor.listed("supersedes"), note.id]
            note.meta["superseded_by"] = successor.id
            for one in (note, successor):
                change.contents[one.path] = notefile.render(one.meta, one.body).encode()


def run(view: View, root: str, scope: str | None, *, dry_run: bool) -> Outcome:
    memory, outcome = view.memory, Outcome()
    with memory.cache_lock() if dry_run else memory.folder_lock():
        sessions.refresh(memory)
        change, created, keys = Change(memory), [], []
        done = journal.keys(memory, "imported")  # outlives `forget`, so a forgotten note stays forgotten
        present = index.notes(memory)
        held, ids = (
            {(note.scope, words.normal(note.title), note.body) for note in present},
            [note.id for note in present],
        )
        for path in _walk(view, root):
            try:
                kind = foreign.kind_of(path, text := files.read_text(path), ids)
                if kind == "instructions":
                    _queue(view, path, text, outcome, dry_run=dry_run)
                    continue
                notes = (
                    []
                    if kind.startswith("skipped")
                    else (foreign.adr if kind == "adr" else foreign.auto_memory)(path, text)
                )
            except (MemkitError, OSError) as error:
                outcome.skip(path, str(error))
                continue
            project, cwd = _place(view, path, kind)
            if not notes or view.excludes(project, cwd):
                outcome.skip(
                    path, "its project is excluded" if notes else kind.partition("skipped: ")[2] or "only an index"
                )
                continue
            for found in notes:
                usual = "global" if found.meta["type"] == "preference" else f"project:{project}"
                meta = {**found.meta, "scope": rules.resolve_scope(view, scope) if scope else usual}
                meta.update(title=line(clean(meta["title"], 2000), MAX_TITLE_CHARS), imported=clock.today())
                meta.update(status=meta.get("status", "active"), created=meta.get("created") or clock.today())
                meta.update(cues=[clean(cue, 200) for cue in meta.get("cues", [])], source=display_path(path))
                body, key = redact(printable(found.body)), digest(f"{os.path.realpath(path)} {found.part}")
                if key in done or (meta["scope"], words.normal(meta["title"]), body) in held:
                    outcome.skip(path, "already imported")
                    continue
                held.add((meta["scope"], words.normal(meta["title"]), body))
                created.append((path, found, note := change.create(meta, body)))
                keys.append(key)
                outcome.added.append(
                    {
                        "source": path,
                        "id": note.id,
                        **{name: meta[name] for name in ("title", "type", "scope", "status")},
                    }
                )
        _link(change, created)
        if keys and not dry_run:
            change.commit("person", "import", f"from {display_path(root)}")
            journal.record(memory, "imported", keys)
    return outcome
