"""One batch of the pending queue, cut to what an agent can judge at a sitting."""

import json
from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.capture import queue, schedule, signals
from memkit.capture.queue import Entry
from memkit.recall import match
from memkit.store import journal
from memkit.text import parts
from memkit.text.clip import clip, line
from memkit.transcripts.items import NO_DETAILS, Details, ItemKind

BATCH_CHARS = 12_000
ITEM_CHARS = 1200
CONTEXT_CHARS = 260
_FRAME_CHARS = 300  # the heading and the closing line
_REPEAT = match.Bar(2.0, 4)  # higher than a prompt's
_MOST_SENTENCES = 12
# "I prefer the second" means nothing alone, so a message this short and this promising gets more of its context.
_SHORT_CHARS, _PROMISING_SCORE = 80, 2
_SPEAKERS: dict[ItemKind, str] = {"reply": "agent", "said": "the user, earlier", "refused": "refused command"}


class Described(NamedTuple):
    """An entry of the queue, as the agent is shown it."""

    entry: Entry  # with its text cut to size
    via: str
    after: str
    context: str
    attached: str  # what came with the message, and is not its sender's words
    may_repeat: Heading | None = None

    def to_json(self) -> dict[str, object]:
        entry = self.entry
        always = ("ref", "kind", "session", "project", "time", "score", "sessions", "text")
        keys = {name: getattr(entry, name) for name in always}
        optional = {"via": self.via, "after": self.after, "context": self.context, "also": entry.other_wordings}
        optional["attached"] = self.attached
        keys.update({name: value for name, value in optional.items() if value})
        if self.may_repeat:
            keys["note"] = {"id": self.may_repeat.id, "title": self.may_repeat.title}
        return keys

    @property
    def size(self) -> int:
        """In JSON. The plain form is shorter."""
        return len(json.dumps(self.to_json(), ensure_ascii=False)) + len(", ")


class Batch(NamedTuple):
    items: list[Described]
    remaining: int = 0
    refusal: str = ""


def _context(view: View, entry: Entry, details: Details) -> str:
    """What the person was answering."""
    if details.context or entry.kind != "said" or entry.item is None:
        return details.context
    before = view.sessions.item_before(entry.item, list(_SPEAKERS))
    if not before:
        return ""
    if before.kind == "said":
        return f"{_SPEAKERS['said']}: {' '.join(parts.typed(before.text))}"
    return f"{_SPEAKERS[before.kind]}: {before.text}"


def in_context(view: View, entry: Entry, *, whole: bool = False) -> Described:
    details = NO_DETAILS if entry.item is None else view.sessions.item(entry.item).details
    leans_on_context = len(entry.text) < _SHORT_CHARS and entry.score >= _PROMISING_SCORE
    context = line(_context(view, entry, details), ITEM_CHARS if whole or leans_on_context else CONTEXT_CHARS)
    attached = ""
    if entry.kind == "said":
        text, attached = parts.apart(entry.text)
        entry = entry._replace(text=text)
    if not whole:
        entry = entry._replace(text=clip(entry.text, ITEM_CHARS), other_wordings=())
        attached = line(attached, CONTEXT_CHARS)
    return Described(entry, details.via, details.after, context, attached)


def _likely_repeat(view: View, entry: Entry) -> Heading | None:
    scopes = view.walls.scopes_of(entry.project)
    text = match.without_links_and_name(signals.prose(entry.text), entry.project)
    matches = []
    # Sentence by sentence, since a long message shares some words with almost any note.
    for sentence in signals.sentences(text)[:_MOST_SENTENCES]:
        scored = match.scored_matches(view, sentence, _REPEAT, scopes)
        matches += [(score, note) for score, note in scored if note.scope in scopes]
    if not matches:
        return None
    _, best = max(matches, key=lambda pair: pair[0])
    return best


def describe(view: View, entry: Entry, *, whole: bool = False) -> Described:
    """An entry in its context, with the note that it most likely repeats."""
    described = in_context(view, entry, whole=whole)
    if entry.kind != "said":
        return described
    return described._replace(may_repeat=_likely_repeat(view, entry))


def take(view: View, entries: list[Entry], *, automatic: bool = False) -> Batch:
    """Claim the best of these entries. An automatic batch counts against the limits in the settings."""
    memory = view.memory
    with memory.cache_lock():
        journal.refresh(memory)
        if automatic and not schedule.may_take_batch(view):
            return Batch([], refusal="Background learning is off, or has used its batches for this session or today.")
        open_entries = queue.unclaimed(view, queue.worth_judging(view, entries))
        items = []
        room = BATCH_CHARS - _FRAME_CHARS
        for entry in open_entries:
            item = describe(view, entry)
            room -= item.size
            if room < 0:
                break
            items.append(item)
        queue.claim(view, [item.entry for item in items])
        if automatic and items:
            journal.record(memory, "batch taken", [view.session])
    return Batch(items, len(open_entries) - len(items))
