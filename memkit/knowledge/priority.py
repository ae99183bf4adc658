"""A note's priority in the brief, by what it would cost to miss it. Age, use and drift change it without an edit."""

from collections.abc import Sequence

from memkit.folder.kinds import ALWAYS, GLOBAL, RULE_TYPES, Tier
from memkit.folder.note import Note
from memkit.knowledge import confidence, topics
from memkit.store import facts, note_index, notes, usage
from memkit.store.memory import Memory
from memkit.store.note_index import Priority
from memkit.text import clock
from memkit.text.clip import line

RECENT_DAYS = 14
OLD_DAYS = 365
_PROJECT_WEIGHT = 0.1
_UNFILED_WEIGHT = 0.3  # a filed note can still be reached through the map
_PATHS_CHARS = 120


def _last_said(note: Note) -> str:
    """When the person last stated or confirmed it, if they ever did."""
    dates = [note.confirmed, *(entry.date for entry in note.evidence if entry.verified)]
    if note.maturity == "confirmed" and not note.imported:
        dates.append(note.created)
    return max(dates)


def _tier(note: Note) -> Tier:
    said = _last_said(note)
    if note.maturity == "tentative":
        return Tier.UNVOUCHED
    if note.type == "principle":
        return Tier.PRINCIPLE
    if ALWAYS in topics.names_in(note):
        return Tier.ALWAYS
    if said and clock.days_since(said) <= RECENT_DAYS:
        return Tier.RECENT
    if note.imported and not said:
        return Tier.UNVOUCHED
    return Tier.RULE if note.type in RULE_TYPES else Tier.FACT


def _rank(note: Note, tier: Tier, weight: float) -> float:
    """The order within a tier. Of what was said lately, rules come first, and then the newest."""
    if tier == Tier.RECENT:
        rank = -max(clock.days_since(_last_said(note)), 0)
        if note.type in RULE_TYPES:
            rank += RECENT_DAYS + 1
        return rank
    if note.scope != GLOBAL:
        weight += _PROJECT_WEIGHT
    if not note.topics:
        weight += _UNFILED_WEIGHT
    return weight


def _label(note: Note, missing: Sequence[str]) -> str:
    """The caveats that follow the title wherever the note is recalled."""
    marks = []
    if note.paths:
        marks.append(f"for {line(', '.join(note.paths), _PATHS_CHARS)}")
    if warning := confidence.label(note, missing):
        marks.append(warning)
    is_fact = note.type not in ("principle", "pattern", "workflow", *RULE_TYPES)
    # The date of an import does not show that the note still holds.
    supported = note._replace(imported="").last_supported
    if is_fact and clock.days_since(supported) > OLD_DAYS:
        marks.append(f"as of {supported}")
    return "; ".join(marks)


def of(note: Note, missing: Sequence[str], uses: int) -> Priority:
    """`missing` holds the note's paths that have gone, and `uses` is how often it has been recalled."""
    tier = _tier(note)
    weight = confidence.weight(note, missing, uses)
    return Priority(weight, _label(note, missing), tier, _rank(note, tier, weight))


def reweigh(memory: Memory) -> None:
    """Work out the priority of every active note again."""
    with memory.cache_lock():
        missing = facts.missing_paths(memory)
        uses = usage.recalls_by_note(memory)
        active = notes.find(memory, notes.ACTIVE)
        priorities = {note.path: of(note, missing.get(note.id, []), uses.get(note.id, 0)) for note in active}
        note_index.set_priorities(memory, priorities)
        memory.set_mark("weighed", clock.today())
