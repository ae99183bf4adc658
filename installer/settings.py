"""Adding entries to the lists in someone else's JSON file, and taking exactly those out again."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from memkit.folder import files
from memkit.folder.files import display_path

from . import jsonedit
from .plan import Plan


@contextmanager
def editing(
    plan: Plan, path: str, remark: str, *, removing: bool
) -> Iterator[tuple[jsonedit.Document, dict[str, Any]]]:
    """Yields the document and memkit's record of it. No copy of the file is kept, since it may hold secrets."""
    before = files.read(path)
    text, _ = jsonedit.parse(before or b"", display_path(path))
    records = plan.record.setdefault("settings", {})
    record = records.setdefault(os.path.basename(path), {"empties": {}})
    if "{" not in text:
        record["blank"] = None if before is None else text
        text = "{}\n"
    document = jsonedit.Document(text, display_path(path), record["empties"])
    yield document, record
    result: str | None = document.text
    if removing:
        del records[os.path.basename(path)]
        if "blank" in record and not document.get(()) and not (record["blank"] is None and os.path.islink(path)):
            result = record["blank"]
    plan.put(path, None if result is None else result.encode(), remark, mode=0o600)


def hold(document: jsonedit.Document, record: dict[str, Any], path: tuple[str, ...], wanted: list[str]) -> None:
    """Make `wanted` memkit's whole share of a list. What the user had there already stays theirs."""
    ours = record.setdefault("added", {}).get(".".join(path), [])
    document.discard(path, lambda item: item in ours and item not in wanted)
    present = document.items(path)
    for item in wanted:
        if item not in present:
            document.append(path, item)
    record["added"][".".join(path)] = [item for item in wanted if item in ours or item not in present]
