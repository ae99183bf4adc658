"""The files in the memory folder that memkit did not write, and that hold something forgotten.

They may hold other things too, so they are named and not deleted.
"""

import os
from collections.abc import Collection, Iterator

from memkit.capture import summary
from memkit.folder import files, strays
from memkit.knowledge import index
from memkit.knowledge.phrases import ForgottenPhrases
from memkit.store import journal, notes
from memkit.store.memory import Memory

_MOST_BYTES = 20_000_000


def _cleaned(memory: Memory) -> set[str]:
    """The files that `forget` has dealt with."""
    return {
        memory.path("knowledge", index.INDEX_FILE),
        *journal.days(memory),
        *files.signatures(memory.path("sessions"), (".md",)),
        *(
            note.path
            for note in notes.find(memory, notes.OWN)
            if not strays.is_conflict_copy(os.path.basename(note.path))
        ),
    }


def _other_files(memory: Memory) -> Iterator[str]:
    """Hidden ones too, such as those in Obsidian's `.trash`."""
    cleaned = _cleaned(memory)
    for folder, subfolders, names in os.walk(memory.root):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        if folder == memory.root:
            subfolders[:] = [name for name in subfolders if name != "cache"]
        paths = (os.path.join(folder, name) for name in names)
        yield from (path for path in paths if path not in cleaned and os.path.isfile(path))


def _is_named_after(path: str, stems: Collection[str]) -> bool:
    name = strays.original_name(os.path.basename(path))
    return name.lstrip(".#").partition(".md")[0] in stems


def _holds(path: str, phrases: ForgottenPhrases, refs: Collection[str]) -> bool:
    try:
        with open(path, "rb") as file:
            data = file.read(_MOST_BYTES)
    except OSError:
        return False
    if phrases.may_be_in(data) and phrases.are_in_json(data.decode("utf-8", "replace")):
        return True
    return any(item.ref in refs for item in summary.parse(data).items)


def find(memory: Memory, phrases: ForgottenPhrases, stems: Collection[str], refs: Collection[str] = ()) -> list[str]:
    """The paths of the files that hold these words or these items, or are named after these notes or summaries."""
    found = [path for path in _other_files(memory) if _is_named_after(path, stems) or _holds(path, phrases, refs)]
    return sorted(map(files.display_path, found))
