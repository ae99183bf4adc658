"""The point of a long body, for a reminder."""

import re

from memkit.text import markdown

_POINT_CHARS = 400
_SECTIONS_WITH_THE_POINT = ("decision", "decision outcome", "instead", "conclusion", "summary")
_END_OF_SENTENCE = r"[.!?](?= )|[。！？]"
_LINE_THAT_IS_NOT_PROSE = r"(?im)^(?:#|\||[-* ]*\**(?:status|date|deciders)\**:).*$"


def _first_paragraph(text: str) -> str:
    """Headings, tables, code and `Status:` lines are skipped. A paragraph that ends in a colon takes the next too."""
    prose = re.sub(_LINE_THAT_IS_NOT_PROSE, "", markdown.without_code(text))
    paragraphs = [" ".join(paragraph.split()) for paragraph in prose.split("\n\n") if paragraph.strip()]
    if not paragraphs:
        return ""
    if paragraphs[0].endswith(":"):
        return " ".join(paragraphs[:2])
    return paragraphs[0]


def point(body: str) -> str:
    """What was decided or is to be done, or else how the body opens, in whole sentences where it can be."""
    sections = markdown.sections(body)
    named = next((sections[name] for name in _SECTIONS_WITH_THE_POINT if sections.get(name)), body)
    text = _first_paragraph(named)
    if len(text) <= _POINT_CHARS:
        return text
    ends = [match.end() for match in re.finditer(_END_OF_SENTENCE, text[: _POINT_CHARS + 1])]
    if ends:
        return text[: ends[-1]]
    return text[:_POINT_CHARS] + "…"
