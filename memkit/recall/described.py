"""An entry of the queue as the agent is shown it: cut to size, and with the context that it needs."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import signals, surroundings
from memkit.capture.queue import Entry
from memkit.capture.signals import Signals
from memkit.recall import lead_in, repeat_hint
from memkit.text import markdown, parts
from memkit.text.clip import GAP, clip, line
from memkit.transcripts import plans
from memkit.transcripts.items import NO_DETAILS, Details, Item

ITEM_CHARS = 1200
_EXCERPT_CHARS = 800
_SENTENCE_CHARS = 300
_MOST_SENTENCES = 200
_ATTACHED_CHARS = 160
_PURPOSE_CHARS = 220


class Described(NamedTuple):
    entry: Entry
    via: str = ""
    after: str = ""
    context: str = ""
    attached: str = ""  # what came with the message, and is not its sender's words
    hint: repeat_hint.Hint | None = None
    asides: Sequence[str] = ()  # short messages that followed it, which may take it back
    earlier: Sequence[Item] = ()
    later: Sequence[Item] = ()

    def to_json(self) -> dict[str, object]:
        entry = self.entry
        always = ("ref", "kind", "session", "project", "time", "score", "sessions", "text")
        keys = {name: getattr(entry, name) for name in always}
        optional = {
            "via": self.via,
            "after": self.after,
            "context": self.context,
            "also": entry.other_wordings,
            "attached": self.attached,
            "then": self.asides,
            "earlier": [{"kind": item.kind, "text": item.text} for item in self.earlier],
            "later": [{"kind": item.kind, "text": item.text} for item in self.later],
        }
        keys.update({name: value for name, value in optional.items() if value})
        if self.hint and not self.hint.quotes_it:
            keys["note"] = {"id": self.hint.note.id, "title": self.hint.note.title}
        return keys

    @property
    def size(self) -> int:
        """Its length in JSON, which is longer than its plain text."""
        return len(json.dumps(self.to_json(), ensure_ascii=False)) + len(", ")


def _excerpt(message: str, rules: Signals) -> str:
    """Of a long message, its first and last sentences and those that sound most like a rule, wherever they stand."""
    sentences = [clip(sentence.strip(), _SENTENCE_CHARS) for sentence in signals.sentences(signals.prose(message))]
    if len(message) <= ITEM_CHARS or not 0 < len(sentences) <= _MOST_SENTENCES:
        return clip(message, ITEM_CHARS)
    by_promise = sorted(range(len(sentences)), key=lambda at: -signals.score(sentences[at], "", "", rules))
    chosen = {0, len(sentences) - 1}
    for at in by_promise:
        size_with_it = sum(len(sentences[one]) for one in {*chosen, at})
        if size_with_it <= _EXCERPT_CHARS:
            chosen.add(at)
    excerpt = sentences[0]
    for previous, at in pairwise(sorted(chosen)):
        excerpt += "\n" if at == previous + 1 else GAP
        excerpt += sentences[at]
    return excerpt


def _plan_choices(plan: str, details: Details) -> str:
    lines = [markdown.first_heading(plan)]
    if purpose := markdown.sections(plan).get("context"):
        lines.append(f"Context: {line(purpose)[:_PURPOSE_CHARS]}{GAP.rstrip()}")
    lines.append(details.context or plans.choices(plan))
    return "\n".join(filter(None, lines))


def _details(view: View, entry: Entry) -> Details:
    if entry.item is None:
        return NO_DETAILS
    return view.sessions.item(entry.item).details


def whole(view: View, entry: Entry) -> Described:
    details = _details(view, entry)
    if entry.kind != "said":
        return Described(entry, context=line(details.context))
    text, attached = parts.seen_and_attached(entry.text)
    context = line(lead_in.whole(view, entry, details))
    repeated = repeat_hint.likely_repeat(view, entry)
    return Described(entry._replace(text=text), details.via, details.after, context, attached, repeated)


def with_surroundings(view: View, entry: Entry) -> Described:
    earlier, later = surroundings.around(view, entry.session, entry.ref)
    context = line(_details(view, entry).context)  # anything else that came before is among the earlier items
    return whole(view, entry)._replace(context=context, earlier=earlier, later=later)


def shortened(view: View, entry: Entry) -> Described:
    details = _details(view, entry)
    entry = entry._replace(other_wordings=())
    if entry.kind == "plan":
        return Described(entry._replace(text=_plan_choices(entry.text, details)))
    if entry.kind != "said":
        return Described(entry._replace(text=clip(entry.text, ITEM_CHARS)), context=line(details.context))
    text, attached = parts.seen_and_attached(entry.text)
    return Described(
        entry._replace(text=_excerpt(text, signals.load(view.memory))),
        details.via,
        details.after,
        lead_in.shortened(view, entry, details),
        line(attached, _ATTACHED_CHARS),
        repeat_hint.likely_repeat(view, entry),
    )
