"""Reading whatever is new in the hosts' transcripts into summaries."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from memkit.access.view import View
from memkit.capture import discovery, sessions
from memkit.errors import MemkitError
from memkit.folder import projects
from memkit.folder.files import display_path
from memkit.store import checkouts, journal, problems
from memkit.store.memory import Memory
from memkit.text import clock, jsontext
from memkit.text.digests import digest
from memkit.text.redact import clean, printable
from memkit.transcripts.items import Details, Item
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import Source, understood


class Outcome:
    def __init__(self) -> None:
        self.changed: set[str] = set()
        self.bytes = 0
        self.total = 0  # the size of the transcripts that had changed
        self.finished = True
        self.tokens = self.tool_calls = 0  # so far in the last conversation read, roughly
        self.errors: list[str] = []
        self.warnings: list[str] = []


def everything(
    view: View, deadline: clock.Deadline | None = None, progress: Callable[[Outcome], None] | None = None
) -> Outcome:
    journal.refresh(view.memory)
    deadline = deadline or clock.Deadline()
    outcome = Outcome()
    outcome.finished = sessions.refresh(view.memory, deadline)
    if outcome.finished:
        _read_all(view, discovery.in_every_host(view.memory), deadline, outcome, progress)
        if not outcome.errors:
            problems.capture_worked(view.memory)
    return outcome


def only(view: View, sources: list[Source], deadline: clock.Deadline) -> Outcome:
    """Catch up on these transcripts without looking at the others."""
    journal.refresh(view.memory)
    outcome = Outcome()
    if view.memory.get("mirrored") or sessions.refresh(view.memory, deadline):
        _read_all(view, sources, deadline, outcome, None)
    return outcome


def not_understood(memory: Memory) -> list[str]:
    """A message for each host whose newest transcript made no sense."""
    rows = memory.db.execute(
        "SELECT host, source, understood, max(modified) FROM cursors WHERE understood IS NOT NULL GROUP BY host"
    )
    return [
        f"The newest {row['host']} transcript is in a format that memkit does not understand "
        f"({display_path(row['source'])}). Upgrade memkit; it will be read again."
        for row in rows
        if not row["understood"]
    ]


def held_refs(memory: Memory, ids: list[str]) -> set[str]:
    """The refs of these sessions' last words, which are read but not yet in a summary."""
    states = [jsontext.loads(state) for (state,) in memory.db.execute("SELECT state FROM cursors")]
    return {digest(state["held"][0]) for state in states if state["session"] in ids and "held" in state}


def _read_all(
    view: View,
    sources: list[Source],
    deadline: clock.Deadline,
    outcome: Outcome,
    progress: Callable[[Outcome], None] | None,
) -> None:
    from memkit import __version__

    memory = view.memory
    memory.require_writable()
    if "broken" in view.config:  # the list of excluded projects cannot be trusted
        raise MemkitError(view.config["broken"])
    rules = [__version__, view.config["exclude"]]
    if memory.get("capture rules") != rules:
        with memory.cache_lock():
            memory.db.execute("DELETE FROM cursors")
            memory.put("capture rules", rules)
    keys = jsontext.dumps([source.key for source in sources])
    query = "SELECT source, signature FROM cursors WHERE source IN (SELECT value FROM json_each(?))"
    known = dict(memory.db.execute(query, (keys,)).fetchall())
    changed = [source for source in sources if known.get(source.key) != source.signature]
    outcome.total = sum(source.size for source in changed)
    # Recent sessions before the backlog. Within each, oldest first, so that a parent comes before its fork.
    recent = time.time() - 2 * clock.DAY
    for source in sorted(changed, key=lambda source: (source.modified < recent, source.modified, source.key)):
        try:
            while not deadline.passed() and not _read_batch(view, source, deadline, outcome):
                pass
        except OSError as error:
            if error.filename == source.path and isinstance(error, FileNotFoundError):
                continue  # purged by the host just now
            outcome.errors.append(f"{display_path(str(error.filename or source.path))}: {error.strerror or error}")
            problems.capture_failed(memory, outcome.errors[-1])
        for warning in source.warnings:
            problems.log(memory, warning)
        outcome.warnings += source.warnings
        if progress:
            progress(outcome)
        if deadline.passed():
            outcome.finished = False
            return


def _cursor(memory: Memory, source: Source) -> str:
    row = memory.db.execute("SELECT state FROM cursors WHERE source = ?", (source.key,)).fetchone()
    return str(row[0]) if row else "{}"


def _read_batch(view: View, source: Source, deadline: clock.Deadline, outcome: Outcome) -> bool:
    """Read outside the lock, then store under it. Returns whether the transcript is finished."""
    memory = view.memory
    cursor = _cursor(memory, source)
    state: dict[str, Any] = jsontext.loads(cursor)
    if not source.continues(state):
        state = {}
    state["session"] = source.session
    recorder = Recorder(state)
    size, finished = source.read(recorder, deadline)
    with memory.folder_lock():
        if _cursor(memory, source) != cursor:
            return False  # another process read it meanwhile: go on from where that one stopped
        cwd = state.get("first_cwd", "")
        project = _project(view, cwd)
        items = _permitted(view, recorder.items, state)
        unwanted = view.excludes(project.id, cwd) or journal.events(memory, "forgotten", digest(source.session))
        items = [] if unwanted else items
        if items and "noted" not in state:
            checkouts.note_checkout(memory, project)
        items = [item._replace(time=item.time or clock.stamp(source.modified)) for item in items]
        values = {"session": source.session, "host": source.host, "project": project.id, "cwd": cwd}
        items = [*_held_places(state), *items]
        if sessions.merge(memory, {name: clean(value, 1000) for name, value in values.items()}, items):
            outcome.changed.add(source.session)
            state["noted"] = True
        elif "noted" not in state:  # no summary yet, so these would be lost
            state["places held"] = [[i.ref, i.time, i.text, i.details.branch] for i in items if i.kind == "place"]
        held = state.get("held")
        if unwanted or state.get("excluded") or (held and journal.events(memory, "forgotten", digest(held[0]))):
            for key in ("held", "calls", "failures", "waiting", "edited"):
                state.pop(key, None)
        row = (
            source.signature if finished else "",
            source.modified,
            understood(state),
            printable(jsontext.dumps(state)),
        )
        memory.db.execute("REPLACE INTO cursors VALUES (?, ?, ?, ?, ?, ?)", (source.key, source.host, *row))
    outcome.bytes += size
    outcome.tokens, outcome.tool_calls = state.get("chars", 0) // 4, state.get("tools", 0)
    return finished


def _held_places(state: dict[str, Any]) -> list[Item]:
    return [
        Item("place", ref, time, text, Details(branch=branch))
        for ref, time, text, branch in state.pop("places held", [])
    ]


def _project(view: View, cwd: str) -> projects.Project:
    located: dict[str, projects.Project] = view.memory.loaded.setdefault("projects", {})
    if cwd not in located:
        located[cwd] = projects.locate(cwd)
    return located[cwd]


def _permitted(view: View, items: list[Item], state: dict[str, Any]) -> list[Item]:
    """Leave out what happened while the session was in an excluded folder."""
    if not view.config["exclude"]:
        return items
    kept = []
    for item in items:
        if item.kind == "place":
            state["excluded"] = view.excludes(_project(view, item.text).id, item.text)
        if not state.get("excluded"):
            kept.append(item)
    return kept
