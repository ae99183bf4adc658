"""Taking out of a prompt what a host added to it."""


def without_tags(text: str, *names: str) -> str:
    """Cut out the passages that a host wraps in these tags."""
    for name in names:
        text = _without_tag(text, name)
    return text.strip()


def _without_tag(text: str, name: str) -> str:
    opening = f"<{name}"
    closing = f"</{name}>"
    kept = []
    position = 0
    while (start := text.find(opening, position)) >= 0:
        end = text.find(closing, start)
        if end < 0:
            break
        kept.append(text[position:start])
        position = end + len(closing)
    kept.append(text[position:])
    return "".join(kept)
