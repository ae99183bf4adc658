"""Fitting text into a budget."""

GAP = " […] "


def clip(text: str, limit: int) -> str:
    """Keep both ends of a long text: the point is usually made first or last."""
    if len(text) <= limit:
        return text
    tail = (limit - len(GAP)) * 2 // 5
    return text[: limit - len(GAP) - tail].rstrip() + GAP + text[len(text) - tail :].lstrip()


def line(text: str, limit: int = 100_000) -> str:
    return clip(" ".join(text.split()), limit)


def units(text: str) -> int:
    """Length as hosts count it, in UTF-16 code units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
