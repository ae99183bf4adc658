"""An instruction file that the person vouches for, as notes in its own words. No model rewrites them."""

import re

from memkit.exchange import outline, titles
from memkit.exchange.foreign import Found
from memkit.exchange.instructions import Instructions
from memkit.exchange.outline import Block, Section

_RULE_WORD = re.compile(
    r"(?i)\b(?:always|never|must|should|don['’]?t|do not|avoid|prefer|forbidden|siempre|nunca|sempre|toujours|jamais"
    r"|immer|niemals|nie|всегда|никогда)\b|必ず|禁止|しない|必须|不要|항상|금지"
)
_HEADING_OF_RULES = re.compile(r"(?i)rule|convention|style|guideline|preference|instruction|standard|regla|regel|règle")
_ONLY_NAMES_THE_FILE = re.compile(
    r"(?i)\W*(?:(?:my|our|global|general|project|repository|personal|important|coding|agent|copilot) )*"
    r"(?:rules|guidelines|instructions|preferences|conventions|[\w.-]+\.md)\W*"
)
_HEADING_OF_FACTS = re.compile(r"(?i)layout|structure|architecture|stack|overview|about|feature|commands|director")
_DESCRIBES = re.compile(r"`[^`]+`\s*[:–—-]")
_POINTS_AHEAD = re.compile(r"(?i)\b(?:these|following|below)\b")
_NOT_A_STATEMENT = re.compile(r"(?i)@\S+\s*$|this file provides guidance to")


def _leads_in(block: Block) -> bool:
    """Whether a paragraph belongs to the list below it, as "Things to avoid" does."""
    text = outline.plain(block.text)
    return not text.endswith((".", "!", "。")) or bool(_POINTS_AHEAD.search(text))


def _statements(blocks: list[Block]) -> list[list[Block]]:
    """Each paragraph or item with the code that follows it, and each item with the line that leads into its list."""
    found: list[list[Block]] = []
    lead_in: list[Block] = []
    for block in blocks:
        if block.kind == "rule" or _NOT_A_STATEMENT.match(block.text):
            lead_in = []
        elif block.kind == "code" and found:
            found[-1] = [*found[-1], block]
            lead_in = []
        elif block.kind in ("item", "table"):
            if found and found[-1] == lead_in:
                found.pop()
            found.append([*lead_in, block])
        else:
            found.append([block])
            lead_in = []
            if block.kind == "text" and _leads_in(block):
                lead_in = [block]
    return found


def _is_rule(subject: str, statement: list[Block]) -> bool:
    """In a file of instructions, an item of a list is a rule unless it looks like a description."""
    texts = [titles.of_block(block) for block in statement if block.kind != "code"]
    if _HEADING_OF_RULES.search(subject) or any(map(_RULE_WORD.search, [subject, *texts])):
        return True
    if any(map(titles.gives_an_order, texts)):
        return True
    is_item = any(block.kind == "item" for block in statement)
    return is_item and not _HEADING_OF_FACTS.search(subject) and not _DESCRIBES.match(texts[-1])


def _subject(trail: list[Section], *, has_sections: bool) -> str:
    """The headings above a rule, joined. They belong to it: under "Never", an item means its opposite."""
    kept = []
    for section in trail:
        is_files_title = section.level == 1 and has_sections and not _RULE_WORD.search(section.heading)
        says_nothing = titles.says_nothing(section.heading) or _ONLY_NAMES_THE_FILE.fullmatch(section.heading)
        if not is_files_title and not says_nothing:
            kept.append(section.heading.rstrip(":"))
    return ": ".join(kept)


def _note(type_name: str, subject: str, blocks: list[Block], globs: list[str]) -> Found:
    title = titles.of_section(subject, blocks)
    if type_name == "preference" and [block.kind for block in blocks[:2]] == ["text", "item"]:
        lead_in = titles.of_block(blocks[0])
        title = titles.of_section(": ".join(filter(None, [subject, lead_in])), blocks[1:])
    body = "".join(block.text for block in blocks).strip()
    return Found(type_name, title, body, "tentative", part=f"{title} {body} {globs}", paths=globs)


def read(instructions: Instructions) -> list[Found]:
    """A note for each rule, and one for whatever else a section says."""
    sections = outline.sections(outline.without_comments(instructions.body))
    has_one_title = [section.level for section in sections].count(1) == 1
    found = []
    trail: list[Section] = []
    for section in sections:
        trail = [*(above for above in trail if above.level < section.level), section]
        subject = _subject(trail, has_sections=has_one_title and section.level > 1)
        facts: list[Block] = []
        for statement in _statements(section.blocks):
            if _is_rule(f"{subject} {section.heading}", statement):
                found.append(_note("preference", subject, statement, instructions.globs))
            else:
                facts += [block for block in statement if block not in facts]
        found.append(_note("domain", subject, facts, instructions.globs))
    return [one for one in found if one.title]
