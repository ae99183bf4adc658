"""The little of Markdown that memkit reads: headings, and the text under them."""

import re

HEADING = re.compile(r"^#{1,6}[ \t]+(.+)$|^(\S.*)\n=+[ \t]*$", re.MULTILINE)


def without_code(text: str) -> str:
    """The text without its fenced blocks. A fence that is never closed runs to the end."""
    return re.sub(r"(?ms)^```.*?(?:^```|\Z)", "", text)


def first_heading(body: str) -> str:
    match = HEADING.search(without_code(body))
    if not match:
        return ""
    return (match[1] or match[2]).strip()


def sections(body: str) -> dict[str, str]:
    """The text under each `##` heading, by the heading in lower case."""
    _, *parts = re.split(r"(?m)^## +(.+)$", body)
    headings, texts = parts[::2], parts[1::2]
    return {heading.strip().lower(): text.strip() for heading, text in zip(headings, texts, strict=True)}
