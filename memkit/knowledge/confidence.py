"""How far a note can be relied on, from 0 to 1, and how much of the brief it deserves."""

from __future__ import annotations

from memkit.knowledge.note import Note, sessions_behind
from memkit.text import clock
from memkit.text.clip import count

_START = {
    "tentative": (0.35, "no verified quote"),
    "established": (0.7, "backed by evidence that memkit checked"),
    "confirmed": (0.9, "confirmed by the user"),
}


def overdue(note: Note) -> bool:
    return bool(note.meta.get("review_after", "9999") < clock.today())


def explain(note: Note, missing: list[str]) -> tuple[float, list[str]]:
    """The confidence and the steps that led to it. `missing` holds the note's paths that have gone."""
    value, why = _START[note.maturity]
    why = (
        "shared by the team"
        if note.meta.get("team")
        else "an imported record"
        if note.maturity == "established" and "imported" in note.meta
        else why
    )
    steps = [f"{value:.2f} {why}"]

    def move(to: float, reason: str) -> float:
        if abs(to - value) >= 0.005:
            steps.append(f"{to - value:+.2f} {reason}")
        return to

    sessions = len(sessions_behind(note.evidence))
    ceiling = {"tentative": 0.55, "established": 0.89, "confirmed": 1.0}[note.maturity]
    value = move(ceiling - (ceiling - value) * 0.6 ** max(sessions - 1, 0), f"came up in {count(sessions, 'session')}")
    age = max(clock.days_since(note.last_supported), 0)
    if note.maturity != "confirmed":
        kept = 0.5 ** (age / 90) if note.maturity == "tentative" else 1 - 0.15 * min(age / 730, 1)
        value = move(value * kept, f"nothing new for {count(age, 'day')}")
    if overdue(note):
        value = move(value * 0.8, f"was due for review on {note.meta['review_after']}")
    if missing:
        value = move(value * 0.7, f"its project no longer has {', '.join(missing)}")
    return round(value, 2), steps


def weight(note: Note, missing: list[str], uses: int) -> float:
    """Use moves a note up the brief a little. It never moves confidence, or a note would vouch for itself."""
    rule = 0.05 if note.type in ("correction", "preference") else 0
    repeated = min(note.repeats, 4) * (0.25 if note.type == "correction" else 0.1)
    return explain(note, missing)[0] + rule + repeated + 0.1 * uses / (uses + 5)


def label(note: Note, missing: list[str]) -> str:
    """The caveat that goes with the note wherever it is recalled."""
    if note.meta.get("team"):
        return "the team's"
    if missing:
        return f"may be out of date: {missing[0]} is gone"
    return f"was due for review on {note.meta['review_after']}" if overdue(note) else ""
