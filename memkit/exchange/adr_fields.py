"""Finding a decision record's status, date and decision, wherever its layout puts them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from memkit.exchange import adr_words, outline
from memkit.exchange.adr_words import Part
from memkit.exchange.foreign import Document

Fields = dict[Part, str]

_LABELLED = re.compile(r"[\W_]*([^\W\d_][\w ]{0,30}?)[*_`]*\s*[:：](?:[*_]+(?=\s|$)|\*\*)?\s*(.*)")
_BOLD_LABEL = re.compile(r"[-*> ]{0,8}(?:\*\*|__)([\w ]{1,30})(?:\*\*|__)[\s–—-]*(.*)")
_DASHED_LABEL = re.compile(r"[-*> ]{0,8}(Status|Date) [–—=-] (.*)")
_HTML_ROW = re.compile(r"<t[dh]>([^<]*)</t[dh]>\s*<td>([^<]*)</td>")
_BADGE = re.compile(r"/badge/([^-/\s]+)-((?:[^-\s]|--)+)-")
_BETWEEN_FIELDS = re.compile(r"\s[|·•]\s+(?=\W*[\w ]{1,30}\W*:)|<br ?/?>")
_OPENS_SOMETHING_ELSE = re.compile(r"\s*(?:[#|]|[-*+] |---|$)")
_OPTIONS = re.compile(r"(?i)\b(?:options?|alternatives?)\b")
_MAX_VALUE_LINES = 12


def _label_and_value(line: str) -> tuple[str, str] | None:
    if match := _LABELLED.fullmatch(line) or _BOLD_LABEL.fullmatch(line) or _DASHED_LABEL.fullmatch(line):
        return match[1], match[2]
    return None


def _continued(value: str, following: list[str]) -> str:
    """A value goes on to the end of its paragraph. After a bare label, it is the next paragraph or list."""
    for line in following:
        if _label_and_value(line) and (value or adr_words.part_named(line.partition(":")[0])):
            break
        if line.startswith("#") or (value and _OPENS_SOMETHING_ELSE.match(line)):
            break
        value = f"{value}\n{line}".strip()
    return value


def badges(text: str) -> Iterator[tuple[str, str]]:
    for label, value in _BADGE.findall(text):
        yield unquote(label), unquote(value).replace("--", "-").replace("_", " ")


def labelled(text: str) -> Iterator[tuple[str, str]]:
    """Each label with its value: from `Label: value`, a table of either direction, or a badge."""
    for table in outline.tables(text):
        if len(table) == 1 and sum(bool(adr_words.part_named(name)) for name in table[0]) > 1:
            yield from table[0].items()
    yield from _HTML_ROW.findall(text)
    yield from badges(text)
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("|"):
            label, *values = outline.cells(line)
            if values and not adr_words.part_named(values[0]):
                yield label, values[0]
            continue
        for field in _BETWEEN_FIELDS.split(line):
            if found := _label_and_value(field.strip()):
                yield found[0], _continued(found[1], lines[number : number + _MAX_VALUE_LINES])


def _in_frontmatter(document: Document) -> Iterator[tuple[str, str]]:
    for key, value in document.keys.items():
        if isinstance(value, list):
            value = "\n".join(f"- {item}" for item in value)
        if value is None:
            value = ""
        yield key, str(value)


def _without_options(sections: list[outline.Section]) -> list[outline.Section]:
    """An option that was weighed may have a status of its own. The record's title may speak of options too."""
    kept = sections[:2]
    options_level = None
    for section in sections[2:]:
        if options_level and section.level > options_level:
            continue
        options_level = None
        if _OPTIONS.search(section.heading):
            options_level = section.level
        else:
            kept.append(section)
    return kept


def _candidates(document: Document) -> Iterator[tuple[str, str]]:
    """Every label with its value, from the most reliable place first."""
    sections = _without_options(outline.sections(outline.prose(document.body)))
    yield from _in_frontmatter(document)
    yield from labelled(head(document))
    for position, section in enumerate(sections):
        if adr_words.part_named(section.heading):
            yield from badges(section.text)
            yield section.heading, section.text.strip() or outline.with_subsections(sections, position).strip()
        elif found := _label_and_value(section.heading):
            yield found
    for section in sections:
        yield from labelled(section.text)


def head(document: Document) -> str:
    """The text around the title, before the first section."""
    before, *headed = outline.sections(outline.prose(document.body))
    if headed and not adr_words.part_named(headed[0].heading):
        return before.text + headed[0].text
    return before.text


def of(document: Document) -> Fields:
    """A part that is named but left blank is there, with an empty text."""
    fields: Fields = {}
    for label, value in _candidates(document):
        part = adr_words.part_named(label)
        if part and not fields.get(part):
            fields[part] = value
    return fields
