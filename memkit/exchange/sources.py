"""Finding the files to import, and telling what each one is and which project it is about."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import adr, auto_memory, decision_log, foreign, instructions, markup, own_export
from memkit.exchange.foreign import Found
from memkit.exchange.instructions import Instructions
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store import identities
from memkit.store.places import Place
from memkit.text.redact import printable

MAX_FOLDERS = 20_000
_DOCUMENTS = (".md", ".markdown", ".mdx", *markup.ASCIIDOC, *markup.RESTRUCTURED)
_JSON = (".jsonl", ".ndjson", ".json")
_NOT_ENTERED = frozenset([".memkit", ".venv", "venv", "node_modules", "vendor", "target", "skills", "plugins"])


class Notes(NamedTuple):
    """An ADR, a log of decisions, or a file of auto memory."""

    place: Place
    found: list[Found]
    left_out: Sequence[str] = ()  # the sections, rows and items that were not taken


class InstructionFile(NamedTuple):
    place: Place
    instructions: Instructions
    is_for_every_project: bool


class Skipped(NamedTuple):
    source: str
    reason: str


class Survey(NamedTuple):
    paths: list[str]
    skipped: list[Skipped]
    others: list[str]  # source code and the like, which is too much to name


Source = Notes | InstructionFile | own_export.Contents | Skipped


def _is_readable(path: str) -> bool:
    return path.lower().endswith(_DOCUMENTS) or instructions.has_known_name(path)


def _sort_file(path: str, found: Survey) -> None:
    folder = os.path.dirname(path)
    if not os.path.isfile(path):
        found.skipped.append(Skipped(path, "not a regular file, or a link that leads nowhere"))
    elif _is_readable(path):
        found.paths.append(path)
    elif path.lower().endswith(".jsonl") and os.access(path, os.R_OK) and own_export.looks_like_an_export(path):
        found.skipped.append(Skipped(path, "an export is imported only when you name the file itself"))
    elif adr.is_folder_of_records(folder) or instructions.is_folder_of_rules(folder):
        found.skipped.append(Skipped(path, "not Markdown, AsciiDoc or reStructuredText"))
    else:
        found.others.append(path)


def _is_entered(view: View, folder: str, found: Survey) -> bool:
    name = os.path.basename(folder)
    if name in _NOT_ENTERED or folder == view.memory.root or os.path.islink(folder):
        found.skipped.append(Skipped(folder, "a folder that is looked through only when you name it"))
        return False
    return name != ".git"


def survey(view: View, root: str) -> Survey:
    if not os.path.exists(root):
        raise MemkitError(f"There is no file or folder {display_path(root)}.")
    if os.path.isfile(root):
        return Survey([root], [], [])
    found = Survey([], [], [])

    def unreadable(error: OSError) -> None:
        found.skipped.append(Skipped(error.filename, str(error.strerror)))

    for number, (folder, inner, names) in enumerate(os.walk(root, onerror=unreadable)):
        if number > MAX_FOLDERS:
            raise MemkitError(
                f"{display_path(root)} has over {MAX_FOLDERS:,} folders. Name a narrower one. Nothing was imported."
            )
        inner[:] = [name for name in sorted(inner) if _is_entered(view, os.path.join(folder, name), found)]
        for name in sorted(names):
            _sort_file(os.path.join(folder, name), found)
    return found


def _place_of_file(view: View, path: str) -> Place:
    """The repository that the file is in, or else the current project."""
    folder = os.path.dirname(path)
    project = identities.identify(view.memory, folder)
    if project.git_dir:
        return Place(project.id, folder)
    return Place(view.project.id, view.cwd)


def _place_of_auto_memory(view: View, path: str) -> Place:
    if folder := auto_memory.working_folder(view, path):
        return Place(identities.identify(view.memory, folder).id, folder)
    return _place_of_file(view, path)


def _is_template_or_index(name: str) -> bool:
    if number := re.match(r"(?:adr[-_]?)?\d+[-_]?", name):
        return bool(re.fullmatch(r"(adr[-_]|decision[-_]record[-_])?template\.\w+", name[number.end() :]))
    return "template" in name or name.startswith(("readme", "index", "_index"))


def _is_in_home_settings(path: str) -> bool:
    """Whether the file holds in every project, as `~/.claude/CLAUDE.md` and `~/CLAUDE.md` do."""
    within = display_path(path).replace(os.sep, "/")
    return bool(re.fullmatch(r"~/(?:\.[^/]+/(?:rules/.*|steering/.*|instructions/.*|[^/]+)|[^/]+)", within))


def _read_instructions(view: View, path: str, text: str) -> InstructionFile:
    project = identities.identify(view.memory, os.path.dirname(path))
    checkout = ""
    if project.git_dir:
        checkout = project.worktree
    found = instructions.read(path, text, checkout)
    return InstructionFile(_place_of_file(view, path), found, _is_in_home_settings(path))


def read(view: View, path: str, note_ids: Sequence[str]) -> Source:
    """`note_ids` are those of all notes, by which a file that was exported from here is known."""
    name = os.path.basename(path).lower()
    if name.endswith(_JSON) or (not _is_readable(path) and own_export.looks_like_an_export(path)):
        return own_export.read(path)
    text = printable(files.read_text(path)).replace("\N{NO-BREAK SPACE}", " ")
    if not text.strip():
        return Skipped(path, "empty")
    if instructions.recognises(path):
        if name in ("memkit.md", "memkit.instructions.md"):
            return Skipped(path, "memkit's own steering")
        return _read_instructions(view, path, text)
    document = foreign.parse(path, text)
    if document.keys.get("memkit") in note_ids:
        return Skipped(path, "exported from this memory")
    if auto_memory.recognises(document):
        if found := auto_memory.read(document):
            return Notes(_place_of_auto_memory(view, path), found)
        return Skipped(path, "only an index")
    if _is_template_or_index(name):
        return Skipped(path, "a template or an index")
    if log := decision_log.read(document):
        return Notes(_place_of_file(view, path), log.found, log.left_out)
    if adr.recognises(document):
        return Notes(_place_of_file(view, path), [adr.read(document)])
    return Skipped(path, "not an ADR, auto memory or instruction file")
