"""A repository's own `.memkit/` notes. Nothing there is read until the person trusts that checkout.

Even then a note is held to that project and to the shareable types, supersedes nothing, and its guard only reminds
until the person confirms that very guard.
"""

import os

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.kinds import PRIVATE_CLASSES, PROJECT, RULE_TYPES, TEAM, GuardMode
from memkit.folder.note import NOTE_ENDINGS, Note, note_from_json
from memkit.knowledge import copies, index, schemas
from memkit.store import checkouts, facts, note_index, notes
from memkit.store.memory import Memory

MAX_NOTES = 1000
SHARED_KEYS = ("type", "title", "status", "cues", "paths", "created", "review_after", "guard")
_FOLDER = ".memkit"
_DEPTH = 3


def folder(view: View) -> str:
    """The path of the checkout's `.memkit/`. Empty outside git, and if it is a link or the person's own memory."""
    path = os.path.join(view.project.worktree, _FOLDER)
    is_own_memory = os.path.realpath(path) == os.path.realpath(view.memory.root)
    if not view.project.git_dir or is_own_memory or os.path.islink(path):
        return ""
    return path


def _scope(view: View) -> str:
    return TEAM + view.project.worktree


def set_trust(view: View, trusted: bool) -> None:
    if not folder(view):
        raise MemkitError("This folder is not in a git repository that can have shared notes. Run it in one.")
    checkouts.record_trust(view.memory, view.project, trusted)
    view.walls.reload()
    refresh(view)


def is_present(view: View) -> bool:
    """Whether the repository has a folder of shared notes. Most have none, which takes one look to see."""
    return os.path.isdir(os.path.join(view.project.worktree, _FOLDER)) and bool(folder(view))


def awaits_trust(view: View) -> bool:
    """Whether the repository has shared notes on which the person has not yet decided."""
    return is_present(view) and checkouts.trust_in(view.memory, view.project) is None


def unconfirmed_guards(view: View) -> list[Note]:
    """The team's notes whose guard is meant to stop calls, and only reminds until the person agrees."""
    waiting = view.notes.applicable(NoteFilter(statuses=["active"], own=False, trigger="verdict"))
    return [note for note in waiting if note.guard and note.guard.proposed_mode]


def _is_private_type(view: View, note: Note) -> bool:
    return note.type not in RULE_TYPES and schemas.load(view.memory).class_of(note.type) in PRIVATE_CLASSES


def why_not_shareable(view: View, note: Note) -> str:
    """Why this note of the person's cannot go into the repository here, if it cannot."""
    if _is_private_type(view, note):
        return f"A {note.type} is private and cannot be shared. Save what the team needs as a rule of this project."
    if note.type in RULE_TYPES and not note.scope.startswith(PROJECT):
        return (
            f"A {note.type} that holds beyond one project is private. To share it, save it for this project too, with "
            f'`memkit add {note.type} "TITLE" --scope project`, and share that note.'
        )
    if note.status == "proposed":
        return f"`{note.id}` is only proposed. Run `memkit confirm {note.id}`, then share it."
    if not folder(view):
        return "This folder is not in a git repository that can have shared notes. Run it in the note's project."
    if note.scope not in view.scopes:
        return f"`{note.id}` belongs to {note.scope}. Share it from there."
    return ""


def _restricted(view: View, written: Note) -> Note:
    """The note with only the keys, the scope and the guard mode that a repository's note may have."""
    if _is_private_type(view, written):
        raise MemkitError(
            f"{display_path(written.path)} is ignored: a {written.type} is private, and cannot come from a repository."
        )
    keys = {key: value for key, value in written.frontmatter().items() if key in SHARED_KEYS}
    keys.update(scope=_scope(view), maturity="established", team=True)
    note = note_from_json(written.id, written.path, written.body, keys)
    if not written.guard:
        return note
    confirmed_mode = facts.team_guard_mode(view.memory, view.project.main, written.id, written.guard)
    if confirmed_mode:
        return note._replace(guard=written.guard.with_mode(confirmed_mode))
    return note._replace(guard=written.guard.without_proposed_mode().downgrade_to_remind())


def _on_disk(memory: Memory, root: str) -> dict[str, str]:
    listed = sorted(files.signatures(root, NOTE_ENDINGS, _DEPTH).items())[:MAX_NOTES]
    real_root = os.path.realpath(root)
    found = {
        path: signature
        for path, signature in listed
        if os.path.dirname(path) != root and files.inside(os.path.realpath(path), real_root)
    }
    copied = copies.among(memory, found, index.start_of)
    return {path: signature for path, signature in found.items() if path not in copied}


def _take_in(view: View, path: str, signature: str) -> None:
    from memkit.knowledge import indexing

    memory = view.memory
    try:
        indexing.insert(memory, _restricted(view, indexing.read_note(memory, path, folder(view))), signature)
    except (MemkitError, OSError) as error:
        indexing.insert_unreadable(memory, path, signature, error, _scope(view))


def _as_shared_from_here(memory: Memory, paths: list[str]) -> list[str]:
    """The files that `share` wrote on this machine, and that nobody has edited since."""
    shared = facts.shared_digests(memory)
    if not shared:
        return []
    namesakes = [path for path in paths if notes.id_is_taken(memory, os.path.basename(path).removesuffix(".md"))]
    return [path for path in namesakes if facts.digest_of_copy(path) in shared]


def refresh(view: View) -> None:
    memory = view.memory
    if not view.walls.trusted or not folder(view):
        return
    found = _on_disk(memory, folder(view))
    shared_paths = _as_shared_from_here(memory, list(found))
    with memory.cache_lock():
        for path in files.changed(found, notes.signatures(memory, _scope(view))):
            note_index.drop(memory, path)
            if path in found:
                _take_in(view, path, found[path])
        note_index.mark_copies(memory, _scope(view), view.scopes, shared_paths)


def confirm_guard(view: View, note: Note, mode: GuardMode) -> Note:
    """Recorded in the person's journal, never in the repository."""
    from memkit.knowledge import indexing

    memory = view.memory
    with memory.folder_lock():
        guard = indexing.read_note(memory, note.path, folder(view)).guard
        if not guard or notes.signatures(memory, _scope(view)).get(note.path) != files.signature(note.path):
            raise MemkitError(f"{display_path(note.path)} changed just now. Look at it again before you confirm it.")
        facts.record_team_guard(memory, view.project.main, note.id, guard, mode)
        note_index.drop(memory, note.path)
        refresh(view)
    return notes.at_path(memory, note.path)
