"""Reading whatever is new in the hosts' transcripts into summaries."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from memkit import __version__
from memkit.access.view import View
from memkit.capture import discovery, mirror
from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.store import journal, problems, session_index
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.transcripts.source import Source

if TYPE_CHECKING:
    from memkit.capture.reading import Unstored

_MOST_POSTPONED = 40  # so that storing them fits in the time that a session start has left
_RECENT_SECONDS = 2 * clock.DAY


class Outcome:
    def __init__(self) -> None:
        self.changed: set[str] = set()
        self.bytes = 0
        self.total = 0  # the size of the transcripts that had changed
        self.finished = True
        self.tokens = 0  # a rough count for the last conversation that was read
        self.tool_calls = 0  # of that conversation too
        self.errors: list[str] = []
        self.warnings: list[str] = []


def everything(
    view: View, deadline: clock.Deadline | None = None, progress: Callable[[Outcome], None] | None = None
) -> Outcome:
    from memkit.capture import orphans  # not needed by the hook after a turn

    journal.refresh(view.memory)
    deadline = deadline or clock.Deadline()
    outcome = Outcome()
    outcome.finished = mirror.refresh(view.memory, deadline)
    if outcome.finished:
        _read_all(view, discovery.in_every_host(view.memory), deadline, outcome, progress)
        if outcome.finished:
            orphans.join(view)
        if not outcome.errors:
            problems.capture_worked(view.memory)
    return outcome


def if_writable(view: View, seconds: float) -> None:
    """Capture what the transcripts have gained, unless the memory folder is read-only."""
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
    """A message for each host whose newest transcript is in an unknown format."""
    return [
        f"The newest {host} transcript is in a format that memkit does not understand "
        f"({display_path(source)}). Upgrade memkit; it will be read again."
        for host, source in session_index.newest_not_understood(memory).items()
    ]


def _read_all(
    view: View,
    sources: list[Source],
    deadline: clock.Deadline,
    outcome: Outcome,
    progress: Callable[[Outcome], None] | None,
) -> None:
    memory = view.memory
    memory.require_writable()
    if view.settings.broken:  # the list of excluded projects cannot be trusted
        raise MemkitError(view.settings.broken)
    rules = [__version__, list(view.settings.exclude)]
    if memory.mark("capture rules") != rules:
        with memory.cache_lock():
            session_index.drop_cursors(memory)
            memory.set_mark("capture rules", rules)
    known = session_index.source_signatures(memory, [source.key for source in sources])
    changed = [source for source in sources if known.get(source.key) != source.signature]
    outcome.total = sum(source.size for source in changed)
    # Recent sessions before the backlog. Within each, oldest first, so that a parent comes before its fork.
    recent = time.time() - _RECENT_SECONDS
    changed.sort(key=lambda source: (source.modified < recent, source.modified, source.key))
    if changed:
        _read_sources(view, changed, deadline, outcome, progress)


def _read_sources(
    view: View,
    sources: list[Source],
    deadline: clock.Deadline,
    outcome: Outcome,
    progress: Callable[[Outcome], None] | None,
) -> None:
    """A session whose folder has gone is stored last, because the other sessions may reveal its project."""
    from memkit.capture import reading  # a session start may find nothing new

    postponed: list[Unstored] = []
    for source in sources:
        with _recording_errors(view.memory, source, outcome):
            while not deadline.passed():
                read = reading.read_batch(view.memory, source, deadline)
                if reading.began_in_lost_folder(read):
                    postponed.append(read)
                    break
                if _store(view, read, outcome):
                    break
        for warning in source.warnings:
            problems.log(view.memory, warning)
        outcome.warnings += source.warnings
        if len(postponed) >= _MOST_POSTPONED:
            _store_postponed(view, postponed, outcome)
        if progress:
            progress(outcome)
        if deadline.passed():
            outcome.finished = False
            break
    _store_postponed(view, postponed, outcome)


def _store_postponed(view: View, postponed: "list[Unstored]", outcome: Outcome) -> None:
    view.memory.unload("project finder")  # it knows only the checkouts that were on record when it was made
    for read in postponed:
        with _recording_errors(view.memory, read.source, outcome):
            _store(view, read, outcome)
    postponed.clear()


def _store(view: View, read: "Unstored", outcome: Outcome) -> bool:
    """Returns whether the transcript is finished. It is not if another process has stored this batch first."""
    from memkit.capture import reading

    stored = reading.store(view, read)
    if stored is None:
        return False
    outcome.bytes += stored.bytes
    outcome.tokens = stored.tokens
    outcome.tool_calls = stored.tool_calls
    if stored.changed:
        outcome.changed.add(read.source.session)
    return stored.finished


@contextmanager
def _recording_errors(memory: Memory, source: Source, outcome: Outcome) -> Iterator[None]:
    """One transcript that cannot be read, or stored, does not hold up the others."""
    try:
        yield
    except OSError as error:
        purged_just_now = error.filename == source.path and isinstance(error, FileNotFoundError)
        if not purged_just_now:
            outcome.errors.append(f"{display_path(str(error.filename or source.path))}: {error.strerror or error}")
            problems.capture_failed(memory, outcome.errors[-1])
