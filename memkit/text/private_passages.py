"""Finding private keys and <private> passages, and telling them from a mere mention of their opening."""

import re
from collections.abc import Iterator

from memkit.text.secret_patterns import Span

_KEY_HEADER = r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-{4,5}"
_KEY_FOOTER = r"-{4,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-{4,5}"
# A run of base64 that is too long for a word, or a line of nothing else. A key that is cut short ends in such a line.
_KEY_MATERIAL = r"(?m)(?=[A-Za-z+/]{0,60}\d)[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]{40,}|(?:^|\\n)[A-Za-z\d+/=]+$|MII\S*"
_KEY_REACH = 200  # from the header to the key, past lines such as `Proc-Type:`
_LONGEST_KEY = 8000
_KEY_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/=\r\n\\"
_SHORTEST_KEY_LINE = 16

_QUOTES = ("`", '"', "'")
_CONTEXT_CHARS = 20
# "the <private> tag" is a mention. So is "wrap it in <private> to hide it", by the words on both sides.
_NAMED = r"(?i) (?:tag|block|marker|element|section|passage|feature|syntax|wrapper|handling|span)s?\b"
_LEADS_A_MENTION = r"(?i)\b(?:in|inside|use|using|with|of|an?|the|about|does|supports?|unclosed|literal|type|write) $"
_FOLLOWS_A_MENTION = r"(?i)[.,?)](?:\s|$)| (?:to|and|or|is|in|for|when|if|so|around|works?|do|does|means?)\b"


def private_keys(text: str) -> Iterator[Span]:
    """Where the PEM private keys are, including one whose beginning or end was cut off."""
    headers = list(re.finditer(_KEY_HEADER, text))
    limits = [header.start() for header in headers] + [len(text)]
    for header, limit in zip(headers, limits[1:], strict=True):
        footer = re.compile(_KEY_FOOTER).search(text, header.end(), limit)
        if footer:
            limit = footer.start()
        material = list(re.compile(_KEY_MATERIAL).finditer(text, header.end(), limit))
        has_key = bool(material) and material[0].start() - header.end() < _KEY_REACH
        if footer and (material or text.startswith(("\n", "\r", "\\n"), header.end())):
            yield header.start(), footer.end()
        elif has_key:
            yield header.start(), material[-1].end()
    for footer in re.finditer(_KEY_FOOTER, text):
        before = text[max(footer.start() - _LONGEST_KEY, 0) : footer.start()]
        key_chars = len(before) - len(before.rstrip(_KEY_CHARACTERS))
        if key_chars > _SHORTEST_KEY_LINE:
            yield footer.start() - key_chars, footer.end()


def _is_quoted(tag: re.Match[str]) -> bool:
    before = tag.string[max(tag.start() - 1, 0) : tag.start()]
    return before in _QUOTES and tag.string.startswith(before, tag.end())


def _is_mention(tag: re.Match[str], next_tag: re.Match[str] | None) -> bool:
    """Whether an opening tag is only being talked about. In doubt it is not."""
    if next_tag and next_tag["slash"] and not _is_quoted(next_tag):
        return False
    before = tag.string[max(tag.start() - _CONTEXT_CHARS, 0) : tag.start()]
    after = tag.string[tag.end() : tag.end() + _CONTEXT_CHARS]
    if _is_quoted(tag) or re.match(_NAMED, after):
        return True
    return bool(re.search(_LEADS_A_MENTION, before) and re.match(_FOLLOWS_A_MENTION, after))


def passages(text: str) -> Iterator[Span]:
    """Where the <private> passages are. They may be nested, and one that is never closed runs to the end."""
    tags = list(re.finditer(r"(?i)<(?P<slash>/?)private>", text))
    depth = 0
    start = 0
    for tag, next_tag in zip(tags, [*tags[1:], None], strict=False):
        if tag["slash"]:
            if depth == 1:
                yield start, tag.end()
            depth = max(depth - 1, 0)
        elif depth > 0:
            depth += 1
        elif not _is_mention(tag, next_tag):
            start = tag.start()
            depth = 1
    if depth > 0:
        yield start, len(text)
