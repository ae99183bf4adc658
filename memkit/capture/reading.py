"""Reading one batch of one transcript into its summary."""

from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import mirror
from memkit.folder import projects
from memkit.store import checkouts, journal, session_index
from memkit.store.memory import Memory
from memkit.store.session_index import Cursor, Header
from memkit.text import clock
from memkit.text.digests import digest
from memkit.text.redact import clean, printable
from memkit.transcripts.items import Details, Item
from memkit.transcripts.progress import HeldPlace, Progress, Understanding, load_progress
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import Source

_CHARS_PER_TOKEN = 4
_HEADER_VALUE_CHARS = 1000
_UNDERSTOOD_COLUMN: dict[Understanding, bool | None] = {"understood": True, "not understood": False, "too early": None}


class Stored(NamedTuple):
    bytes: int
    finished: bool  # the transcript has been read to its end
    changed: bool  # its summary has new items
    tokens: int  # so far in the conversation, roughly
    tool_calls: int


def read_batch(view: View, source: Source, deadline: clock.Deadline) -> Stored | None:
    """Read outside the lock, then store under it. Returns None if another process has read it meanwhile."""
    memory = view.memory
    cursor = session_index.progress_in(memory, source.key)
    progress = load_progress(cursor)
    if not source.continues(progress):
        progress = Progress()
    progress.session = source.session
    recorder = Recorder(progress)
    batch = source.read(recorder, deadline)
    with memory.folder_lock():
        if session_index.progress_in(memory, source.key) != cursor:
            return None
        changed = _store_items(view, source, recorder.items, progress)
        _store_cursor(memory, source, progress, finished=batch.finished)
    return Stored(batch.size, batch.finished, changed, progress.chars // _CHARS_PER_TOKEN, progress.tool_calls)


def _store_items(view: View, source: Source, items: list[Item], progress: Progress) -> bool:
    """Add what may be kept to the session's summary. Returns whether that changed."""
    memory = view.memory
    cwd = progress.first_cwd or ""
    project = _project(view, cwd)
    items = _follow_exclusions(view, items, progress)
    unwanted = view.walls.excludes(project.id, cwd) or _is_forgotten(memory, source.session)
    if unwanted:
        items = []
    if items and not progress.has_summary:
        checkouts.record_checkout(memory, project)
    places = [
        Item("place", held.ref, held.time, held.text, Details(branch=held.branch)) for held in progress.held_places
    ]
    items = places + [_with_time(item, source) for item in items]
    values = (source.session, source.host, project.id, cwd)
    header = Header(*(clean(value, _HEADER_VALUE_CHARS) for value in values))
    changed = mirror.append(memory, header, items)

    if changed:
        progress.has_summary = True
    progress.held_places = []
    if not progress.has_summary:  # so these would be lost
        progress.held_places = [
            HeldPlace(item.ref, item.time, item.text, item.details.branch) for item in items if item.kind == "place"
        ]
    reply = progress.held_reply
    if unwanted or progress.in_excluded_folder or (reply and _is_forgotten(memory, reply.key)):
        progress.drop_words()
    return changed


def _store_cursor(memory: Memory, source: Source, progress: Progress, *, finished: bool) -> None:
    signature = ""  # matches no file, so the rest is read next time
    if finished:
        signature = source.signature
    understood = _UNDERSTOOD_COLUMN[progress.understanding()]
    cursor = Cursor(source.key, source.host, signature, source.modified, understood, printable(progress.dumps()))
    session_index.save_cursor(memory, cursor)


def _is_forgotten(memory: Memory, key: str) -> bool:
    return journal.has(memory, "forgotten", digest(key))


def _with_time(item: Item, source: Source) -> Item:
    if item.time:
        return item
    return item._replace(time=clock.stamp(source.modified))


def _project(view: View, cwd: str) -> projects.Project:
    return view.memory.once(f"project at {cwd}", lambda: projects.locate(cwd))


def _follow_exclusions(view: View, items: list[Item], progress: Progress) -> list[Item]:
    """Track whether the session is in an excluded folder, and leave out what happened there."""
    if not view.settings.exclude:
        return items
    kept = []
    for item in items:
        if item.kind == "place":
            progress.in_excluded_folder = view.walls.excludes(_project(view, item.text).id, item.text)
        if not progress.in_excluded_folder:
            kept.append(item)
    return kept


def held_refs(memory: Memory, ids: list[str]) -> set[str]:
    """The refs of these sessions' last words, which are read but not yet in a summary."""
    refs = set()
    for progress in map(load_progress, session_index.all_progress(memory)):
        if progress.session in ids and progress.held_reply:
            refs.add(digest(progress.held_reply.key))
    return refs
