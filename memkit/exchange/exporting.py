"""`export`: notes as MADR files, as a section of AGENTS.md, or as JSON Lines."""

from __future__ import annotations

import json
import os
import re

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange.share import public_text
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import lookup, notefile, store
from memkit.knowledge.note import Note
from memkit.text import yamltext

START, END = "<!-- memkit:start -->", "<!-- memkit:end -->"
_STATUSES = {"active": "accepted", "proposed": "proposed", "archived": "deprecated", "superseded": "superseded"}
_HEADINGS = {
    "Context": "Context and Problem Statement",
    "Alternatives": "Considered Options",
    "Decision": "Decision Outcome",
}


def json_lines(view: View) -> str:
    return "".join(
        json.dumps(lookup.as_json(view, note), ensure_ascii=False) + "\n"
        for note in lookup.visible(view, "origin = ''")
    )


def agents_section(view: View) -> str:
    """Titles only: what the user said and why stays private."""
    notes, lines = lookup.here(view, "status = 'active' AND maturity != 'tentative'"), [START, "## Standing knowledge"]
    for type_name in dict.fromkeys(note.type for note in sorted(notes, key=lambda note: note.type != "principle")):
        titles = [public_text(view, note, note.title, quotes=False) for note in notes if note.type == type_name]
        lines += [
            "",
            f"### {type_name.capitalize()}",
            "",
            *(f"- {title.replace('<!--', '&lt;!--')}" for title in titles),
        ]
    return "\n".join([*lines, END]) + "\n"


def write_agents(view: View, path: str) -> None:
    """Only the marked section is memkit's. The rest of the file keeps its bytes."""
    present, section = files.read(path) or b"", agents_section(view).encode()
    if (
        b"\0" in present
        or present.count(START.encode()) != present.count(END.encode())
        or present.count(END.encode()) > 1
    ):
        raise MemkitError(
            f"{display_path(path)} is not UTF-8, or its memkit markers are not one pair. Nothing was changed."
        )
    section = section.replace(b"\n", b"\r\n") if b"\r\n" in present else section
    head, found, rest = present.partition(START.encode())
    if found:
        files.write(path, head + section.rstrip() + rest.partition(END.encode())[2], 0o644)
    else:
        files.write(
            path,
            present + (b"\n" * (2 - min(len(present) - len(present.rstrip(b"\n")), 2)) if present else b"") + section,
            0o644,
        )


def write_new(path: str, text: str) -> None:
    if files.read(path) not in (None, text.encode()):
        raise MemkitError(f"{display_path(path)} exists. Choose another name, or remove it first.")
    files.write(path, text.encode())


def _madr(view: View, note: Note, numbers: dict[str, int]) -> str:
    successor = numbers.get(note.meta.get("superseded_by", ""))
    front = {
        "status": _STATUSES[note.status] + (f" by ADR-{successor:04}" if successor else ""),
        "date": note.meta.get("created"),
    }
    body = re.sub(
        r"(?m)^## (\w+)$", lambda match: f"## {_HEADINGS.get(match[1], match[1])}", public_text(view, note, note.body)
    )
    title = public_text(view, note, note.title, quotes=False)
    if body and not body.startswith("#") and "context and problem statement" not in notefile.sections(body):
        body = f"## Context and Problem Statement\n\n{body}"
    if "decision outcome" not in notefile.sections(body):
        body += f"\n\n## Decision Outcome\n\n{title}"
    keys = "".join(yamltext.dump_key(key, value) for key, value in {**front, "memkit": note.id}.items() if value)
    return f"---\n{keys}---\n\n# {title}\n\n{body.strip()}\n"


def write_madr(view: View, folder: str) -> tuple[list[str], list[str]]:
    """This project's decisions, numbered after what the folder holds. Returns the files written and kept."""
    numbers, highest = {}, 0
    for entry in files.entries(folder):
        if (number := re.match(r"\d+", entry.name)) and entry.is_file():
            highest = max(highest, int(number[0]))
            if id := re.search(rb"(?m)^memkit: '?(.+?)'?\r?$", files.read(entry.path) or b""):
                numbers[id[1].decode()] = int(number[0])
    notes = lookup.here(view, "type = 'decision' AND maturity != 'tentative'")
    # A decision that was imported from this very folder is there already.
    notes = [note for note in notes if os.path.dirname(os.path.expanduser(str(note.meta.get("source", "")))) != folder]
    notes.sort(key=lambda note: (note.meta.get("created", ""), note.status != "superseded", note.id))
    new = [note.id for note in notes if note.id not in numbers]
    numbers |= {id: number for number, id in enumerate(new, highest + 1)}
    written, kept = [], []
    for note in notes:
        path, content = (
            os.path.join(folder, f"{numbers[note.id]:04}-{store.slug(note.id)}.md"),
            _madr(view, note, numbers).encode(),
        )
        if note.id in new:
            files.write(path, content, 0o644)
            written.append(path)
        elif files.read(path) != content:
            kept.append(path)
    return written, kept
