"""`import`: notes from ADRs, auto memory and exports, and instruction files onto the queue. No source is changed."""

import os
from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import mirror
from memkit.errors import MemkitError
from memkit.exchange import import_links, instructions, own_export, sources, vouched_rules
from memkit.exchange.foreign import Found
from memkit.exchange.import_batch import Batch
from memkit.exchange.sources import InstructionFile, Notes, Skipped
from memkit.folder.files import display_path
from memkit.folder.kinds import GLOBAL, PROJECT, Maturity, Status
from memkit.folder.note import Note
from memkit.knowledge import confinement, principles, rules
from memkit.knowledge.request import MAX_CUE_CHARS, MAX_PATH_CHARS, MAX_TITLE_CHARS
from memkit.store import imports
from memkit.store.places import Place
from memkit.store.session_index import Header
from memkit.text import clock
from memkit.text.clip import count, line
from memkit.text.digests import digest
from memkit.text.redact import clean, printable, redact
from memkit.transcripts.items import Details, Item
from memkit.transcripts.recorder import SAID_CHARS

_RAW_TITLE_CHARS = 2000
_QUOTED_CHARS = 60
_TRUST_KEYS = ("status", "maturity", "confirmed", "user_backed", "guard", "topics", "evidence")


class Added(NamedTuple):
    source: str
    id: str
    title: str
    type: str
    scope: str
    status: Status
    maturity: Maturity


class Queued(NamedTuple):
    source: str
    passages: int


class Doubt(NamedTuple):
    source: str
    reason: str


class Outcome(NamedTuple):
    added: list[Added]
    confirmed: list[Added]  # imported earlier, and vouched for now
    queued: list[Queued]
    skipped: list[Skipped]
    warnings: list[Doubt]
    other_files: int = 0
    change: str = ""  # the id to undo it by

    def to_json(self) -> dict[str, object]:
        lists = ("added", "confirmed", "queued", "skipped", "warnings")
        return {**self._asdict(), **{name: [one._asdict() for one in getattr(self, name)] for name in lists}}


def _described(path: str, note: Note) -> Added:
    return Added(path, note.id, note.title, note.type, note.scope, note.status, note.maturity)


def _quoted(text: str) -> str:
    return f'"{line(clean(text, _RAW_TITLE_CHARS), _QUOTED_CHARS)}"'


def _trust_in(note: Note) -> dict[str, object]:
    return {key: value for key, value in note.frontmatter().items() if key in _TRUST_KEYS}


