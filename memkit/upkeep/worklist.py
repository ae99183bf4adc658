"""What may need an agent's judgement, found without a model."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.folder.kinds import ALWAYS, GLOBAL, PROJECT, TEAM_TOPIC
from memkit.folder.note import Note
from memkit.folder.projects import project_label
from memkit.knowledge import confidence, pairs, topics
from memkit.text import clock
from memkit.text.clip import count
from memkit.upkeep import chores, drift, map_work

Kind = Literal[
    "unfiled",
    "crowded",
    "thin",
    "unexplained",
    "oversized",
    "contradiction",
    "duplicate",
    "drift",
    "vague",
    "global",
    "principle",
    "overdue",
    "old",
    "promote",
    "stale",
]

HEADINGS: dict[Kind, str] = {
    "unfiled": "Notes under no topic",
    "crowded": "Topics to split",
    "thin": "Topics to merge",
    "unexplained": "Topics without a line that says when they apply",
    "oversized": "The map of topics is too large for the brief",
    "contradiction": "Likely contradictions",
    "duplicate": "Near-duplicates",
    "drift": "Files that have gone",
    "vague": "Relative dates and vague wording",
    "global": "The same in several projects",
    "principle": "Recurring corrections that may hold a principle",
    "overdue": "Past their review date",
    "old": "Not seen for a year",
    "promote": "Ready to be established (--apply does it)",
    "stale": "Stale and tentative (--apply archives them)",
}
MECHANICAL: tuple[Kind, ...] = ("promote", "stale")

_FEWEST_IN_TOPIC = 3
_OLD_DAYS = 365
_REPEATS_FOR_A_PRINCIPLE = 2
_BODY_CHARS = 5000
_DRIFT_SECONDS = 30
_QUOTE_SECONDS = 10
_RELATIVE = re.compile(
    r"\b(?:yesterday|tomorrow|today|tonight|recently|lately|soon|for now|at the moment|(?:days?|weeks?|months?) ago"
    r"|(?:last|next|this) (?:week|month|year|quarter|sprint|monday|tuesday|wednesday|thursday|friday))\b",
    re.IGNORECASE,
)
_VAGUE = re.compile(
    r"\b(?:stuff|things?|something|somehow|properly|correctly|appropriate(?:ly)?|as needed|maybe|probably|sometimes|etc"
    r"|be careful|the (?:new|old) (?:way|one|approach)|as discussed)\b|^(?:it|this|that)\b",
    re.IGNORECASE,
)


class Finding(NamedTuple):
    kind: Kind
    notes: list[Note]
    detail: str = ""


def _of_pairs(view: View, notes: list[Note]) -> Iterator[Finding]:
    for relation, first, second in pairs.related([note for note in notes if note.type != "principle"]):
        one = first.scope.removeprefix(PROJECT)
        other = second.scope.removeprefix(PROJECT)
        if GLOBAL in (one, other) or other in view.walls.names_of(one):
            yield Finding(relation, [first, second])
        elif relation == "duplicate" and first.scope.startswith(PROJECT) and second.scope.startswith(PROJECT):
            yield Finding("global", [first, second], f"in {project_label(one)} and {project_label(other)}")


def _loose_wordings(note: Note) -> list[str]:
    relative_dates = _RELATIVE.findall(f"{note.title}\n{note.body[:_BODY_CHARS]}")
    return list(dict.fromkeys([*relative_dates, *_VAGUE.findall(note.title)]))


def _is_old(note: Note) -> bool:
    """Whether an established note has had no support for a year. One that quotes the person never counts as old."""
    if note.maturity != "established" or confidence.is_quoted(note.evidence) or not note.last_supported:
        return False
    return chores.idle_days(note) > _OLD_DAYS


def _of_note(note: Note, missing: list[str]) -> Iterator[Finding]:
    if missing:
        yield Finding("drift", [note], ", ".join(missing))
    loose = _loose_wordings(note)
    if loose and note.type != "principle":
        yield Finding("vague", [note], ", ".join(f'"{text}"' for text in loose))
    if note.type == "correction" and note.repeats >= _REPEATS_FOR_A_PRINCIPLE:
        yield Finding("principle", [note], f"said {note.repeats + 1} times")
    if confidence.is_overdue(note):
        yield Finding("overdue", [note], f"since {note.review_after}")
    if _is_old(note):
        yield Finding("old", [note], note.last_supported)


def _of_map(view: View) -> Iterator[Finding]:
    active = view.headings.every_active()
    if not map_work.needs_map(view, active):
        return
    if unfiled := sum(not note.topics for note in active):
        yield Finding("unfiled", [], f"{count(unfiled, 'note')}; `memkit topics --unfiled` lists them")
    everywhere = Counter(name for note in active for name in note.topics.split())
    here = Counter(name for note in view.headings.applicable() for name in note.topics.split())
    names = sorted(everywhere.keys() - {ALWAYS, TEAM_TOPIC})
    lines = topics.lines_here(view)
    found: dict[Kind, list[str]] = {
        "crowded": [name for name in names if here[name] > topics.USUAL_MOST_NOTES],
        "thin": [name for name in names if everywhere[name] < _FEWEST_IN_TOPIC],
        "unexplained": [name for name in names if name not in lines],
    }
    for kind, listed in found.items():
        if listed:
            yield Finding(kind, [], ", ".join(f"{name} ({everywhere[name]})" for name in listed))
    chars = sum(len(f"- {name}: {lines[name].when}\n") for name in here if name in lines)
    room = map_work.room_for_map(view)
    if chars > room:
        size = f"{count(len(here), 'topic')} take {chars:,} characters of about {room:,}"
        yield Finding("oversized", [], f"{size}; merge the smallest, or shorten their lines")


def _findings(view: View) -> Iterator[Finding]:
    notes = view.notes.find(NoteFilter(statuses=["active"], own=True))
    missing = drift.find(view, notes, clock.Deadline(_DRIFT_SECONDS))
    yield from _of_map(view)
    yield from _of_pairs(view, notes)
    for note in notes:
        yield from _of_note(note, missing.get(note.id, []))
    for ready in chores.ready(view, clock.Deadline(_QUOTE_SECONDS)):
        yield Finding("promote", [ready.note])
    for note in chores.stale(view):
        yield Finding("stale", [note], f"{chores.idle_days(note)} days")


def find(view: View) -> dict[Kind, list[Finding]]:
    """Everything, by kind, the weightiest notes first."""
    # A proposal already waits for the person on these, and need not be made twice.
    proposals = view.notes.find(NoteFilter(statuses=["proposed"]))
    awaiting_verdict = {id for proposal in proposals for id in proposal.supersedes}
    by_kind: dict[Kind, list[Finding]] = {kind: [] for kind in HEADINGS}
    for finding in _findings(view):
        if awaiting_verdict.isdisjoint(note.id for note in finding.notes):
            by_kind[finding.kind].append(finding)
    return by_kind
