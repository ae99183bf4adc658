"""Three-way merge of text."""

from merge3 import Merge3


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Both sets of edits, or None if they collide."""
    merged: list[str] = []
    for kind, *parts in Merge3(base.splitlines(True), ours.splitlines(True), theirs.splitlines(True)).merge_groups():
        if kind == "conflict":
            return None
        merged += parts[0]
    return "".join(merged)
