"""Printing, and the lines in which several commands show a note."""

import json
import sys
from collections.abc import Iterable

from memkit.folder.files import display_path
from memkit.folder.kinds import ALWAYS
from memkit.folder.note import Evidence
from memkit.folder.projects import scope_label
from memkit.knowledge.showing import Shown


def report(as_json: bool, data: object, lines: Iterable[str]) -> None:
    text = json.dumps(data, ensure_ascii=False) if as_json else "\n".join(lines)
    if text:
        print(text)


def warn(lines: Iterable[str]) -> None:
    for text in lines:
        print(text, file=sys.stderr)


def headline(shown: Shown) -> str:
    note = shown.note
    marks = [note.type, scope_label(note.scope)]
    if note.status == "proposed" and note.proposed_status == "archived":
        marks.append("proposed for retirement")
    elif note.status != "active":
        marks.append(note.status)
    if ALWAYS in note.topics:
        marks.append("pinned")
    if note.maturity == "tentative":
        marks.append("unconfirmed")
    if shown.warning:
        marks.append(shown.warning)
    return f"{note.id}: {note.title} [{', '.join(marks)}]"


def indented(body: str) -> str:
    """A body under its title, compact enough that the titles still stand out."""
    lines = []
    for text in body.split("\n"):
        if text.startswith("## "):
            lines.append(f"  {text.removeprefix('## ')}:")
        elif text.strip():
            lines.append(f"  {text}")
    return "\n".join(lines)


def _evidence_line(entry: Evidence) -> str:
    marks = [entry.date, entry.session and f"session {entry.session}"]
    if not entry.quote:
        return f"  seen ({', '.join(filter(None, marks))})"
    marks.insert(0, "verified" if entry.verified else "not verified")
    return f'  "{entry.sentence or entry.quote}" ({", ".join(filter(None, marks))})'


def details(shown: Shown) -> list[str]:
    """What follows a note's headline: the person's quotes first, then its body and its keys."""
    note = shown.note
    lines = [_evidence_line(entry) for entry in note.evidence]
    if note.body:
        lines += ["", note.body, ""]
    keys = {
        "cues": ", ".join(note.cues),
        "paths": ", ".join(note.paths),
        "topics": ", ".join(note.topics),
        "supersedes": ", ".join(note.supersedes),
        "guard": json.dumps(note.guard.to_json(), ensure_ascii=False) if note.guard else "",
        "superseded_by": note.superseded_by,
        "created": note.created,
        "review_after": note.review_after,
        "confidence": f"{shown.confidence.value:.2f}, {note.maturity} ({'; '.join(shown.confidence.steps)})",
        "file": display_path(note.path),
    }
    return lines + [f"{key}: {value}" for key, value in keys.items() if value]