class _Import:
    """One run. Make and use it under the lock."""

    def __init__(self, view: View, scope: str | None, *, confirm: bool) -> None:
        self.outcome = Outcome(added=[], confirmed=[], queued=[], skipped=[], warnings=[])
        self.batch = Batch(view)
        self.records: list[import_links.Record] = []
        self._view = view
        self._scope = scope and rules.resolve_scope(view, scope)
        self._confirm = confirm
        self._note_ids = [note.id for note in view.notes.find()]
        self._room_for_principles = principles.MOST_ACTIVE - principles.active_count(view.memory)

    def take(self, path: str) -> None:
        try:
            source = sources.read(self._view, path, self._note_ids)
        except (MemkitError, OSError) as error:
            source = Skipped(path, str(error))
        if isinstance(source, Skipped):
            self.outcome.skipped.append(source)
        elif isinstance(source, own_export.Contents):
            self._take_export(path, source)
        elif self._view.walls.excludes(source.place.project, source.place.folder):
            self._skip(path, "its project is excluded")
        elif isinstance(source, Notes):
            self._take_notes(path, source)
        else:
            self._take_instructions(path, source)

    def _skip(self, path: str, reason: str) -> None:
        self.outcome.skipped.append(Skipped(path, reason))

    def _scope_at(self, place: Place, *, is_general: bool) -> str:
        """A general note applies in every project, or in every project of the client that owns this place."""
        if self._scope:
            return self._scope
        if is_general:
            return confinement.confined(self._view, GLOBAL, confinement.clients_at(self._view, place))
        return PROJECT + place.project

    def _take_notes(self, path: str, source: Notes) -> None:
        for found in source.found:
            self._add(path, found, self._scope_at(source.place, is_general=found.type == "preference"))
        for part in source.left_out:
            self._skip(path, f"{_quoted(part)} was not read as a decision")

    def _take_instructions(self, path: str, source: InstructionFile) -> None:
        project, cwd = source.place
        globs = [clean(glob, MAX_PATH_CHARS) for glob in source.instructions.globs]
        details = Details(context=display_path(path), globs="\n".join(globs))
        texts = [clean(passage, SAID_CHARS) for passage in instructions.passages(source.instructions)]
        items = [Item("document", digest(f"document {project} {text}"), clock.stamp(), text, details) for text in texts]
        if not items:
            self._skip(path, "empty")
        elif self._confirm:
            vouched = vouched_rules.read(source.instructions)
            for found in vouched:
                self._add(path, found, self._scope_at(source.place, is_general=source.is_for_every_project))
            if not vouched:
                self._skip(path, "it has only comments and references to other files")
            self.batch.take_off_queue(items)
        elif queued := self.batch.queue(Header(f"import-{digest(path)}", imports.HOST, project, cwd), items):
            self.outcome.queued.append(Queued(path, queued))
        else:
            self._skip(path, "already queued")

    def _vouch_for_copy(self, path: str, plain: Note, vouched: Note) -> bool:
        """Confirm what a plain import brought earlier, if it still stands as it came. Returns whether it did."""
        copy = self.batch.copy_of(plain)
        if not (self._confirm and copy and copy.imported and copy.id in self.batch.present):
            return False
        if _trust_in(copy) != _trust_in(plain) or _trust_in(plain) == _trust_in(vouched):
            return False
        confirmed = copy._replace(**{key: getattr(vouched, key) for key in _TRUST_KEYS})
        self.batch.edit(copy, confirmed)
        self.outcome.confirmed.append(_described(path, confirmed))
        return True

    def _add(self, path: str, found: Found, scope: str) -> None:
        plain = Note(
            id="",
            path="",
            body=redact(printable(found.body)),
            type=found.type,
            title=line(clean(found.title, _RAW_TITLE_CHARS), MAX_TITLE_CHARS),
            status=found.status,
            maturity=found.maturity,
            cues=[clean(cue, MAX_CUE_CHARS) for cue in found.cues],
            paths=[clean(glob, MAX_PATH_CHARS) for glob in found.paths],
            source=display_path(path),
            created=found.created or clock.today(),
            imported=clock.today(),
        )
        plain = confinement.with_scope(self._view, plain, scope)
        note = plain
        if self._confirm and note.status == "active":
            note = note._replace(maturity="confirmed", confirmed=clock.today())
        key = digest(f"{os.path.realpath(path)} {found.part}")
        if self._vouch_for_copy(path, plain, note):
            return
        if self.batch.came_before(key, note) or self.batch.copy_of(note):
            self._skip(path, "already imported")
            return
        note = self.batch.add(note, key)
        self.records.append(import_links.Record(path, note.id, found.names, found.successors))
        self.outcome.added.append(_described(path, note))
        if found.doubt:
            advice = f"If it holds: memkit confirm {note.id}"
            doubt = clean(found.doubt, _RAW_TITLE_CHARS)
            self.outcome.warnings.append(Doubt(path, f"{doubt}, so it is only proposed. {advice}"))

    def _within_limit_on_principles(self, path: str, note: Note) -> Note:
        if not self._confirm or note.type != "principle" or note.status != "active":
            return note
        self._room_for_principles -= 1
        if self._room_for_principles >= 0:
            return note
        reason = f"{principles.MOST_ACTIVE} principles are active, so {_quoted(note.title)} is only proposed."
        self.outcome.warnings.append(Doubt(path, reason))
        return note._replace(status="proposed")

    def _obstacle(self, note: Note) -> str:
        """Why an exported note does not come in, if it does not."""
        namesake = self.batch.present.get(note.id)
        if note.scope.startswith(PROJECT) and self._view.walls.excludes(note.scope.removeprefix(PROJECT), ""):
            return "its project is excluded"
        if namesake and namesake.scope == note.scope:
            return "a different note here has its id, and stays as it is"
        if not namesake and self.batch.was_forgotten(note):
            return "you had it forgotten"
        return ""

    def _take_exported(self, path: str, entry: own_export.Entry) -> str:
        """Returns the note's id here, if it is here now."""
        note = entry.note
        scope = self._scope or note.scope
        if self._scope or self._view.walls.owners(scope):
            note = confinement.with_scope(self._view, note, scope)._replace(proposed_scope=note.proposed_scope)
        plain = own_export.without_trust(note)._replace(imported=clock.today(), source=display_path(path))
        copy = self.batch.copy_of(note)
        if copy and (copy.id in self.batch.present or not note.id):  # in one file, two ids are two notes
            if not self._vouch_for_copy(path, plain, note):
                self._skip(path, f"{_quoted(note.title)} is here already")
            return copy.id
        if obstacle := self._obstacle(note):
            self._skip(path, f"{_quoted(note.title)}: {obstacle}")
            return ""
        if not self._confirm:
            note = plain
        note = self.batch.add(self._within_limit_on_principles(path, note))
        self.batch.add_topic_lines(entry.topic_lines)
        self.outcome.added.append(_described(path, note))
        return note.id

    def _take_export(self, path: str, contents: own_export.Contents) -> None:
        for problem in contents.problems:
            self._skip(path, problem)
        taken = [(entry.note, self._take_exported(path, entry)) for entry in contents.entries]
        new = [(note, id) for note, id in taken if id in self.batch.new]
        # Without --confirm a link may not leave the file: a note that supersedes one of the person's could hide it.
        ids_here = {note.id: id for note, id in new if note.id}
        if self._confirm:
            unchanged = {id: id for note, _ in new for id in note.links}
            ids_here = unchanged | {note.id: id for note, id in taken if note.id and id}
        for _, id in new:
            self.batch.new[id] = import_links.renamed(self.batch.new[id], ids_here)
        lowered = [note for note, _ in new if _trust_in(note) != _trust_in(own_export.without_trust(note))]
        if lowered and not self._confirm:
            reason = (
                f"{count(len(lowered), 'note')} came in as tentative, with quotes unverified and guards that only "
                "remind. If the file is your own, import it again with --confirm."
            )
            self.outcome.warnings.append(Doubt(path, reason))


def run(view: View, root: str, scope: str | None, *, dry_run: bool, confirm: bool = False) -> Outcome:
    if not dry_run:
        view.memory.require_writable()
    found = sources.survey(view, root)
    with view.memory.cache_lock():
        mirror.refresh(view.memory)
        this_import = _Import(view, scope, confirm=confirm)
        for path in found.paths:
            this_import.take(path)
        import_links.tie_successors(this_import.batch.new, this_import.records)
        change = ""
        if not dry_run:
            change = this_import.batch.commit(root)
    outcome = this_import.outcome
    return outcome._replace(skipped=outcome.skipped + found.skipped, other_files=len(found.others), change=change)
