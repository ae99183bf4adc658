"""Fitting text into a budget."""

GAP = " […] "
TAIL_PERCENT = 40  # of a clipped text comes from its end, and the rest from its start
MAX_LINE_CHARS = 100_000
_UTF16_UNIT_BYTES = 2


def clip(text: str, limit: int) -> str:
    """Keep both ends of a long text: the point is usually made first or last."""
    if len(text) <= limit:
        return text
    room = limit - len(GAP)
    tail_chars = room * TAIL_PERCENT // 100
    head = text[: room - tail_chars]
    tail = text[len(text) - tail_chars :]
    return head.rstrip() + GAP + tail.lstrip()


def line(text: str, limit: int = MAX_LINE_CHARS) -> str:
    """The text on one line, with single spaces."""
    return clip(" ".join(text.split()), limit)


def units(text: str) -> int:
    """Length as hosts count it, in UTF-16 code units."""
    if text.isascii():
        return len(text)
    return len(text.encode("utf-16-le", "replace")) // _UTF16_UNIT_BYTES


def size_in_bytes(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def count(number: int, noun: str) -> str:
    """A number with its noun, as in "1 note" and "1,200 notes"."""
    if number == 1:
        return f"{number} {noun}"
    return f"{number:,} {noun}s"


def first_few(names: list[str], most: int) -> str:
    """The first names with commas between them, as in "a, b and 3 more"."""
    named = ", ".join(names[:most])
    if len(names) > most:
        named += f" and {len(names) - most:,} more"
    return named
