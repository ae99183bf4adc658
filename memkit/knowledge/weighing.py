"""A note's place in the brief, which age, use and drift change without a change to its file."""

from memkit.knowledge import confidence
from memkit.store import facts, note_index, notes, usage
from memkit.store.memory import Memory
from memkit.store.note_index import Standing
from memkit.text import clock


def reweigh(memory: Memory) -> None:
    with memory.cache_lock():
        missing_paths = facts.missing_paths(memory)
        uses = usage.recalls_by_note(memory)
        standings = {}
        for note in notes.find(memory, notes.ACTIVE):
            missing = missing_paths.get(note.id, [])
            weight = confidence.weight(note, missing, uses.get(note.id, 0))
            standings[note.path] = Standing(weight, confidence.label(note, missing))
        note_index.set_standings(memory, standings)
        note_index.assign_topics(memory, list(standings))
        memory.set_mark("weighed", clock.today())
