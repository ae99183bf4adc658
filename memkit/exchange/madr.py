"""A project's decisions as numbered MADR files."""

import os
import re
from typing import NamedTuple

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.exchange import public
from memkit.folder import files
from memkit.folder.kinds import Status
from memkit.folder.note import Note
from memkit.folder.projects import Project
from memkit.knowledge import notefile
from memkit.knowledge.change import slug
from memkit.text import markdown

_STATUSES: dict[Status, str] = {
    "active": "accepted",
    "proposed": "proposed",
    "archived": "deprecated",
    "superseded": "superseded",
}
_HEADINGS = {
    "Context": "Context and Problem Statement",
    "Alternatives": "Considered Options",
    "Decision": "Decision Outcome",
}


class Exported(NamedTuple):
    written: list[str]
    kept: list[str]  # exported earlier, and now different from their notes


class _Numbering(NamedTuple):
    by_note: dict[str, int]
    highest: int


def _body(project: Project, note: Note, title: str) -> str:
    body = public.body(project, note)
    body = re.sub(r"(?m)^## (\w+)$", lambda match: f"## {_HEADINGS.get(match[1], match[1])}", body)
    if body and not body.startswith("#") and "context and problem statement" not in markdown.sections(body):
        body = f"## Context and Problem Statement\n\n{body}"
    if "decision outcome" not in markdown.sections(body):
        body += f"\n\n## Decision Outcome\n\n{title}"
    return body.strip()


def _render(project: Project, note: Note, numbers: dict[str, int]) -> str:
    keys = {"status": _STATUSES[note.status]}
    if successor := numbers.get(note.superseded_by):
        keys["status"] += f" by ADR-{successor:04}"
    if note.created:
        keys["date"] = note.created
    keys["memkit"] = note.id
    title = public.field(project, note, note.title)
    return notefile.with_frontmatter(keys, f"\n# {title}\n\n{_body(project, note, title)}\n")


def _numbering_in(folder: str) -> _Numbering:
    by_note = {}
    highest = 0
    for entry in files.entries(folder):
        digits = re.match(r"\d+", entry.name)
        if not digits or not entry.is_file():
            continue
        number = int(digits[0])
        highest = max(highest, number)
        if exported := re.search(rb"(?m)^memkit: '?(.+?)'?\r?$", files.read(entry.path) or b""):
            by_note[exported[1].decode()] = number
    return _Numbering(by_note, highest)


def _decisions(view: View, folder: str) -> list[Note]:
    """Oldest first. A decision that was imported from this very folder is there already."""
    found = view.notes.applicable(NoteFilter(type="decision", tentative=False))
    found = public.without_team_copies(found)
    found = [note for note in found if os.path.dirname(os.path.expanduser(note.source)) != folder]
    return sorted(found, key=lambda note: (note.created, note.status != "superseded", note.id))


def write(view: View, folder: str) -> Exported:
    """New decisions are numbered after what the folder holds."""
    present = _numbering_in(folder)
    decisions = _decisions(view, folder)
    new_ids = [note.id for note in decisions if note.id not in present.by_note]
    numbers = present.by_note | {id: number for number, id in enumerate(new_ids, present.highest + 1)}
    exported = Exported(written=[], kept=[])
    for note in decisions:
        path = os.path.join(folder, f"{numbers[note.id]:04}-{slug(note.id)}.md")
        content = _render(view.project, note, numbers).encode()
        if note.id in new_ids:
            files.write(path, content, files.SHARED_MODE)
            exported.written.append(path)
        elif files.read(path) != content:
            exported.kept.append(path)
    return exported
