"""How far learning from the history has come: what the rest would cost, and what it has shown so far."""

from typing import NamedTuple

from memkit.access.notes import ACTIVE
from memkit.access.view import View
from memkit.capture import queue
from memkit.capture.queue import Entry
from memkit.folder.note import Note
from memkit.recall.batch import BATCH_CHARS
from memkit.recall.described import ITEM_CHARS
from memkit.text.clip import count

_ITEM_OVERHEAD_CHARS = 330  # of a batch's room, for an item's keys and context
_BATCH_TOKENS = 5000  # its text, the commands written in reply, and a share of the skill and the list of notes
_MOST_REPEATED = 5


class Progress(NamedTuple):
    conversations: int
    batches: int
    learned: int  # notes that rest on captured sessions
    repeated: list[Note]  # the most repeated first

    @property
    def tokens(self) -> int:
        return self.batches * _BATCH_TOKENS

    def to_json(self) -> dict[str, object]:
        repeated = [{"id": note.id, "title": note.title, "times": note.repeats + 1} for note in self.repeated]
        return {**self._asdict(), "tokens": self.tokens, "repeated": repeated}


def measure(view: View, entries: list[Entry]) -> Progress:
    waiting = queue.worth_judging(view, entries)
    chars = sum(min(len(entry.text), ITEM_CHARS) + _ITEM_OVERHEAD_CHARS for entry in waiting)
    batches = (chars + BATCH_CHARS - 1) // BATCH_CHARS
    learned = [note for note in view.notes.find(ACTIVE) if any(entry.ref for entry in note.evidence)]
    repeated = sorted((note for note in learned if note.repeats), key=lambda note: -note.repeats)
    conversations = len({entry.session for entry in waiting})
    return Progress(conversations, batches, len(learned), repeated[:_MOST_REPEATED])


def cost(progress: Progress) -> str:
    if not progress.batches:
        return "No conversation is left to learn from."
    conversations = count(progress.conversations, "conversation")
    reading = f"Reading the {conversations} that may hold something lasting takes your agent"
    tokens = f"roughly {progress.tokens:,} new tokens of your plan"
    if progress.batches == 1:
        return f"{reading} one batch: {tokens}."
    return (
        f"{reading} about {progress.batches:,} batches: {tokens}, or {_BATCH_TOKENS:,} a batch. "
        "The most promising come first, and you can stop at any point and go on later."
    )


def lines(progress: Progress) -> list[str]:
    told = [cost(progress)]
    if progress.learned:
        told.append(f"Learned from conversations so far: {count(progress.learned, 'note')}.")
    if progress.repeated:
        told.append("Said most often:")
        told += [f"- {note.title} ({note.repeats + 1} times)" for note in progress.repeated]
    return told
