"""What a plan decides. Its steps end up in the repository; its reasons and the options that it passed over do not."""

import re

from memkit.text.clip import clip, line

CHOICES_CHARS = 900

_FENCED = r"(?ms)^\s*```.*?(?:^\s*```|\Z)"
_HEADING = r"(?m)^(?:#{1,6} +(.+)|\*\*([^*\n]+)\*\*:? *)$"
_CHOICE_HEADING = (
    r"(?i)\b(decisions?|chosen|alternatives|options? (considered|[a-d1-4]\b)|trade-?offs?|rationale|why not|rejected"
    r"|non-goals?|out of scope|not in scope|not doing)\b"
)
_CHOICE_WORDS = ("rejected", "ruled out", "decided", "chose", "trade-off", "tradeoff", "out of scope", "we considered")
_SECTION_CHARS = 450
_SENTENCE_CHARS = 240


def _sections(plan: str) -> list[tuple[str, str]]:
    """Each heading with the text under it, less its code."""
    opening, *rest = re.split(_HEADING, re.sub(_FENCED, "", plan))
    headings = [hashed or bold for hashed, bold in zip(rest[0::3], rest[1::3], strict=True)]
    return [("", opening), *zip(headings, rest[2::3], strict=True)]


def _sentences_that_choose(text: str) -> list[str]:
    sentences = re.split(r"(?<=[.!?])\s+|\n\s*(?:[-*]|\d+\.)\s|\n\n", text)
    return [sentence for sentence in sentences if any(word in sentence.lower() for word in _CHOICE_WORDS)]


def choices(plan: str) -> str:
    """A line for each passage that weighs or rules out something. Empty for a plan that is only steps."""
    found = []
    for heading, text in _sections(plan):
        if re.search(_CHOICE_HEADING, heading):
            found.append(f"{line(heading)}: {line(text, _SECTION_CHARS)}".strip())
        else:
            found += [line(sentence, _SENTENCE_CHARS) for sentence in _sentences_that_choose(text)]
    return clip("\n".join(found), CHOICES_CHARS)
