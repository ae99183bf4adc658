"""Finding the files to import, and telling what each one is and which project it is about."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import adr, auto_memory, foreign, instructions
from memkit.exchange.foreign import Found
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge.evidence import Place
from memkit.store import identities

MAX_FOLDERS = 20_000
_ENDINGS = (".md", ".mdc", ".cursorrules")
_NOT_ENTERED = frozenset([".git", ".memkit", ".venv", "venv", "node_modules", "vendor", "target", "skills", "plugins"])


class Notes(NamedTuple):
    """An ADR, or a file of auto memory."""

    place: Place
    found: list[Found]


class Instructions(NamedTuple):
    place: Place
    passages: list[str]


class Skipped(NamedTuple):
    source: str
    reason: str


def walk(view: View, root: str) -> Iterator[str]:
    if not os.path.exists(root):
        raise MemkitError(f"There is no file or folder {display_path(root)}.")
    if os.path.isfile(root):
        yield root
    for number, (folder, inner, names) in enumerate(os.walk(root)):
        if number > MAX_FOLDERS:
            raise MemkitError(
                f"{display_path(root)} has over {MAX_FOLDERS:,} folders. Name a narrower one. Nothing was imported."
            )
        entered = [name for name in inner if name not in _NOT_ENTERED]
        inner[:] = sorted(name for name in entered if os.path.join(folder, name) != view.memory.root)
        for name in sorted(names):
            if name.lower().endswith(_ENDINGS):
                yield os.path.join(folder, name)


def _place_of_file(view: View, path: str) -> Place:
    """Its repository, else the current project."""
    folder = os.path.dirname(path)
    project = identities.identify(view.memory, folder)
    if project.git_dir:
        return Place(project.id, folder)
    return Place(view.project.id, view.cwd)


def _place_of_auto_memory(view: View, path: str) -> Place:
    if folder := auto_memory.working_folder(view, path):
        return Place(identities.identify(view.memory, folder).id, folder)
    return Place(view.project.id, view.cwd)


def _is_template_or_index(name: str) -> bool:
    if name[0].isdigit():
        return bool(re.fullmatch(r"\d+[-_](adr[-_])?template\.md", name))
    return "template" in name or name.startswith(("readme", "index", "_index"))


def read(view: View, path: str, note_ids: Sequence[str]) -> Notes | Instructions | Skipped:
    """`note_ids` are those of all notes, by which a file that was exported from here is known."""
    text = files.read_text(path)
    name = os.path.basename(path).lower()
    if instructions.recognises(path):
        if name == "memkit.md":
            return Skipped(path, "memkit's own steering")
        return Instructions(_place_of_file(view, path), instructions.passages(path, text))
    document = foreign.parse(path, text)
    if document.keys.get("memkit") in note_ids:
        return Skipped(path, "exported from this memory")
    if auto_memory.recognises(document):
        if found := auto_memory.read(document):
            return Notes(_place_of_auto_memory(view, path), found)
        return Skipped(path, "only an index")
    if _is_template_or_index(name):
        return Skipped(path, "a template or an index")
    if adr.recognises(document):
        return Notes(_place_of_file(view, path), [adr.read(document)])
    return Skipped(path, "not an ADR, auto memory or instruction file")
