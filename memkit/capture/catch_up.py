"""Reading whatever is new in the hosts' transcripts into summaries."""

import time
from collections.abc import Callable

from memkit import __version__
from memkit.access.view import View
from memkit.capture import discovery, mirror
from memkit.errors import MemkitError
from memkit.folder import projects
from memkit.folder.files import display_path
from memkit.store import checkouts, journal, problems, session_index
from memkit.store.memory import Memory
from memkit.store.session_index import Cursor, Header
from memkit.text import clock
from memkit.text.digests import digest
from memkit.text.redact import clean, printable
from memkit.transcripts.items import Details, Item
from memkit.transcripts.progress import FORMAT, HeldPlace, Progress, Understanding, load_progress
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import Source

_CHARS_PER_TOKEN = 4
_HEADER_VALUE_CHARS = 1000
_RECENT_SECONDS = 2 * clock.DAY
_UNDERSTOOD_COLUMN: dict[Understanding, bool | None] = {"understood": True, "not understood": False, "too early": None}


class Outcome:
    def __init__(self) -> None:
        self.changed: set[str] = set()
        self.bytes = 0
        self.total = 0  # the size of the transcripts that had changed
        self.finished = True
        self.tokens = 0  # so far in the last conversation read, roughly
        self.tool_calls = 0  # likewise
        self.errors: list[str] = []
        self.warnings: list[str] = []


def everything(
    view: View, deadline: clock.Deadline | None = None, progress: Callable[[Outcome], None] | None = None
) -> Outcome:
    journal.refresh(view.memory)
    deadline = deadline or clock.Deadline()
    outcome = Outcome()
    outcome.finished = mirror.refresh(view.memory, deadline)
    if outcome.finished:
        _read_all(view, discovery.in_every_host(view.memory), deadline, outcome, progress)
        if not outcome.errors:
            problems.capture_worked(view.memory)
    return outcome


def if_writable(view: View, seconds: float) -> None:
    """Capture what the transcripts have gained, for a command that can do without it."""
    if not view.memory.unwritable:
        everything(view, clock.Deadline(seconds))


def only(view: View, sources: list[Source], deadline: clock.Deadline) -> Outcome:
    """Catch up on these transcripts without looking at the others."""
    journal.refresh(view.memory)
    outcome = Outcome()
    if view.memory.mark("mirrored") or mirror.refresh(view.memory, deadline):
        _read_all(view, sources, deadline, outcome, None)
    return outcome


def not_understood(memory: Memory) -> list[str]:
    """A message for each host whose newest transcript made no sense."""
    return [
        f"The newest {host} transcript is in a format that memkit does not understand "
        f"({display_path(source)}). Upgrade memkit; it will be read again."
        for host, source in session_index.newest_not_understood(memory).items()
    ]


def held_refs(memory: Memory, ids: list[str]) -> set[str]:
    """The refs of these sessions' last words, which are read but not yet in a summary."""
    refs = set()
    for progress in map(load_progress, session_index.all_progress(memory)):
        if progress.session in ids and progress.held_reply:
            refs.add(digest(progress.held_reply.key))
    return refs


def _read_all(
    view: View,
    sources: list[Source],
    deadline: clock.Deadline,
    outcome: Outcome,
    report: Callable[[Outcome], None] | None,
) -> None:
    memory = view.memory
    memory.require_writable()
    if view.settings.broken:  # the list of excluded projects cannot be trusted
        raise MemkitError(view.settings.broken)
    rules = [__version__, FORMAT, list(view.settings.exclude)]
    if memory.mark("capture rules") != rules:
        with memory.cache_lock():
            session_index.drop_cursors(memory)
            memory.set_mark("capture rules", rules)
    known = session_index.source_signatures(memory, [source.key for source in sources])
    changed = [source for source in sources if known.get(source.key) != source.signature]
    outcome.total = sum(source.size for source in changed)
    # Recent sessions before the backlog. Within each, oldest first, so that a parent comes before its fork.
    recent = time.time() - _RECENT_SECONDS
    for source in sorted(changed, key=lambda source: (source.modified < recent, source.modified, source.key)):
        try:
            finished = False
            while not finished and not deadline.passed():
                finished = _read_batch(view, source, deadline, outcome)
        except OSError as error:
            if error.filename == source.path and isinstance(error, FileNotFoundError):
                continue  # purged by the host just now
            outcome.errors.append(f"{display_path(str(error.filename or source.path))}: {error.strerror or error}")
            problems.capture_failed(memory, outcome.errors[-1])
        for warning in source.warnings:
            problems.log(memory, warning)
        outcome.warnings += source.warnings
        if report:
            report(outcome)
        if deadline.passed():
            outcome.finished = False
            return


def _read_batch(view: View, source: Source, deadline: clock.Deadline, outcome: Outcome) -> bool:
    """Read outside the lock, then store under it. Returns whether the transcript is finished."""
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
            return False  # another process read it meanwhile: go on from where that one stopped
        if _store_items(view, source, recorder.items, progress):
            outcome.changed.add(source.session)
        _store_cursor(memory, source, progress, finished=batch.finished)
    outcome.bytes += batch.size
    outcome.tokens = progress.chars // _CHARS_PER_TOKEN
    outcome.tool_calls = progress.tool_calls
    return batch.finished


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
