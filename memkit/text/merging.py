"""Three-way merge of text."""

from merge3 import Merge3


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Both sets of edits, or None if they collide."""
    base_lines = base.splitlines(keepends=True)
    our_lines = ours.splitlines(keepends=True)
    their_lines = theirs.splitlines(keepends=True)
    merged: list[str] = []
    for kind, lines, *_ in Merge3(base_lines, our_lines, their_lines).merge_groups():
        if kind == "conflict":
            return None
        merged.extend(lines)
    return "".join(merged)
