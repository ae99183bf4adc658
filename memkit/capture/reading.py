"""Reading one batch of one transcript into its summary."""

import os
from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import mirror
from memkit.store import journal, session_index
from memkit.store.memory import Memory
from memkit.store.session_index import Cursor, Header
from memkit.text import clock
from memkit.text.digests import digest
from memkit.text.redact import clean, printable
from memkit.transcripts.items import Details, Item
from memkit.transcripts.progress import HeldPlace, Progress, Understanding, load_progress
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import Batch, Source

_CHARS_PER_TOKEN = 4
_HEADER_VALUE_CHARS = 1000
_UNDERSTOOD_COLUMN: dict[Understanding, bool | None] = {"understood": True, "not understood": False, "too early": None}


class Stored(NamedTuple):
    bytes: int
    finished: bool  # the transcript has been read to its end
    changed: bool  # its summary has new items
    tokens: int  # so far in the conversation, roughly
    tool_calls: int


class Unstored(NamedTuple):
    """A batch that has been read, outside the lock."""

    source: Source
    cursor: str  # the stored progress before this batch
    progress: Progress
    items: list[Item]
    batch: Batch


def read_batch(memory: Memory, source: Source, deadline: clock.Deadline) -> Unstored:
    cursor = session_index.progress_in(memory, source.key)
    progress = load_progress(cursor)
    if not source.continues(progress):
        progress = Progress()
    progress.session = source.session
    recorder = Recorder(progress)
    batch = source.read(recorder, deadline)
    return Unstored(source, cursor, progress, recorder.items, batch)


def began_in_lost_folder(read: Unstored) -> bool:
    """Whether this is a whole new session whose folder has gone."""
    folder = read.progress.first_cwd
    return bool(folder and read.batch.finished and not read.progress.has_summary and not os.path.isdir(folder))


def store(view: View, read: Unstored) -> Stored | None:
    """Returns None if another process has stored this batch first."""
    memory, progress = view.memory, read.progress
    with memory.folder_lock():
        if session_index.progress_in(memory, read.source.key) != read.cursor:
            return None
        changed = _store_items(view, read.source, read.items, progress)
        _store_cursor(memory, read.source, progress, finished=read.batch.finished)
    tokens = progress.chars // _CHARS_PER_TOKEN
    return Stored(read.batch.size, read.batch.finished, changed, tokens, progress.tool_calls)


def _new_header(view: View, source: Source, cwd: str, items: list[Item]) -> Header | None:
    """None if the session began in an excluded project."""
    from memkit.capture import settling  # most turns go on with a session that is settled

    branch = next((item.details.branch for item in items if item.kind == "place"), "")
    project = settling.settle(view, settling.Visit(source.session, cwd, branch, source.path))
    if not project:
        return None
    if items:
        settling.record(view, project, cwd)
    values = (source.session, source.host, project.id, cwd)
    return Header(*(clean(value, _HEADER_VALUE_CHARS) for value in values))


def _header(view: View, source: Source, cwd: str, items: list[Item]) -> Header | None:
    """None if nothing of the session may be stored."""
    if _is_forgotten(view.memory, source.session):
        return None
    stored = mirror.stored_header(view.memory, source.host, source.session)
    if not stored:
        return _new_header(view, source, cwd, items)
    if view.walls.excludes(stored.project, stored.cwd):
        return None
    return stored


def _settled_place(view: View, header: Header, place: Item) -> Item | None:
    """The item with its project, or None if that is excluded."""
    from memkit.capture import settling

    project = settling.settle(view, settling.Visit(header.session, place.text, place.details.branch, ""))
    if not project:
        return None
    settling.record(view, project, place.text)
    details = place.details._replace(parents="\n".join(project.parents))
    if place.text != header.cwd:
        details = details._replace(project=clean(project.id, _HEADER_VALUE_CHARS))
    return place._replace(details=details)


def _settle_places(view: View, header: Header, items: list[Item], progress: Progress) -> list[Item]:
    """Give each place its project, and leave out what happened while the session was in an excluded one.

    A later fix may tell of a failure or an edit that happened there, so those are left out too.
    """
    kept = []
    has_been_excluded = progress.in_excluded_folder
    for item in items:
        if item.kind == "place":
            settled = _settled_place(view, header, item)
            progress.in_excluded_folder = settled is None
            has_been_excluded |= progress.in_excluded_folder
            item = settled or item
        if progress.in_excluded_folder or (has_been_excluded and item.kind == "fixed"):
            continue
        kept.append(item)
    if has_been_excluded:
        progress.failures = []
    return kept


def _store_items(view: View, source: Source, items: list[Item], progress: Progress) -> bool:
    """Add what may be kept to the session's summary. Returns whether that changed."""
    memory = view.memory
    places = [
        Item("place", held.ref, held.time, held.text, Details(branch=held.branch)) for held in progress.held_places
    ]
    items = places + [_with_time(item, source) for item in items]
    header = _header(view, source, progress.first_cwd or "", items)
    if not header:
        progress.drop_words()
        progress.drop_places()
        return False
    withdrawn = {item.ref for item in items if item.kind == "withdrawn"}
    mirror.remove(memory, header, withdrawn)
    items = [item for item in items if item.ref not in withdrawn]
    items = _settle_places(view, header, items, progress)
    changed = mirror.append(memory, header, items)

    if changed:
        progress.has_summary = True
    progress.held_places = []
    if not progress.has_summary:  # places alone make no summary, so they wait for one
        progress.held_places = [
            HeldPlace(item.ref, item.time, item.text, item.details.branch) for item in items if item.kind == "place"
        ]
    reply = progress.held_reply
    if progress.in_excluded_folder or (reply and _is_forgotten(memory, reply.key)):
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
