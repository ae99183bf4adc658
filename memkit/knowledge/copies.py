"""Which files in `knowledge/` are conflict copies. Where the name leaves a doubt, the title settles it."""

import os
import re
from collections.abc import Callable, Collection

from memkit.folder import strays
from memkit.folder.note import id_of
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text.digests import note_tombstone

Reader = Callable[[str], bytes | None]

_TITLE_LINE = r"(?im)^(?:title *:|#+ )(.+)"


def _title_in(content: bytes | None) -> str:
    """As written. Hooks ask this, and do not load YAML."""
    line = re.search(_TITLE_LINE, (content or b"").decode("utf-8", "replace"))
    if not line:
        return ""
    return line[1].strip().strip("\"'")


def _was_taken_back(memory: Memory, path: str) -> bool:
    """A copy must not take the place of a note that `forget` or `undo` removed."""
    from memkit.store import changes  # every session start looks for copies, and few find one

    id = id_of(path)
    if journal.has(memory, "forgotten", note_tombstone(id)):
        return True
    history = changes.of_note(memory, id)
    return bool(history) and history[-1].action == "undo"


def _original_of(memory: Memory, path: str, paths: Collection[str], read: Reader) -> str | None:
    if strays.is_conflict_copy(os.path.basename(path)):
        return strays.original_among(path, paths)
    for original in strays.possible_originals(path):
        if original in paths or _was_taken_back(memory, original):
            is_named_for_its_title = _title_in(read(path)).casefold() == id_of(path).casefold()
            return None if is_named_for_its_title else original
    for original in strays.without_computer_name(path):
        if original in paths:
            title = _title_in(read(path))
            if title and title == _title_in(read(original)):
                return original
    return None


def among(memory: Memory, paths: Collection[str], read: Reader) -> dict[str, str]:
    """For each of these paths that is a copy, the path of its original."""
    originals = {path: _original_of(memory, path, paths, read) for path in paths if not strays.is_plain(path)}
    return {path: original for path, original in originals.items() if original}
