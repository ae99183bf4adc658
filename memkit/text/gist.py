"""The point of a long body, for a reminder."""

import re

from memkit.text import markdown

POINT_CHARS = 400
_SECTIONS_WITH_THE_POINT = ("decision", "decision outcome", "instead", "conclusion", "summary")
_END_OF_SENTENCE = r"[.!?](?= )|[。！？]"


def _first_paragraph(text: str) -> str:
    """The first that is prose, and no heading, table, code or `Status:` line. One that ends in a colon runs on."""
    without_code = re.sub(r"(?ms)^```.*?(?:^```|\Z)", "", text)
    prose = re.sub(r"(?im)^(?:#|\||[-* ]*\**(?:status|date|deciders)\**:).*$", "", without_code)
    paragraphs = [" ".join(paragraph.split()) for paragraph in prose.split("\n\n") if paragraph.strip()]
    if paragraphs and paragraphs[0].endswith(":"):
        return " ".join(paragraphs[:2])
    return paragraphs[0] if paragraphs else ""


def point(body: str) -> str:
    """What was decided or is to be done, or else how the body opens, in whole sentences where it can be."""
    sections = markdown.sections(body)
    named = next((sections[name] for name in _SECTIONS_WITH_THE_POINT if sections.get(name)), body)
    text = _first_paragraph(named)
    if len(text) <= POINT_CHARS:
        return text
    ends = [match.end() for match in re.finditer(_END_OF_SENTENCE, text[: POINT_CHARS + 1])]
    return text[: ends[-1]] if ends else text[:POINT_CHARS] + "…"
