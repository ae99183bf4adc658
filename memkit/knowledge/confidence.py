"""How far a note can be relied on, from 0 to 1, and how much of the brief it deserves."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.folder.kinds import RULE_TYPES, Maturity
from memkit.folder.note import Evidence, Note
from memkit.text import clock
from memkit.text.clip import count


class _Level(NamedTuple):
    start: float
    ceiling: float  # that it nears as more sessions bear it out
    reason: str


_LEVELS: dict[Maturity, _Level] = {
    "tentative": _Level(0.35, 0.55, "no verified quote"),
    "established": _Level(0.7, 0.89, "backed by evidence that memkit checked"),
    "confirmed": _Level(0.9, 1.0, "confirmed by the user"),
}
_GAP_LEFT_PER_SESSION = 0.6
_TENTATIVE_HALF_LIFE_DAYS = 90
_ESTABLISHED_LOSS = 0.15  # the largest share of its confidence that an established note loses with age
_ESTABLISHED_LOSS_DAYS = 730  # the age at which it has lost that much
_KEPT_WHEN_OVERDUE = 0.8
_KEPT_WHEN_PATHS_ARE_GONE = 0.7
_SMALLEST_STEP = 0.005

_RULE_WEIGHT = 0.05
_CORRECTION_REPEAT_WEIGHT = 0.25
_OTHER_REPEAT_WEIGHT = 0.1
_MOST_REPEATS = 4
_USE_WEIGHT = 0.1
_USES_FOR_HALF = 5  # of `_USE_WEIGHT`

_SEEN_IN_SESSIONS = ("pattern", "workflow", "domain")


class Confidence(NamedTuple):
    value: float
    steps: list[str]  # that led to it


def is_quoted(evidence: Sequence[Evidence]) -> bool:
    """Whether the person's own words are among it."""
    return any(entry.verified for entry in evidence)


def _sessions_behind(evidence: Sequence[Evidence]) -> set[str]:
    """The sessions in which code found this evidence."""
    return {entry.session for entry in evidence if entry.session and (entry.verified or entry.ref)}


def earned_maturity(type_name: str, evidence: Sequence[Evidence]) -> Maturity:
    """Only a person's words establish a rule. A pattern or a fact can also be seen in two sessions."""
    recurring = type_name in _SEEN_IN_SESSIONS and len(_sessions_behind(evidence)) > 1
    return "established" if is_quoted(evidence) or recurring else "tentative"


def is_overdue(note: Note) -> bool:
    return bool(note.review_after) and note.review_after < clock.today()


def _starting_reason(note: Note) -> str:
    if note.belongs_to_team:
        return "shared by the team"
    if note.maturity == "established" and note.imported:
        return "an imported record"
    return _LEVELS[note.maturity].reason


def _kept_with_age(maturity: Maturity, days: int) -> float:
    if maturity == "tentative":
        return float(0.5 ** (days / _TENTATIVE_HALF_LIFE_DAYS))
    if maturity == "established":
        return 1 - _ESTABLISHED_LOSS * min(days / _ESTABLISHED_LOSS_DAYS, 1)
    return 1


def explain(note: Note, missing: Sequence[str]) -> Confidence:
    """`missing` holds the note's paths that have gone."""
    level = _LEVELS[note.maturity]
    sessions = len(_sessions_behind(note.evidence))
    gap = (level.ceiling - level.start) * _GAP_LEFT_PER_SESSION ** max(sessions - 1, 0)
    age = max(clock.days_since(note.last_supported), 0)
    factors = {f"nothing new for {count(age, 'day')}": _kept_with_age(note.maturity, age)}
    if is_overdue(note):
        factors[f"was due for review on {note.review_after}"] = _KEPT_WHEN_OVERDUE
    if missing:
        factors[f"its project no longer has {', '.join(missing)}"] = _KEPT_WHEN_PATHS_ARE_GONE

    value = level.ceiling - gap
    moves = {f"came up in {count(sessions, 'session')}": value - level.start}
    for reason, factor in factors.items():
        moves[reason] = value * factor - value
        value *= factor
    steps = [f"{move:+.2f} {reason}" for reason, move in moves.items() if abs(move) >= _SMALLEST_STEP]
    return Confidence(round(value, 2), [f"{level.start:.2f} {_starting_reason(note)}", *steps])


def weight(note: Note, missing: Sequence[str], uses: int) -> float:
    """Use moves a note up the brief a little. It never moves confidence, or a note would vouch for itself."""
    total = explain(note, missing).value
    if note.type in RULE_TYPES:
        total += _RULE_WEIGHT
    per_repeat = _CORRECTION_REPEAT_WEIGHT if note.type == "correction" else _OTHER_REPEAT_WEIGHT
    total += min(note.repeats, _MOST_REPEATS) * per_repeat
    return total + _USE_WEIGHT * uses / (uses + _USES_FOR_HALF)


def label(note: Note, missing: Sequence[str]) -> str:
    """The caveat that goes with the note wherever it is recalled."""
    if note.belongs_to_team:
        return "the team's"
    if missing:
        return f"may be out of date: {missing[0]} is gone"
    if is_overdue(note):
        return f"was due for review on {note.review_after}"
    return ""
