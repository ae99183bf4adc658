"""One batch of the pending queue, cut to what an agent can judge at a sitting."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from memkit.capture import queue, ranking, schedule, signals
from memkit.folder import journal
from memkit.folder.view import View
from memkit.recall import match

REPEATS_AT = 2.0
_FRAME_CHARS = 300  # the heading and the closing line


@dataclass
class Batch:
    items: list[dict[str, Any]]
    remaining: int = 0
    refusal: str = ""


def describe(view: View, entry: queue.Entry, *, whole: bool = False) -> dict[str, Any]:
    """An item, with the note that it most likely repeats."""
    item = queue.describe(view, entry, whole=whole)
    if entry.kind == "said":
        scopes = view.scopes_of(entry.project)
        # Sentence by sentence, since a long message shares some words with almost any note.
        parts = signals.sentences(signals.prose(entry.text))[:12]
        rows = [row for part in parts for row in match.about(view, part, REPEATS_AT, scopes)]
        for row in [row for row in rows if row["scope"] in scopes][:1]:
            item["note"] = {"id": row["id"], "title": row["title"]}
    return item


def take(view: View, entries: list[queue.Entry], *, automatic: bool = False) -> Batch:
    """Claim the best of these entries. An automatic batch counts against the limits in the config."""
    memory = view.memory
    threshold = ranking.refresh(memory)["queue_at"]
    with memory.indexing():
        journal.refresh(memory)
        if automatic and not schedule.may_take_batch(view):
            return Batch([], refusal="Background learning is off, or has used its batches for this session or today.")
        open_entries = queue.unclaimed(view, [entry for entry in entries if entry.score >= threshold])
        items: list[dict[str, Any]] = []
        room = queue.BATCH_CHARS - _FRAME_CHARS
        for entry in open_entries:
            item = describe(view, entry)
            room -= len(json.dumps(item, ensure_ascii=False)) + 2  # the plain form is shorter
            if room < 0:
                break
            items.append(item)
        queue.claim(view, open_entries[: len(items)])
        if automatic and items:
            journal.record(memory, "batch taken", [view.session])
    return Batch(items, len(open_entries) - len(items))
