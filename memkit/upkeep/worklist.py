"""What may need an agent's judgement, found without a model."""

from __future__ import annotations

import re
from dataclasses import dataclass

from memkit.access.view import View, project_label
from memkit.knowledge import confidence, lookup
from memkit.knowledge.note import Note, quoted
from memkit.text import clock
from memkit.upkeep import chores, drift, pairs

PER_KIND = 8
OLD_DAYS = 365
KINDS = {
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
MECHANICAL = ("promote", "stale")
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


@dataclass
class Finding:
    kind: str
    notes: list[Note]
    detail: str = ""


def _pairs(view: View, notes: list[Note]) -> list[Finding]:
    found = []
    for relation, first, second in pairs.related([note for note in notes if note.type != "principle"]):
        one, other = (note.scope.removeprefix("project:") for note in (first, second))
        if "global" in (one, other) or other in view.names_of(one):
            found.append(Finding(relation, [first, second]))
        elif relation == "duplicate" and first.scope[:7] == second.scope[:7] == "project":
            found.append(Finding("global", [first, second], f"in {project_label(one)} and {project_label(other)}"))
    return found


def _single(note: Note, missing: list[str]) -> list[Finding]:
    loose = [*_RELATIVE.findall(f"{note.title}\n{note.body[:5000]}"), *_VAGUE.findall(note.title)]
    said = note.maturity == "confirmed" or quoted(note.evidence)
    details = {
        "drift": ", ".join(missing),
        "vague": ", ".join(f'"{text}"' for text in dict.fromkeys(loose)) if note.type != "principle" else "",
        "principle": f"said {note.repeats + 1} times" if note.type == "correction" and note.repeats >= 2 else "",
        "overdue": f"since {note.meta['review_after']}" if confidence.overdue(note) else "",
        "old": note.last_supported
        if note.maturity == "established" and not said and chores.idle_days(note) > OLD_DAYS
        else "",
    }
    return [Finding(kind, [note], detail) for kind, detail in details.items() if detail]


def find(view: View) -> dict[str, list[Finding]]:
    """Everything, by kind, the weightiest notes first."""
    notes = lookup.visible(view, "status = 'active' AND origin = ''")
    missing = drift.find(view, notes, clock.Deadline(30))
    findings = [
        *_pairs(view, notes),
        *(finding for note in notes for finding in _single(note, missing.get(note.id, []))),
    ]
    findings += [Finding("promote", [note]) for note, _ in chores.ready(view, clock.Deadline(10))]
    findings += [Finding("stale", [note], f"{chores.idle_days(note)} days") for note in chores.stale(view)]
    # A proposal already waits for the person on these, and need not be made twice.
    proposed = {id for note in lookup.visible(view, "status = 'proposed'") for id in note.listed("supersedes")}
    findings = [finding for finding in findings if proposed.isdisjoint(note.id for note in finding.notes)]
    return {kind: [finding for finding in findings if finding.kind == kind] for kind in KINDS}
