"""The sections, blocks and tables of somebody's Markdown. A `#` inside a code fence is no heading."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_KINDS = {
    "heading_open": "heading",
    "list_item_open": "item",
    "fence": "code",
    "code_block": "code",
    "table_open": "table",
    "hr": "rule",
}
_LISTS = ("bullet_list_open", "ordered_list_open")
_COMMENT = re.compile(r"(?ms)^[ \t]*<!--(?:(?!<!--).)*?-->[ \t]*$")
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)")
_EMPHASIS = re.compile(r"(?<![\w/*])(\*\*|__|\*|_)(?=[^\s*/.])([^\n*]{1,300}?)(?<=[^\s/])\1(?![\w*])")
_LIST_MARK = re.compile(r"^(?:\s*>)*\s*(?:(?:[-*+]|\d+[.)])\s+)?")
_REMEMBERED_TEXTS = 8


class Block(NamedTuple):
    kind: str  # heading, item (of a list, with all that is nested in it), code, table, rule or text
    text: str  # as written, with the blank lines that follow it
    level: int = 0  # of a heading


class Section(NamedTuple):
    level: int  # 0 for what stands before the first heading
    heading: str
    opening: str  # the heading as written
    blocks: list[Block]  # up to the next heading of any level

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.blocks)


@lru_cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # of the commands in this group, only `import` needs it

    return MarkdownIt("commonmark").enable("table").disable(["inline", "html_block", "reference"])


@lru_cache(_REMEMBERED_TEXTS)
def _blocks(text: str) -> tuple[Block, ...]:
    lines = text.split("\n")
    starts = {}
    for token in _parser().parse(text):
        is_outermost = token.level == 0 and token.type not in _LISTS
        is_outermost_item = token.level == 1 and token.type == "list_item_open"
        if token.map and (is_outermost or is_outermost_item):
            starts[token.map[0]] = token
    found = []
    for start, end in pairwise([*starts, len(lines)]):
        token = starts[start]
        block = Block(_KINDS.get(token.type, "text"), "\n".join(lines[start:end]) + "\n")
        if block.kind == "heading":
            block = block._replace(level=int(token.tag.removeprefix("h")))
        found.append(block)
    return tuple(found)


def sections(text: str) -> list[Section]:
    """The first is what stands before any heading, and may be empty."""
    found = [Section(0, "", "", [])]
    for block in _blocks(text):
        if block.kind == "heading":
            heading = re.sub(r"^#+|\s#+$", "", block.text.partition("\n")[0].strip())
            found.append(Section(block.level, _without_markup(heading), block.text, []))
        else:
            found[-1].blocks.append(block)
    return found


def with_subsections(all_sections: list[Section], position: int) -> str:
    """The text under one heading, down to the next that is not beneath it."""
    section = all_sections[position]
    text = section.text
    for inner in all_sections[position + 1 :]:
        if inner.level <= section.level:
            break
        text += inner.opening + inner.text
    return text


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def prose(text: str) -> str:
    """The text without its code and comments, in which templates give their examples."""
    return "".join(block.text for block in _blocks(without_comments(text)) if block.kind != "code")


def _without_markup(text: str) -> str:
    parts = " ".join(_LINK.sub(r"\1", text).split()).split("`")
    parts[::2] = [_EMPHASIS.sub(r"\2", part) for part in parts[::2]]  # the others are code
    return "`".join(parts)


def plain(text: str) -> str:
    """On one line, without a list mark, emphasis or the addresses of links."""
    return _without_markup(_LIST_MARK.sub("", text.strip()).replace("\n>", "\n"))


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def tables(text: str) -> list[list[dict[str, str]]]:
    """The rows of each table, with their cells by the column's heading."""
    found = []
    for block in _blocks(text):
        if block.kind == "table":
            head, _, *rows = block.text.strip().split("\n")
            names = [plain(name) for name in cells(head)]
            found.append([dict(zip(names, cells(row), strict=False)) for row in rows])
    return found
