"""Reading a note's file into the cache. Hooks load this, and YAML with it, only when a file has changed."""

import os
from collections.abc import Sequence
from typing import Any

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.kinds import GLOBAL
from memkit.folder.note import Note, id_of, note_from_json
from memkit.knowledge import conflict_markers, non_notes, notefile, obsidian, priority, schemas, triggers
from memkit.store import facts, note_index, usage
from memkit.store.headings import Phrases
from memkit.store.memory import Memory
from memkit.store.note_index import IndexEntry, PassedOver
from memkit.store.notes import Unreadable
from memkit.text import clock
from memkit.text.redact import clean, printable, redact

_PROBLEM_CHARS = 500


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_secrets(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    if isinstance(value, str):
        return redact(printable(value))
    return value


def _top_folder(path: str, root: str) -> str:
    """Empty for a file that lies in `root` itself."""
    *folders, _ = path.removeprefix(root + os.sep).split(os.sep)
    return folders[0].lower() if folders else ""


def read_note(memory: Memory, path: str, root: str) -> Note:
    """Parse a file under `root`. Its secrets stay in it: they reach neither the cache nor the agent."""
    types = schemas.load(memory).types
    type_by_folder = {declared.folder: name for name, declared in types.items()}
    folder = _top_folder(path, root) or "preference"
    text = files.read_text(path)
    conflict_markers.require_settled_head(text, display_path(path))
    written = notefile.parse(text, path, type_by_folder.get(folder, folder))
    note = note_from_json(written.id, path, _without_secrets(written.body), _without_secrets(written.frontmatter()))
    type_name = written.type
    if type_name not in types:
        type_name = type_by_folder.get(type_name, type_name)
    return note._replace(type=type_name, guard=written.guard)  # a guard's pattern may have a secret's shape


def _phrases_of(note: Note) -> Phrases:
    """An alias counts as a cue. A tag is often too broad for that, and counts as a word of the body."""
    cues = [*note.cues, *obsidian.aliases(note)]
    body = " ".join([*obsidian.tags(note), note.body])
    return triggers.phrases_of(note._replace(cues=cues, body=body))


def insert(memory: Memory, note: Note, signature: str, missing: Sequence[str] = (), uses: int = 0) -> None:
    entry = IndexEntry(
        note=note,
        signature=signature,
        dated=note.last_supported or clock.date_of(clock.stamp(os.path.getmtime(note.path))),
        note_class=schemas.load(memory).class_of(note.type),
        priority=priority.of(note, missing, uses),
        phrases=_phrases_of(note),
        triggers=triggers.of(note),
    )
    note_index.insert(memory, entry)


def _scope_of_unreadable(path: str) -> str:
    try:
        return notefile.scope_in(files.read_text(path))
    except (MemkitError, OSError):
        return GLOBAL


def insert_unreadable(memory: Memory, path: str, signature: str, error: Exception, origin: str = "") -> None:
    """One bad note never hides the others. Its scope is kept if it can be made out, so that a client's stays hidden."""
    problem = str(error)
    if isinstance(error, OSError):
        problem = f"{display_path(path)}: {error.strerror}."
    scope = origin or _scope_of_unreadable(path)
    unreadable = Unreadable(id_of(path), scope, clean(problem, _PROBLEM_CHARS))
    note_index.insert_unreadable(memory, path, signature, origin, unreadable)


def _why_no_note(memory: Memory, path: str) -> PassedOver | None:
    of_types = {declared.folder for declared in schemas.load(memory).types.values()}
    in_types_folder = _top_folder(path, memory.path("knowledge")) in of_types
    return non_notes.reason(files.read_text(path), id_of(path), in_types_folder=in_types_folder)


def update(memory: Memory, paths: Sequence[str]) -> None:
    """Mirror these files of `knowledge/` as they are now, under the lock."""
    root = memory.path("knowledge")
    missing = facts.missing_paths(memory)
    uses = usage.recalls_by_note(memory)
    for path in paths:
        signature = files.signature(path)
        if not signature or not files.inside(path, root):  # a copied cache names the original's files
            note_index.drop(memory, path)
            continue
        try:
            if reason := _why_no_note(memory, path):
                note_index.insert_passed_over(memory, path, signature, reason)
                continue
            note = read_note(memory, path, root)
        except (MemkitError, OSError) as error:
            insert_unreadable(memory, path, signature, error)
        else:
            insert(memory, note, signature, missing.get(note.id, []), uses.get(note.id, 0))
