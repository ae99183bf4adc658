"""Gathering what the report shows, and writing it."""

import base64
import datetime
import hashlib
import json
import os
from collections import Counter
from typing import NamedTuple

from jinja2 import Environment

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.note import Note
from memkit.folder.projects import project_label
from memkit.knowledge import showing, verdicts
from memkit.knowledge.showing import Shown
from memkit.recall import brief_footer, delivery
from memkit.text import clock

_MARK = b'<meta name="generator" content="memkit report">'
_MARK_WITHIN_BYTES = 500
_FEWEST_BARS = 4
_MOST_BARS = 24
_WEEK_DAYS = 7
_NOTE_KEYS = frozenset(
    """id type title status maturity body confidence evidence cues paths guard supersedes superseded_by created
    repeats warning""".split()
)


class Period(NamedTuple):
    """One bar of the charts."""

    until: str
    saved: int
    repeated: int


def _ages_in_days(dates: list[str], today: datetime.date) -> list[int]:
    ages = []
    for date in dates:
        try:
            age = today - datetime.date.fromisoformat(date)
        except ValueError:  # hand-written evidence may have no date
            continue
        ages.append(max(age.days, 0))
    return ages


def _date_saved(note: Note) -> str:
    return note.created or clock.date_of(clock.stamp(os.path.getmtime(note.path)))


def _dates_repeated(note: Note) -> list[str]:
    if note.type != "correction" or not note.repeats:
        return []
    dates_said = sorted(entry.date for entry in note.evidence if entry.verified)
    return dates_said[-note.repeats :]


def _periods(notes: list[Note]) -> list[Period]:
    """Equal periods of whole weeks, from the first date until today."""
    today = datetime.date.fromisoformat(clock.today())
    saved_ages = _ages_in_days([_date_saved(note) for note in notes if note.status == "active"], today)
    repeat_ages = _ages_in_days([date for note in notes for date in _dates_repeated(note)], today)
    oldest = max(saved_ages + repeat_ages, default=0)
    weeks_each = oldest // (_WEEK_DAYS * _MOST_BARS) + 1
    days_each = weeks_each * _WEEK_DAYS
    saved = Counter(age // days_each for age in saved_ages)
    repeated = Counter(age // days_each for age in repeat_ages)
    bars = max(oldest // days_each + 1, _FEWEST_BARS)
    return [
        Period(str(today - datetime.timedelta(days=back * days_each)), saved[back], repeated[back])
        for back in reversed(range(bars))
    ]


def _note_json(shown: Shown, scope: str, waits: str) -> dict[str, object]:
    keys = {key: value for key, value in shown.to_json().items() if key in _NOTE_KEYS and value not in ("", [])}
    return {**keys, "scope": project_label(scope), "why": shown.confidence.steps, "waits": waits}


def _data(view: View) -> str:
    """What the page's script reads, as JSON that is safe inside a script element."""
    notes = view.notes.find()
    reasons = {note.path: reason for reason, note in verdicts.waiting(view)}
    listed = [
        _note_json(shown, note.scope, reasons.get(note.path, ""))
        for note, shown in zip(notes, showing.show_all(view, notes), strict=True)
    ]
    data = {"notes": listed, "periods": [period._asdict() for period in _periods(notes)]}
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _packaged(name: str) -> str:
    return files.read_text(files.packaged("templates", "report", name))


def render(view: View) -> str:
    template = Environment(autoescape=True).from_string(_packaged("page.html.j2"))
    script = _packaged("page.js")
    return template.render(
        style=_packaged("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_data(view),
        brief=delivery.brief_here(view, brief_footer.last_session(view)).text,
        project=project_label(view.project.id),
        today=clock.today(),
    )


def _is_report(path: str) -> bool:
    return os.path.isfile(path) and _MARK in (files.read(path) or b"")[:_MARK_WITHIN_BYTES]


def write(view: View, path: str) -> None:
    if os.path.lexists(path) and not _is_report(path):
        raise MemkitError(f"{display_path(path)} exists and is not a memkit report. Choose another name with --output.")
    files.write(path, render(view).encode("utf-8", "replace"))
