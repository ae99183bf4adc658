"""One batch of the pending queue, cut to what an agent can judge at a sitting."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from memkit.access.view import View
from memkit.capture import queue, schedule, signals
from memkit.recall import match
from memkit.store import journal

REPEATS_AT = (2.0, 4)  # a higher bar than a prompt's, in the same form
_FRAME_CHARS = 300  # the heading and the closing line


@dataclass
class Batch:
    items: list[dict[str, Any]]
    remaining: int = 0
    refusal: str = ""


def _likely_repeat(view: View, entry: queue.Entry) -> dict[str, str] | None:
    scopes = view.scopes_of(entry.project)
    # Links and the project's own name split into words that match, though they state no rule.
    name = re.escape(re.split(r"[/\\]", entry.project)[-1])
    text = re.sub(rf"(?i)://\S+|\b{name}\b" if name else r"://\S+", " ", signals.prose(entry.text))
    # Sentence by sentence, since a long message shares some words with almost any note.
    found = [one for part in signals.sentences(text)[:12] for one in match.passing(view, part, REPEATS_AT, scopes)]
    _, row = max([one for one in found if one[1]["scope"] in scopes], key=lambda one: one[0], default=(0, None))
    return {"id": row["id"], "title": row["title"]} if row else None


def describe(view: View, entry: queue.Entry, *, whole: bool = False) -> dict[str, Any]:
    """An item, with the note that it most likely repeats."""
    item = queue.describe(view, entry, whole=whole)
    if entry.kind == "said" and (note := _likely_repeat(view, entry)):
        item["note"] = note
    return item


def take(view: View, entries: list[queue.Entry], *, automatic: bool = False) -> Batch:
    """Claim the best of these entries. An automatic batch counts against the limits in the config."""
    memory = view.memory
    entries = queue.worth_judging(view, entries)
    with memory.cache_lock():
        journal.refresh(memory)
        if automatic and not schedule.may_take_batch(view):
            return Batch([], refusal="Background learning is off, or has used its batches for this session or today.")
        open_entries = queue.unclaimed(view, entries)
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
