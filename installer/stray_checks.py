"""The checks of `memkit doctor` for what sync programs, git and Obsidian leave in the memory folder."""

import os
from collections import defaultdict
from collections.abc import Iterator

from memkit.access.notes import OWN
from memkit.access.view import View
from memkit.capture import mirror, summary
from memkit.folder import files, strays
from memkit.folder.files import display_path
from memkit.knowledge import conflict_markers, index
from memkit.store import journal, note_index, session_index
from memkit.store.memory import Memory
from memkit.store.note_index import PassedOver
from memkit.text.clip import count, first_few

from .check import Check, failed, passed

_MOST_NAMED = 10
_TO_MAKE_A_NOTE: dict[PassedOver, str] = {
    "empty file": "A file becomes a note once it has a title.",
    "template": "To make a note of one, fill it in and move it to a type's folder.",
    "daily note": "To make a note of one, name it for what it says and move it to a type's folder.",
    "listing": "A copy of INDEX.md can be deleted.",
}


def run(view: View) -> Iterator[Check]:
    memory = view.memory
    listed = index.survey(memory)
    for path, original in sorted({**listed.copies, **_settings_copies(memory), **_summary_copies(memory)}.items()):
        yield _copy(path, original, _advice(path, original))
    for path, original in journal.copies(memory).items():
        yield _copy(path, original, f"Its events are now in {os.path.basename(original)} too. Delete the copy.")
    yield from _conflict_markers(view)
    yield from _passed_over({**listed.set_aside, **note_index.passed_over(memory)})


def _copy(path: str, original: str, fix: str) -> Check:
    return failed("conflict copy", f"{display_path(path)} is a copy of {os.path.basename(original)}", fix)


def _advice(path: str, original: str) -> str:
    name = os.path.basename(original)
    if name == index.INDEX_FILE:
        return f"Delete the copy. memkit writes {name} itself."
    if not os.path.exists(original):
        return f"It is not read, and {name} has gone. Delete the copy, or give it that name to bring it back."
    if files.read(path) == files.read(original):
        return "The two are the same. Delete the copy."
    return (
        f"It is not read. Move what you want to keep into {name} and delete the copy, or if it is no copy, rename it."
    )


def _settings_copies(memory: Memory) -> dict[str, str]:
    """Of topics.yaml, config.yaml and signals.yaml."""
    folders = (memory.root, memory.path("knowledge"))
    return strays.copies_among([path for folder in folders for path in files.signatures(folder, (".yaml",), depth=0)])


def _summary_copies(memory: Memory) -> dict[str, str]:
    folder = memory.path("sessions")
    paths = files.signatures(folder, (".md",))
    found = strays.copies_among(paths)
    mirrored = {os.path.join(folder, path) for path in session_index.signatures(memory)}
    for path in paths.keys() - mirrored - found.keys():
        header = summary.parse(files.read(path) or b"").header
        if original := mirror.original_of(memory, os.path.relpath(path, folder), header):
            found[path] = os.path.join(folder, original)
    return found


def _conflict_markers(view: View) -> Iterator[Check]:
    """In the bodies of notes. Markers further up make a note unreadable, which is reported as such."""
    for note in view.notes.find(OWN):
        if not conflict_markers.first_line(note.body):
            continue
        if line := conflict_markers.first_line(files.read_text(note.path)):
            yield failed("memory", conflict_markers.problem(display_path(note.path), line))


def _passed_over(reasons: dict[str, PassedOver]) -> Iterator[Check]:
    """Such files are normal in an Obsidian vault, so they are named without failing the check."""
    by_reason = defaultdict(list)
    for path, reason in sorted(reasons.items()):
        by_reason[reason].append(display_path(path))
    for reason, paths in by_reason.items():
        named = first_few(paths, _MOST_NAMED)
        yield passed("not read as notes", f"{count(len(paths), reason)}: {named}. {_TO_MAKE_A_NOTE[reason]}")
