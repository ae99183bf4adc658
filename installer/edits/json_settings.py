"""Adding entries to the lists in someone else's JSON file, and taking exactly those out again."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from memkit.folder import files
from memkit.folder.files import display_path

from ..plan import PRIVATE, Plan
from ..record import JsonEdits, Original
from . import jsonedit


class Settings(NamedTuple):
    document: jsonedit.Document
    edits: JsonEdits  # memkit's record of what it changed there


@contextmanager
def editing(plan: Plan, path: str, remark: str, *, removing: bool) -> Iterator[Settings]:
    """Plan whatever the caller does to the document. No copy of the file is kept, since it may hold secrets."""
    name = os.path.basename(path)
    edits = plan.record.json_edits(name)
    document = _open(path, edits)
    yield Settings(document, edits)
    if removing:
        plan.record.edits.pop(name, None)
        content = _content_after_removal(path, document, edits)
    else:
        plan.record.edits[name] = edits
        content = document.text.encode()
    plan.put(path, content, remark, mode=PRIVATE)


def _open(path: str, edits: JsonEdits) -> jsonedit.Document:
    content = files.read(path)
    text = "{}\n"
    if content is None:
        edits.blank = Original(None)
    else:
        jsonedit.parse(content, display_path(path))  # refuses what cannot be edited
        if b"{" in content:
            text = content.decode()
        else:
            edits.blank = Original(content.decode())
    return jsonedit.Document(text, display_path(path), edits.empties)


def _content_after_removal(path: str, document: jsonedit.Document, edits: JsonEdits) -> bytes | None:
    """A file that was blank or missing becomes so again, unless the user has since put something in it."""
    if edits.blank is None or document.get(()):
        return document.text.encode()
    if edits.blank.value is not None:
        return str(edits.blank.value).encode()
    if os.path.islink(path):
        return document.text.encode()
    return None


def sync_owned_entries(settings: Settings, path: tuple[str, ...], wanted: list[Any]) -> None:
    """Make `wanted` memkit's whole share of a list. What the user had there already stays theirs."""
    dotted = ".".join(path)
    ours = settings.edits.added.get(dotted, [])
    settings.document.discard(path, lambda entry: entry in ours and entry not in wanted)
    present = settings.document.items(path)
    for entry in wanted:
        if entry not in present:
            settings.document.append(path, entry)
    settings.edits.added[dotted] = [entry for entry in wanted if entry in ours or entry not in present]
