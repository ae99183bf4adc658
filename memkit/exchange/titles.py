"""Titles for imported notes. An agent often sees only the title, so it has to say something."""

import re
from collections.abc import Sequence

from memkit.exchange import adr_words, outline
from memkit.text import words

USUAL_CHARS = 200
_LONGEST_SUBJECT_WORDS = 6
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)\s+(?=[^a-z])|(?<=[。！？])")
_NESTED_CODE = re.compile(r"(?ms)^[ \t]*(```|~~~).*?^[ \t]*\1")
_ORDERS = frozenset(
    """add adopt allow always ask avoid build call check choose commit create defer define deploy disable do document
    don drop enable enforce ensure follow format give handle implement include install introduce keep let log make
    migrate move name never no only pin place prefer put read record remove rename replace reply require respond return
    run separate set split stop store support switch take treat update use using validate wrap write""".split()
)
_VERBS = frozenset("is are be will must should uses use has have not over instead".split())


def gives_an_order(text: str) -> bool:
    """Whether it opens as an English imperative does."""
    opening = re.match(r"[a-z]+(?=[ '’,])", text.lower())
    return bool(opening and opening[0] in _ORDERS)


def says_nothing(heading: str) -> bool:
    """Whether it could stand over any text, as "References" could."""
    return not re.search(r"[^\W\d_]", heading) or adr_words.part_named(heading) is not None


def only_names_a_subject(title: str) -> bool:
    said = title.lower().split()
    if title.endswith("?"):
        return True
    if words.unspaced(title[-1]):  # its words cannot be counted
        return False
    return len(said) <= _LONGEST_SUBJECT_WORDS and not gives_an_order(title) and _VERBS.isdisjoint(said)


def adds_to(title: str, statement: str) -> bool:
    return not set(words.terms(statement)) <= set(words.terms(title))


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(outline.plain(text))[0].rstrip(".。")


def _of_row(row: dict[str, str]) -> str:
    """A cell means little without its column, which may be "Don't"."""
    return ", ".join(f"{column}: {outline.plain(cell)}".removeprefix(": ") for column, cell in row.items() if cell)


def of_block(block: outline.Block) -> str:
    """What a block says, on one line. Of code, that is its commands."""
    lines = block.text.strip().split("\n")
    if block.kind == "code":
        commands = [line.strip() for line in lines if not line.strip().startswith(("```", "~~~", "#"))]
        return ", ".join(f"`{command}`" for command in commands if command)
    if block.kind == "table":
        return "; ".join(_of_row(row) for table in outline.tables(block.text) for row in table)
    if block.kind == "rule":
        return ""
    text = " ".join(outline.plain(line) for line in _NESTED_CODE.sub("", block.text).split("\n"))
    text = outline.plain(text).rstrip(".。")
    for code in _NESTED_CODE.finditer(block.text):
        text = f"{text.rstrip(':')}: {of_block(outline.Block('code', code[0]))}"
    return text


def of_section(heading: str, blocks: Sequence[outline.Block]) -> str:
    """The heading, then as many of the section's statements as fit. Empty if it makes none."""
    statements = list(filter(None, map(of_block, blocks)))
    if not statements:
        return ""
    title = statements[0]
    if len(title) > USUAL_CHARS:
        title = first_sentence(title)
    for statement in statements[1:]:
        if title.endswith(":"):
            title += f" {statement}"
        elif len(title + statement) <= USUAL_CHARS:
            title += f"; {statement}"
        else:
            break
    if says_nothing(heading):
        return title
    return f"{heading.rstrip(':')}: {title}"
