"""Gathering what the report shows, and writing it."""

from __future__ import annotations

import base64
import datetime
import hashlib
import json
import os
from collections import Counter
from typing import Any

from jinja2 import Environment

from memkit.access.view import View, project_label
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import confidence, index, lookup, verdicts
from memkit.recall import brief, standing
from memkit.text import clock

MARK = b'<meta name="generator" content="memkit report">'
MAX_BARS = 24


def _day(text: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        return None


def _periods(series: dict[str, list[str]]) -> list[dict[str, Any]]:
    """Each series' count in equal periods of whole weeks, from the first date until today."""
    today = datetime.date.fromisoformat(clock.today())
    ages = {name: [max((today - day).days, 0) for day in map(_day, dates) if day] for name, dates in series.items()}
    oldest = max((age for values in ages.values() for age in values), default=0)
    length = 7 * (oldest // (7 * MAX_BARS) + 1)
    counts = {name: Counter(age // length for age in values) for name, values in ages.items()}
    return [
        {"until": str(today - datetime.timedelta(back * length)), **{name: counts[name][back] for name in series}}
        for back in range(max(oldest // length, 3), -1, -1)
    ]


def _data(view: View) -> dict[str, Any]:
    notes, missing = lookup.visible(view), index.missing_paths(view.memory)
    waiting = {note.path: reason for reason, note in verdicts.waiting(view)}
    shown = {"id", "type", "title", "status", "maturity", "body", "confidence", "evidence", "cues", "paths", "guard"}
    shown |= {"supersedes", "superseded_by", "created", "repeats", "warning"}
    listed = [
        {
            **{
                key: value
                for key, value in lookup.as_json(view, note).items()
                if key in shown and value not in ("", [])
            },
            "scope": project_label(note.scope),
            "why": confidence.explain(note, missing.get(note.id, []))[1],
            "waits": waiting.get(note.path, ""),
        }
        for note in notes
    ]
    saved = [
        note.meta.get("created") or clock.stamp(os.path.getmtime(note.path))[:10]
        for note in notes
        if note.status == "active"
    ]
    corrections = [note for note in notes if note.type == "correction" and note.repeats]
    said = [sorted(entry.get("date", "") for entry in note.evidence if entry.get("verified")) for note in corrections]
    repeats = [date for note, dates in zip(corrections, said, strict=True) for date in dates[-note.repeats :]]
    return {"notes": listed, "periods": _periods({"saved": saved, "repeated": repeats})}


def render(view: View) -> str:
    page, style, script = (
        files.read_text(files.packaged("templates", "report", name)) for name in ("page.html.j2", "page.css", "page.js")
    )
    return (
        Environment(autoescape=True)
        .from_string(page)
        .render(
            style=style,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=json.dumps(_data(view), ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
            brief=brief.compose(view, standing.last_session(view)).text,
            project=project_label(view.project.id),
            today=clock.today(),
        )
    )


def write(view: View, path: str) -> None:
    if os.path.lexists(path) and not (os.path.isfile(path) and MARK in (files.read(path) or b"")[:500]):
        raise MemkitError(f"{display_path(path)} exists and is not a memkit report. Choose another name with --output.")
    files.write(path, render(view).encode("utf-8", "replace"))
