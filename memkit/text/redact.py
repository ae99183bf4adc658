"""Taking secrets and <private> passages out of text before it is stored.

All captured text passes through here, and little of it holds a secret. So a cheap check comes before each pattern,
and a finder is imported only when the text holds one of its hints.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from memkit.text import secret_patterns
from memkit.text.clip import GAP, TAIL_PERCENT, clip
from memkit.text.secret_patterns import NAME_CHARACTERS, Span

MARK = "[redacted]"

_MARGIN = 400  # redacted beyond what is kept, so that a secret is not clipped out of its own pattern
_MAX_PASSES = 5  # a mark shortens the text, which can bring another secret within reach of a label
_REMEMBERED_TEXTS = 256  # a session names the same paths and commands again and again

_TOKEN_CHARACTERS = NAME_CHARACTERS + ".+/="
_CONTROL_CHARACTERS = bytes(code for code in range(ord(" ")) if chr(code) not in "\t\n")
_TERMINAL_CODE = r"\x1b\[[0-9;?]*[A-Za-z]"

# With every character of a token turned into an x, one search tells whether a text has a run as long as a token.
_RUN_CHARACTERS = (NAME_CHARACTERS + ".").encode()
_RUNS_TO_X = bytes.maketrans(_RUN_CHARACTERS, b"x" * len(_RUN_CHARACTERS))
_SHORTEST_TOKEN = b"x" * 20

# Likewise for the digits of a card, an IBAN or a social security number, with their separators left out.
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_SHORTEST_NUMBER = b"0" * 9
_NUMBER_SEPARATORS = " -\xa0".encode()

_ASCII = bytes(range(128))
_HINTS = (*secret_patterns.LABEL_HINTS, *secret_patterns.PLACE_HINTS)
_FOREIGN_LETTERS = frozenset("".join(_HINTS)).difference(_ASCII.decode())


def _replace(text: str, spans: Iterable[Span], mark: str) -> str:
    """The text with a mark in place of each span. Spans that overlap share one."""
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], mark]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def without_private(text: str) -> str:
    """Drop private keys and <private> passages."""
    if "PRIVATE KEY" in text:
        from memkit.text.private_passages import private_keys

        text = _replace(text, private_keys(text), MARK)
    if "<" in text and "<private>" in text.lower():
        from memkit.text.private_passages import passages

        text = _replace(text, passages(text), "[private]")
    return text


def _tokens(text: str) -> Iterator[Span]:
    if _SHORTEST_TOKEN not in text.encode("utf-8", "replace").translate(_RUNS_TO_X):
        return
    long_words = " ".join([word for word in text.split() if len(word) >= len(_SHORTEST_TOKEN)])
    for hint, pattern in secret_patterns.TOKENS.items():
        if hint in long_words:
            for token in re.finditer(pattern, text):
                if "xxxxxxxx" not in token.group().lower():
                    yield token.span()


def _personal_numbers(text: str) -> Iterator[Span]:
    if _SHORTEST_NUMBER in text.encode("utf-8", "replace").translate(_DIGITS_TO_ZERO, _NUMBER_SEPARATORS):
        from memkit.text import personal_numbers

        yield from personal_numbers.find(text)


def _placed_secrets(text: str, lowered: str) -> Iterator[Span]:
    hints = [hint for hint in secret_patterns.PLACE_HINTS if hint in lowered]
    if hints:
        from memkit.text import placed_secrets

        yield from placed_secrets.find(text, hints)


def _labelled_secrets(text: str, lowered: str) -> Iterator[Span]:
    hints = secret_patterns.LABEL_HINTS
    if lowered.isascii():
        hints = secret_patterns.ASCII_LABEL_HINTS
    found = []
    for hint in [hint for hint in hints if hint in lowered]:
        word = hint.strip(" :=")
        at = lowered.find(hint)
        while at >= 0:
            start = at + hint.index(word)
            found.append((start, start + len(word)))
            at = lowered.find(hint, at + 1)
    if found:
        from memkit.text import labelled_secrets

        yield from labelled_secrets.find(text, found)


def _searchable(text: str) -> str:
    """The text in lower case, with each character in its place. It is made ASCII where that hides no hint."""
    lowered = text.replace("İ", "i").lower()  # İ is the only letter that gets longer in lower case
    if lowered.isascii():
        return lowered
    # Most other characters are dashes and arrows. Without them, a text is quicker to search, and for fewer hints.
    others = lowered.encode("utf-8", "replace").translate(None, _ASCII).decode()
    if _FOREIGN_LETTERS.isdisjoint(others):
        return lowered.encode("ascii", "replace").decode()
    return lowered


def _redact_once(text: str) -> str:
    text = without_private(text)
    lowered = _searchable(text)
    secrets = [
        *_tokens(text),
        *_personal_numbers(text),
        *_placed_secrets(text, lowered),
        *_labelled_secrets(text, lowered),
    ]
    return _replace(text, secrets, MARK)


@lru_cache(maxsize=_REMEMBERED_TEXTS)
def redact(text: str) -> str:
    """The text without its private passages, and with a mark in place of each secret."""
    for _ in range(_MAX_PASSES):
        redacted = _redact_once(text)
        if redacted == text:
            break
        text = redacted
    return text


def holds_secret(text: str) -> bool:
    """Whether `redact` would take anything out."""
    return redact(text) != text


def printable(text: str) -> str:
    """Valid Unicode with plain line ends and no terminal codes."""
    if "\x1b" in text:
        text = re.sub(_TERMINAL_CODE, "", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    encoded = text.encode("utf-8", "replace")
    return encoded.translate(None, _CONTROL_CHARACTERS).decode()


def _ends_with_margins(text: str, limit: int) -> str:
    """The two ends that `clip` will keep, each with a margin. A token that a cut runs through is dropped whole."""
    head_chars = limit * (100 - TAIL_PERCENT) // 100
    tail_chars = limit - head_chars
    head = text[: head_chars + _MARGIN]
    tail = text[-(tail_chars + _MARGIN) :]
    return head.rstrip(_TOKEN_CHARACTERS) + GAP + tail.lstrip(_TOKEN_CHARACTERS)


def clean(text: str, limit: int) -> str:
    """Text that is fit to store: printable, redacted and at most `limit` characters long."""
    worth_redacting = limit + 2 * _MARGIN
    if len(text) > worth_redacting:
        text = without_private(text)  # first, because the cut could take a passage's opening tag
    if len(text) > worth_redacting:
        text = _ends_with_margins(text, limit)
    text = redact(printable(text))
    return clip(text.strip(), limit)
