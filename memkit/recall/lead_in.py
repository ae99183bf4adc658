"""The little of what came before a message that a reader needs in order to understand it."""

import re

from memkit.access.view import View
from memkit.capture import signals, surroundings
from memkit.capture.queue import Entry
from memkit.text import parts, words
from memkit.text.clip import GAP, line
from memkit.transcripts.items import Details, Item, ItemKind

_SPEAKERS: dict[ItemKind, str] = {"reply": "agent", "said": "the user, earlier", "refused": "refused command"}
_WHOLE_CHARS = 1200
_USUAL_CHARS = 180
_QUESTION_CHARS = 400
_OPTION_CHARS = 420
_SHORT_WORDS = 20  # a message of fewer words rarely stands alone
_OPENING_WORDS = 5
_POINTERS = frozenset("yes yeah yep no nope this that it these those them both either neither agree again".split())
_NAMED_OPTION = re.compile(
    r"(?i:\b(?:option|approach|alternative|variant|choice) #?([a-f1-9])\b)"
    r"|(?i:^|\b(?:with|prefer|like|do|pick|take|choose) )#?([A-F1-9])(?=$|[.,)]| (?:for|and|but|is|please|sounds)\b)"
)
_DECORATION = re.compile(r"\*\*|`{3}\w*|`?─+`?|-{3,}")
_OPTION_OPENING = r"(?im)^[\s#*>|-]*(?:(?:option|approach|alternative|variant) {0}\b|\(?{0}[.):])"


def _named_options(text: str) -> list[str]:
    return list(dict.fromkeys(match[1] or match[2] for match in _NAMED_OPTION.finditer(text)))


def _option_in(reply: str, name: str) -> str:
    """From the last line that opens this option up to the one that opens another."""
    openings = list(re.finditer(_OPTION_OPENING.format(name), reply))
    if not openings:
        return ""
    chosen = openings[-1]
    any_name = "[1-9]" if name.isdigit() else "[a-f]"
    description = re.split(_OPTION_OPENING.format(any_name), reply[chosen.end() :])[0]
    return chosen[0] + description


def _chosen_options(view: View, entry: Entry, reply: Item) -> str:
    names = _named_options(entry.text)
    if not names:
        return ""
    text = reply.text
    if GAP in text:
        text = surroundings.whole_replies(view, entry.session).get(reply.ref, text)
    options = [option for name in names if (option := _option_in(text, name))]
    return " ".join(line(option, _OPTION_CHARS // len(options)) for option in options)


def _refers_back(text: str, details: Details) -> bool:
    spoken = words.words(parts.all_typed(text))
    opens_with_pointer = not _POINTERS.isdisjoint(spoken[:_OPENING_WORDS])
    return bool(details.after) or len(spoken) < _SHORT_WORDS or opens_with_pointer


def _nearest_passage(reply: str, message: str) -> str:
    """The reply from the sentence that shares most with the message, or else its end, where it asks its question."""
    sentences = signals.sentences(_DECORATION.sub("", reply))
    wanted = set(words.terms(message))
    shared = [len(wanted.intersection(words.terms(sentence))) for sentence in sentences]
    if max(shared, default=0) > 1:
        nearest = shared.index(max(shared))
        passage = line(" ".join(sentences[nearest:]))
        if len(passage) > _USUAL_CHARS:
            return passage[:_USUAL_CHARS].rstrip() + GAP.rstrip()
    whole = line(" ".join(sentences))
    if len(whole) > _USUAL_CHARS:
        return GAP.lstrip() + whole[-_USUAL_CHARS:].partition(" ")[2]
    return whole


def whole(view: View, entry: Entry, details: Details) -> str:
    """Whatever came just before the message, as the summary has it."""
    if details.context or entry.item is None:
        return details.context
    before = view.sessions.item_before(entry.item, list(_SPEAKERS))
    if not before:
        return ""
    text = before.text
    if before.kind == "said":
        text = parts.all_typed(text)
    return f"{_SPEAKERS[before.kind]}: {line(text, _WHOLE_CHARS)}"


def shortened(view: View, entry: Entry, details: Details) -> str:
    """The part of that which the message refers to. Empty if it stands alone or follows another message."""
    if details.context or entry.item is None:
        return line(details.context, _QUESTION_CHARS)
    before = view.sessions.item_before(entry.item, list(_SPEAKERS))
    if not before or before.kind == "said":
        return ""
    if before.kind == "refused":
        return f"refused command: {before.text}"
    if options := _chosen_options(view, entry, before):
        return f"agent: {options}"
    if not _refers_back(entry.text, details):
        return ""
    return f"agent: {_nearest_passage(before.text, entry.text)}"
