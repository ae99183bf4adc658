"""Reading a file that holds many decisions: as sections, as the rows of a table, or as a list."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memkit.exchange import adr, adr_fields, adr_status, adr_words, foreign, outline, titles
from memkit.exchange.foreign import Document, Found
from memkit.exchange.outline import Section

_LOG_NAME = re.compile(r"(?i)(?<![a-z])(?:decisions|adrs|(?:decision|adr)[-_ ]?(?:log|records))(?![a-z])|^adr\.\w+$")
_RECORD_NUMBER = re.compile(r"^\W*(?:[A-Z]+-)?(?i:ADR|DEC|DR|AD|D|Decision)[-_ #]{0,2}(\d+)")
_NUMBER = re.compile(r"^\D{0,10}?(\d+)(?![\d-])")
_TEMPLATE = re.compile(
    r"(?i)^(?:\S+ ){0,2}\W*template\W*$|^template|\b(?:NNN+|XXX+|(?<!\w )YYYY)\b"
    r"|^(?:entry )?format$|^how to|^[{<\[].*[}>\]]$"
)
_LINK_TO_RECORD = re.compile(r"\]\([^)]*\.(?:md|adoc|rst)\)")
_NUMBERED_FILE = re.compile(r"(?i)(?:adr[-_ ]?)?\d+[-_ ](?!(?:\w+[-_ ])?decisions\.|decision[-_ ]log\.)")
_ONLY_DECISIONS = re.compile(r"(?i)(?:\w+[-_ ])?(?:decisions|decision[-_ ]?log)\.\w+")
_ABOUT_THE_LOG = re.compile(r"(?i)(?:purpose|about|usage|legend|todo|open questions|rules|what belongs here)\W*$")
_PART_LEVEL = 2
_LEADING_DATE = re.compile(r"^\W*\d{4}-\d\d-\d\d")


class Log(NamedTuple):
    found: list[Found]
    left_out: list[str]  # the headings, rows and items that are no decisions


def _read_entry(log: Document, heading: str, text: str, groups: Sequence[str]) -> Found:
    """`groups` are the headings above it, which may give a date, or a status such as "Rejected"."""
    keys = {}
    for group in groups:
        if opening := adr_words.opening_status(adr_words.folded(group).lstrip("✅❌🚧 ")):
            status, _ = opening
            if status != "active" and "status" not in _parts_in(text):
                keys["status"] = status
    found = adr.read(Document(log.path, keys, f"# {heading}\n\n{text}"))
    number = _RECORD_NUMBER.match(heading) or _NUMBER.match(heading)
    created = found.created or foreign.first_date(*groups)
    return found._replace(part=f"{heading} {found.title}", names=_names(number), created=created)


def _names(number: re.Match[str] | None) -> list[str]:
    if number:
        return [number[1]]
    return []


def _parts_in(text: str) -> set[adr_words.Part]:
    return set(adr_fields.of(Document("", {}, text))) & {"status", "decision", "context"}


def _is_about_the_log(heading: str) -> bool:
    return bool(_ABOUT_THE_LOG.match(heading) or _TEMPLATE.search(heading) or _TEMPLATE.search(adr.bare_title(heading)))


def _may_be_a_title(heading: str) -> bool:
    """Whether the heading may name one decision, rather than a part, a group or the whole log."""
    title = adr.bare_title(heading)
    names_the_log = _LOG_NAME.search(title) and not titles.gives_an_order(title) and title == heading
    is_a_status = len(title.split()) == 1 and adr_status.of_banner(title)
    return not (names_the_log or is_a_status or titles.says_nothing(title) or _is_about_the_log(heading))


def _numbered_level(sections: list[Section], *, is_named_a_log: bool) -> int | None:
    numbered = Counter(section.level for section in sections if _RECORD_NUMBER.match(section.heading))
    for level in sorted(numbered):
        if numbered[level] > 1 or (is_named_a_log and level > 1):
            return level
    return None


def _level_with_parts(sections: list[Section]) -> int | None:
    """A heading that groups decisions holds their parts too, so the level with the most wins, and then the deepest."""
    entries: Counter[int] = Counter()
    for position, section in enumerate(sections):
        if _may_be_a_title(section.heading):
            is_dated = foreign.ISO_DATE.search(section.heading)
            if is_dated or _parts_in(outline.with_subsections(sections, position)):
                entries[section.level] += 1
    return max(entries, key=lambda level: (entries[level], level), default=None)


def _groups_above(sections: list[Section], position: int) -> list[str]:
    groups = []
    level = sections[position].level
    for section in reversed(sections[:position]):
        if _PART_LEVEL <= section.level < level:
            groups.append(section.heading)
            level = section.level
    return groups


def _from_headings(log: Document, sections: list[Section], level: int) -> Log:
    """Each heading of this level opens a decision."""
    result = Log([], [])
    for position, section in enumerate(sections):
        if section.level == level:
            text = outline.with_subsections(sections, position)
            is_numbered = adr.bare_title(section.heading) != section.heading and not _is_about_the_log(section.heading)
            if is_numbered or (_may_be_a_title(section.heading) and _parts_in(text)):
                result.found.append(_read_entry(log, section.heading, text, _groups_above(sections, position)))
            else:
                result.left_out.append(section.heading)
        elif _PART_LEVEL <= section.level < level and section.text.strip():
            result.left_out.append(section.heading)
    return result


def _from_row(log: Document, row: dict[str, str], groups: Sequence[str]) -> Found | None:
    by_part = {adr_words.part_named(name): cell for name, cell in row.items()}
    title = outline.plain(by_part.get("title") or by_part.get("decision") or "")
    first_cells = list(row.values())[:2]
    if not title or _TEMPLATE.search(title) or any(map(_LINK_TO_RECORD.search, first_cells)):
        return None  # a row that links to a record is a line of an index
    lines = [f"- {name}: {cell}" for name, cell in row.items() if cell or adr_words.part_named(name) == "status"]
    found = _read_entry(log, title, "\n".join(lines), groups)
    return found._replace(names=_names(_NUMBER.match(first_cells[0])))


def _from_rows(log: Document, section: Section, groups: list[str]) -> Log:
    result = Log([], [])
    for table in outline.tables(section.text):
        for row in table:
            if found := _from_row(log, row, groups):
                result.found.append(found)
            else:
                result.left_out.append(outline.plain(" | ".join(row.values())))
    return result


def _from_items(log: Document, items: list[str], groups: list[str], *, holds_only_decisions: bool) -> Log:
    result = Log([], [])
    for item in items:
        text = outline.plain(item)
        is_entry = holds_only_decisions or _LEADING_DATE.match(text) or _RECORD_NUMBER.match(text)
        if is_entry and not _LINK_TO_RECORD.search(item):
            result.found.append(_read_entry(log, titles.first_sentence(item.partition("\n")[0]), item, groups))
        else:
            result.left_out.append(text)
    return result


def _from_section(log: Document, section: Section, groups: list[str], *, holds_only_decisions: bool) -> Log:
    """The rows of its tables, else the section itself if it is one decision, else its items."""
    groups = [section.heading, *groups]
    items = [block.text for block in section.blocks if block.kind == "item"]
    rows = _from_rows(log, section, groups)
    if rows.found:
        return Log(rows.found, [*rows.left_out, *map(outline.plain, items)])
    opens_with_prose = section.blocks[0].kind == "text" and section.level > 1
    if holds_only_decisions and _may_be_a_title(section.heading) and opens_with_prose:
        return Log([_read_entry(log, section.heading, section.text, groups[1:])], [])
    has_only_links = all(map(_LINK_TO_RECORD.search, items))
    if _LEADING_DATE.match(section.heading) and (has_only_links or "decision" in _parts_in(section.text)):
        return Log([_read_entry(log, section.heading, section.text, groups[1:])], [])
    listed = _from_items(log, items, groups, holds_only_decisions=holds_only_decisions)
    return Log(listed.found, [*rows.left_out, *listed.left_out])


def _from_rows_and_items(log: Document, sections: list[Section]) -> Log:
    result = Log([], [])
    holds_only_decisions = bool(_ONLY_DECISIONS.fullmatch(os.path.basename(log.path)))
    for position, section in enumerate(sections):
        within = Log([], [])
        if section.blocks and not _is_about_the_log(section.heading) and not adr_words.part_named(section.heading):
            groups = _groups_above(sections, position)
            within = _from_section(log, section, groups, holds_only_decisions=holds_only_decisions)
        result.found.extend(within.found)
        if section.blocks and not within.found and section.level >= _PART_LEVEL:
            result.left_out.append(section.heading)
        else:
            result.left_out.extend(within.left_out)
    return result


def read(document: Document) -> Log | None:
    """None for a file that is no log."""
    sections = outline.sections(outline.without_comments(document.body))
    name = os.path.basename(document.path)
    own_parts = [adr_words.part_named(section.heading) for section in sections if section.level <= _PART_LEVEL]
    if _NUMBERED_FILE.match(name) or own_parts.count("context") == own_parts.count("decision") == 1:
        return None  # one record, which may number the points of its decision
    first_heading = next((section.heading for section in sections[1:]), "")
    is_named_a_log = bool(_LOG_NAME.search(name) or _LOG_NAME.search(first_heading))
    logs = []
    if level := _numbered_level(sections, is_named_a_log=is_named_a_log):
        logs.append(_from_headings(document, sections, level))
    elif is_named_a_log:
        if level := _level_with_parts(sections):
            logs.append(_from_headings(document, sections, level))
        if not logs or len(logs[0].found) <= 1:
            logs.append(_from_rows_and_items(document, sections))
    return max((log for log in logs if log.found), key=lambda log: len(log.found), default=None)
