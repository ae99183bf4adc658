"""Finding, as notes come in, the active ones that seem to contradict each other. They are marked until settled."""

from memkit.folder.kinds import scope_width
from memkit.knowledge import pairs
from memkit.store import conflicts, headings, notes
from memkit.store.conflicts import Titled
from memkit.store.memory import Memory
from memkit.text import words
from memkit.text.clock import Deadline

_BATCH = 100
# With more partners than this, a note is one of a series, such as the port of each service, and contradicts none.
_MOST_PARTNERS = 2


def _can_apply_together(first: Titled, second: Titled) -> bool:
    return first.scope == second.scope or scope_width(first.scope) != scope_width(second.scope)


def _partners(memory: Memory, note: Titled) -> list[Titled]:
    counts = headings.term_counts(memory, words.terms(note.title))
    rarest = pairs.rarest_shared(counts.keys(), counts)
    candidates = {other for term in rarest for other in conflicts.with_term(memory, term, pairs.NEIGHBOURS)}
    return [
        other
        for other in candidates - {note}
        if _can_apply_together(note, other) and pairs.titles_contradict(note.title, other.title)
    ]


def _compare(memory: Memory, note: Titled) -> None:
    partners = _partners(memory, note)
    if len(partners) > _MOST_PARTNERS:
        conflicts.drop_among(memory, [one.row for one in (note, *partners)])
        return
    for other in partners:
        if not pairs.are_settled(notes.at_path(memory, note.path), notes.at_path(memory, other.path)):
            conflicts.insert(memory, note.row, other.row)


def refresh(memory: Memory, deadline: Deadline | None = None) -> None:
    """Compare the notes that are new or changed, as far as there is time."""
    while not (deadline and deadline.passed()):
        with memory.cache_lock():
            batch = conflicts.not_yet_compared(memory, _BATCH)
            for note in batch:
                _compare(memory, note)
                conflicts.mark_compared(memory, note.row)
        if len(batch) < _BATCH:
            return
