"""One batch of the pending queue: whole conversations, as many as an agent can judge at a sitting."""

from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import queue, schedule, signals
from memkit.capture.queue import Entry
from memkit.knowledge import keeping
from memkit.recall import described
from memkit.recall.described import Described
from memkit.store import journal
from memkit.text import parts
from memkit.text.clip import line

BATCH_CHARS = 12_000
_FRAME_CHARS = 300  # the heading and the closing line
_MOST_PASSED_OVER = 6  # conversations that do not fit, before a batch is taken to be full
_ASIDE_CHARS = range(16, 121)  # shorter is "ok" or "commit it", and longer is a task
_MOST_ASIDES = 3


class Batch(NamedTuple):
    items: list[Described]  # by conversation, and in order within each
    remaining: int = 0
    refusal: str = ""
    is_cut: bool = False  # its one conversation goes on in the next batch
    what_to_keep: str = ""  # the person's own instructions

    def to_json(self) -> dict[str, object]:
        """The JSON has the best item first, as the public interface promises."""
        best_first = sorted(self.items, key=lambda item: (item.entry.score, item.entry.time), reverse=True)
        return {"items": [item.to_json() for item in best_first], "remaining": self.remaining}


def _describe_conversation(view: View, entries: list[Entry]) -> list[Described]:
    """Once something promising was said, short remarks are shown too: people drop a plan in a few plain words."""
    rules = signals.load(view.memory)
    items: list[Described] = []
    has_promise = False
    for entry in entries:
        if queue.is_worth_judging(entry, rules):
            items.append(described.shortened(view, entry))
            has_promise = has_promise or entry.score >= rules.promising_at
        elif has_promise and entry.kind == "said" and len(items[-1].asides) < _MOST_ASIDES:
            remark = line(parts.all_typed(entry.text))
            if len(remark) in _ASIDE_CHARS and not remark.endswith("?"):
                items[-1] = items[-1]._replace(asides=[*items[-1].asides, remark])
    return items


def _as_many_as_fit(items: list[Described], room: int) -> list[Described]:
    for number, item in enumerate(items):
        room -= item.size
        if room < 0:
            return items[: max(number, 1)]
    return items


def _fill(view: View, entries: list[Entry], room: int) -> Batch:
    """A conversation is cut only if no batch could hold it. It keeps its rank, so the next batch has the rest."""
    items: list[Described] = []
    passed_over = 0
    for conversation in queue.conversations(entries):
        described_items = _describe_conversation(view, conversation)
        size = sum(item.size for item in described_items)
        if size <= room:
            items += described_items
            room -= size
        elif not items:
            return Batch(_as_many_as_fit(described_items, room), is_cut=True)
        else:
            passed_over += 1
        if passed_over == _MOST_PASSED_OVER:
            break
    return Batch(items)


def everything(view: View, entries: list[Entry]) -> Batch:
    in_order = [entry for conversation in queue.conversations(entries) for entry in conversation]
    return Batch([described.whole(view, entry) for entry in in_order])


def named(view: View, entries: list[Entry], refs: list[str]) -> Batch:
    """The entries that have these refs, each with the turns around it."""
    items = [described.with_surroundings(view, entry) for entry in entries if not set(refs).isdisjoint(entry.refs)]
    return Batch(items, refusal="No waiting item has such a ref. It may have been taken off the queue.")


def take(view: View, entries: list[Entry], *, automatic: bool = False) -> Batch:
    """Claim the best conversations among these entries. An automatic batch counts against the settings' limits."""
    memory = view.memory
    with memory.cache_lock():
        journal.refresh(memory)
        if automatic and not schedule.may_take_batch(view):
            return Batch([], refusal="Background learning is off, or has used its batches for this session or today.")
        open_entries = queue.unclaimed(view, entries)
        what_to_keep = keeping.passage(memory)
        batch = _fill(view, open_entries, BATCH_CHARS - _FRAME_CHARS - len(what_to_keep))
        queue.claim(view, [item.entry for item in batch.items])
        if automatic and batch.items:
            journal.record(memory, "batch taken", [view.session])
    remaining = len(queue.worth_judging(view, open_entries)) - len(batch.items)
    return batch._replace(remaining=remaining, what_to_keep=what_to_keep)
