"""The sentence in which some words were typed."""

import re

from memkit.text import parts, words

_LIST_MARK = r"[ \t]*(?:[-*•]|\d+[.)])\s"
# A single line break does not end a sentence unless a capital follows, because people wrap their lines.
_END = rf"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)\s+|(?<=[。！？])|\n\s*\n|\n(?={_LIST_MARK}|[A-Z])"


def _with_lead_in(sentences: list[str], first: int, last: int) -> str:
    """An item of a list goes with the line that opens the list, such as `Never:`."""
    chosen = sentences[first : last + 1]
    if re.match(_LIST_MARK, chosen[0]):
        before = [sentence for sentence in sentences[:first] if not re.match(_LIST_MARK, sentence)]
        if before and before[-1].rstrip().endswith(":"):
            chosen.insert(0, before[-1])
    return " ".join(" ".join(chosen).split())


def _in_passage(passage: str, wanted: str) -> str:
    sentences = [sentence for sentence in re.split(_END, passage) if words.normal(sentence)]
    normal = [words.normal(sentence) for sentence in sentences]
    start = f" {' '.join(normal)} ".find(f" {wanted} ")
    if start < 0:
        return ""
    touched = []
    position = 0
    for number, sentence in enumerate(normal):
        if position < start + len(wanted) and start < position + len(sentence):
            touched.append(number)
        position += len(sentence) + 1
    return _with_lead_in(sentences, touched[0], touched[-1])


def around(message: str, quote: str) -> str:
    """The whole sentences that a quote is taken from, on one line. Empty if it is not among the typed words."""
    wanted = words.normal(quote)
    found = (_in_passage(passage, wanted) for passage in parts.typed(message))
    return next(filter(None, found), "")
