"""`import`: notes from ADRs and auto memory, and instruction files onto the queue. No source is changed."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import mirror
from memkit.errors import MemkitError
from memkit.exchange import adr, sources
from memkit.exchange.foreign import Found
from memkit.exchange.sources import Instructions, Notes, Skipped
from memkit.folder.files import display_path
from memkit.folder.kinds import GLOBAL, PROJECT, Status
from memkit.folder.note import Note
from memkit.knowledge import confinement, notefile, rules
from memkit.knowledge.change import Change
from memkit.knowledge.evidence import Place
from memkit.knowledge.request import MAX_TITLE_CHARS
from memkit.store import journal
from memkit.store.session_index import Header
from memkit.text import clock, words
from memkit.text.clip import line
from memkit.text.digests import digest
from memkit.text.redact import clean, printable, redact
from memkit.transcripts.items import Details, Item
from memkit.transcripts.recorder import SAID_CHARS

_RAW_TITLE_CHARS = 2000
_CUE_CHARS = 200


class Added(NamedTuple):
    source: str
    id: str
    title: str
    type: str
    scope: str
    status: Status


class Queued(NamedTuple):
    source: str
    passages: int


class Outcome(NamedTuple):
    added: list[Added]
    queued: list[Queued]
    skipped: list[Skipped]

    def to_json(self) -> dict[str, object]:
        return {
            "added": [one._asdict() for one in self.added],
            "queued": [one._asdict() for one in self.queued],
            "skipped": [one._asdict() for one in self.skipped],
        }


class _Created(NamedTuple):
    source: str
    key: str  # by which the journal remembers the import
    note: Note
    successors: Sequence[str]


def _substance(note: Note) -> tuple[str, str, str]:
    """What two notes share if one is a copy of the other."""
    return note.scope, words.normal(note.title), note.body


def _successor(old: _Created, created: list[_Created]) -> Note | None:
    """The ADR in the same folder that supersedes this one."""
    folder = os.path.dirname(old.source)
    for named in old.successors:
        for other in created:
            if other is not old and os.path.dirname(other.source) == folder and adr.refers_to(named, other.source):
                return other.note
    return None


def _linked(created: list[_Created]) -> list[Note]:
    """The notes, with each superseded ADR tied to its successor both ways."""
    by_id = {one.note.id: one.note for one in created}
    for old in created:
        if successor := _successor(old, created):
            new = by_id[successor.id]
            by_id[new.id] = new._replace(supersedes=[*new.supersedes, old.note.id])
            by_id[old.note.id] = by_id[old.note.id]._replace(superseded_by=new.id)
    return list(by_id.values())


class _Import:
    """One run. Make and use it under the lock."""

    def __init__(self, view: View, scope: str | None, *, dry_run: bool) -> None:
        self.outcome = Outcome(added=[], queued=[], skipped=[])
        self._view = view
        self._scope = scope
        self._dry_run = dry_run
        self._change = Change(view.memory)
        self._created: list[_Created] = []
        # The journal outlives `forget`, so a forgotten note stays forgotten.
        self._imported_before = journal.keys(view.memory, "imported")
        present = view.notes.find()
        self._note_ids = [note.id for note in present]
        self._substances = {_substance(note) for note in present}

    def take(self, path: str) -> None:
        try:
            source = sources.read(self._view, path, self._note_ids)
            if isinstance(source, Instructions):
                self._queue(path, source)
        except (MemkitError, OSError) as error:
            source = Skipped(path, str(error))
        if isinstance(source, Skipped):
            self.outcome.skipped.append(source)
        elif isinstance(source, Notes):
            self._add_all(path, source)

    def _skip(self, path: str, reason: str) -> None:
        self.outcome.skipped.append(Skipped(path, reason))

    def _queue(self, path: str, source: Instructions) -> None:
        if not source.passages:
            self._skip(path, "empty")
            return
        project, cwd = source.place
        details = Details(context=display_path(path))
        texts = [clean(passage, SAID_CHARS) for passage in source.passages]
        items = [Item("document", digest(f"document {project} {text}"), clock.stamp(), text, details) for text in texts]
        unseen = mirror.unseen(self._view.memory, items)
        if not unseen:
            self._skip(path, "already queued")
            return
        self.outcome.queued.append(Queued(path, len(unseen)))
        if not self._dry_run:
            mirror.append(self._view.memory, Header(f"import-{digest(path)}", "import", project, cwd), unseen)

    def _add_all(self, path: str, source: Notes) -> None:
        if self._view.walls.excludes(source.place.project, source.place.cwd):
            self._skip(path, "its project is excluded")
            return
        for found in source.found:
            self._add(path, found, self._scope_of(found, source.place))

    def _scope_of(self, found: Found, place: Place) -> str:
        if self._scope:
            return rules.resolve_scope(self._view, self._scope)
        if found.type == "preference":
            return confinement.confined(self._view, GLOBAL, confinement.clients_at(self._view, place))
        return PROJECT + place.project

    def _add(self, path: str, found: Found, scope: str) -> None:
        note = Note(
            id="",
            path="",
            body=redact(printable(found.body)),
            type=found.type,
            title=line(clean(found.title, _RAW_TITLE_CHARS), MAX_TITLE_CHARS),
            status=found.status,
            maturity=found.maturity,
            cues=[clean(cue, _CUE_CHARS) for cue in found.cues],
            source=display_path(path),
            created=found.created or clock.today(),
            imported=clock.today(),
        )
        note = confinement.with_scope(self._view, note, scope)
        key = digest(f"{os.path.realpath(path)} {found.part}")
        if key in self._imported_before or _substance(note) in self._substances:
            self._skip(path, "already imported")
            return
        self._substances.add(_substance(note))
        note = self._change.create(note)
        self._created.append(_Created(path, key, note, found.successors))
        self.outcome.added.append(Added(path, note.id, note.title, note.type, note.scope, note.status))

    def save_notes(self, root: str) -> None:
        if not self._created:
            return
        for note in _linked(self._created):
            if note.supersedes or note.superseded_by:
                self._change.put(note.path, notefile.render(note.frontmatter(), note.body).encode())
        self._change.commit("person", "import", f"from {display_path(root)}")
        journal.record(self._view.memory, "imported", [one.key for one in self._created])


def run(view: View, root: str, scope: str | None, *, dry_run: bool) -> Outcome:
    if not dry_run:
        view.memory.require_writable()
    with view.memory.cache_lock():
        mirror.refresh(view.memory)
        this_import = _Import(view, scope, dry_run=dry_run)
        for path in sources.walk(view, root):
            this_import.take(path)
        if not dry_run:
            this_import.save_notes(root)
    return this_import.outcome
