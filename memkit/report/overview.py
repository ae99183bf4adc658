"""`list --overview`: about one page for any number of notes, grouped by where they apply, with the main titles."""

from collections import Counter
from typing import NamedTuple

from memkit.access.view import View
from memkit.folder.kinds import GLOBAL
from memkit.folder.note import Note
from memkit.folder.projects import scope_label
from memkit.knowledge import topics
from memkit.text.clip import count, first_few, line

_MOST_TITLES = 20  # in each section
_MOST_NAMES = 15
_TITLE_CHARS = 160


class Section(NamedTuple):
    heading: str
    notes: list[Note]  # in the order in which they earn room in the brief


def _with_counts(names: list[str]) -> str:
    counted = [f"{name} ({number:,})" for name, number in Counter(names).most_common()]
    return first_few(counted, _MOST_NAMES)


def _entry(note: Note) -> str:
    marks = list(topics.names_in(note))
    if note.belongs_to_team:
        marks.append("the team's")
    if note.guard and note.guard.stops_calls:
        marks.append(f"guard: {note.guard.mode}")
    entry = f"- {line(note.title, _TITLE_CHARS)}"
    if marks:
        return f"{entry} ({', '.join(marks)})"
    return entry


def _section_lines(section: Section) -> list[str]:
    lines = [f"{section.heading} ({len(section.notes):,}):", *map(_entry, section.notes[:_MOST_TITLES])]
    if rest := section.notes[_MOST_TITLES:]:
        names = [name for note in rest for name in topics.names_in(note) or ["no topic"]]
        lines.append(f"And {len(rest):,} more, under: {_with_counts(names)}.")
    return lines


def _sections(here: list[Note]) -> list[Section]:
    known = [note for note in here if note.maturity != "tentative"]
    return [
        Section("In every project", [note for note in known if note.scope == GLOBAL]),
        Section("In this project", [note for note in known if note.scope != GLOBAL]),
        Section("Unconfirmed guesses", [note for note in here if note.maturity == "tentative"]),
    ]


def lines(view: View, notes: list[Note]) -> list[str]:
    """Only the active notes among these are described."""
    active = [note for note in notes if note.status == "active"]
    if not active:
        return []
    ranks = {(heading.scope, heading.id): rank for rank, heading in enumerate(view.headings.applicable())}
    here = [note for note in active if (note.scope, note.id) in ranks]
    here.sort(key=lambda note: ranks[note.scope, note.id])
    others = [note for note in active if (note.scope, note.id) not in ranks]
    sections = [*_sections(here), Section("Set aside here", [note for note in others if note.scope in view.scopes])]

    found = [f"{count(len(active), 'note')}: {_with_counts([note.type for note in active])}."]
    for section in sections:
        if section.notes:
            found += ["", *_section_lines(section)]
    if elsewhere := [scope_label(note.scope) for note in others if note.scope not in view.scopes]:
        found += ["", f"Elsewhere: {_with_counts(elsewhere)}."]
    return [*found, "", "For more: `memkit topics NAME`, `memkit list --project NAME`, or the page of `memkit report`."]
