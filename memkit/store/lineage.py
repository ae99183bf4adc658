"""A note's earlier paths and ids.

A person renames or moves a note without telling memkit. The journal then has one trail of changes that breaks off, and
a file or another trail that comes from nowhere. The two are one note if they have the same title, body or quotes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.note import NOTE_ENDINGS, id_of
from memkit.store import journal, notes, versions
from memkit.store.memory import Memory
from memkit.store.versions import FileChange
from memkit.text import markdown, words

_LOADED = "lineage"
_PARTS = r"(?s)\A\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|\Z)(.*)"
_TITLE = r"(?im)^title[ \t]*:(.*)"
_QUOTE = r"(?im)\bquote[ \t]*:(.*?)(?:, (?:session|date|verified):|$)"
_SHORTEST_BODY = 8  # in words. Different notes can have the same short one.


class Entry(NamedTuple):
    """One file in one change."""

    change: str
    path: str


class Past(NamedTuple):
    """All that the journal has of one note."""

    ids: set[str]
    entries: set[Entry]
    texts: list[str]


class _Step(NamedTuple):
    number: int  # of the change, in the order of the journal
    change: str
    file: FileChange


class _Trail:
    """The changes to one note while it kept one path. A file that the journal does not know has none."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.steps: list[_Step] = []
        self.is_on_disk = False
        self.next: _Trail | None = None

    def was_deleted(self) -> bool:
        return bool(self.steps) and self.steps[-1].file.after.content is None

    def last_text(self) -> str:
        last = self.steps[-1].file
        return last.after.text or last.before.text

    def final(self) -> "_Trail":
        trail = self
        while trail.next:
            trail = trail.next
        return trail


def _fingerprints(text: str) -> set[str]:
    """The parts by which a note is recognised under another name.

    The text is not parsed as YAML, which hooks may not load.
    """
    front, body = "", text
    if parts := re.match(_PARTS, text):
        front, body = parts.groups()
    titles = re.findall(_TITLE, front) or [markdown.first_heading(body)]
    quotes = re.findall(_QUOTE, front)
    found = set()
    if title := words.normal(titles[0]):
        found.add(f"title {title}")
    if quotes:
        found.add(f"quotes {words.normal(' '.join(quotes))}")
    if len(words.words(body)) >= _SHORTEST_BODY:
        found.add(f"body {words.normal(body)}")
    if whole := words.normal(text):
        found.add(f"whole {whole}")
    return found


def _steps(memory: Memory) -> Iterator[_Step]:
    events = journal.changes_with_files(memory)
    seen = set()
    for number, event in enumerate(sorted(events, key=lambda event: str(event["time"]))):
        for file in versions.files_of(event):
            entry = Entry(event["id"], file.path)
            if entry not in seen and file.path.lower().endswith(NOTE_ENDINGS):
                seen.add(entry)
                yield _Step(number, entry.change, file)


def _trails(memory: Memory) -> list[_Trail]:
    trails = []
    latest: dict[str, _Trail] = {}
    for step in _steps(memory):
        trail = latest.get(step.file.path)
        is_new_file = step.file.before.content is None
        if not trail or is_new_file != trail.was_deleted():  # the file came or went behind the journal's back
            trail = latest[step.file.path] = _Trail(step.file.path)
            trails.append(trail)
        trail.steps.append(step)
    for full_path in sorted(notes.signatures(memory)):
        path = memory.name_in_knowledge(full_path)
        trail = latest.get(path)
        if not trail or trail.was_deleted():
            trail = _Trail(path)
            trails.append(trail)
        trail.is_on_disk = True
    return trails


def _first_text(memory: Memory, trail: _Trail) -> str:
    if trail.steps:
        first = trail.steps[0].file
        return first.before.text or first.after.text
    try:
        return files.read_text(memory.path("knowledge", *trail.path.split("/")))
    except (MemkitError, OSError):
        return ""


def _may_follow(earlier: _Trail, later: _Trail) -> bool:
    last = earlier.steps[-1]
    if not later.steps:
        return not earlier.was_deleted()
    first = later.steps[0]
    if first.file.before.content is None:  # a sync brings a rename as one change, which deletes and creates
        return earlier.was_deleted() and last.number == first.number
    return not earlier.was_deleted() and last.number < first.number


def _link(memory: Memory, trails: list[_Trail]) -> None:
    """Join each trail that breaks off to the one that is most like it."""
    ends = {number: trail for number, trail in enumerate(trails) if not trail.is_on_disk}
    ends_by_fingerprint = defaultdict(list)
    for number, trail in ends.items():
        for fingerprint in _fingerprints(trail.last_text()):
            ends_by_fingerprint[fingerprint].append(number)
    deletions = {trail.steps[-1].number for trail in ends.values() if trail.was_deleted()}
    any_vanished = any(not trail.was_deleted() for trail in ends.values())

    likeness: dict[tuple[int, int], int] = defaultdict(int)
    for number, trail in enumerate(trails):
        was_created = bool(trail.steps) and trail.steps[0].file.before.content is None
        if was_created and trail.steps[0].number not in deletions:
            continue
        if not was_created and not any_vanished:
            continue
        for fingerprint in _fingerprints(_first_text(memory, trail)):
            for end in ends_by_fingerprint.get(fingerprint, []):
                if _may_follow(ends[end], trail):
                    likeness[end, number] += 1

    taken = set()
    for end, start in sorted(likeness, key=lambda pair: (-likeness[pair], pair)):
        if not ends[end].next and start not in taken:
            ends[end].next = trails[start]
            taken.add(start)


class Lineage:
    def __init__(self, trails: list[_Trail]) -> None:
        self._trails = trails
        self._renamed = {(step.change, trail.path): trail for trail in trails if trail.next for step in trail.steps}
        self._ids_now = {
            (change, id_of(path)): id_of(trail.final().path) for (change, path), trail in self._renamed.items()
        }

    def id_now(self, change: str, id: str) -> str:
        """The current id of the note that had this id in this change."""
        return self._ids_now.get((change, id), id)

    def earlier_ids(self, id: str) -> list[str]:
        return list(dict.fromkeys(old for (_, old), now in self._ids_now.items() if now == id and old != id))

    def path_to_undo(self, change: str, path: str) -> str:
        """Where a person has since moved the file. A rename that is in the journal has to be undone first."""
        trail = self._renamed.get((change, path))
        while trail and trail.next and not trail.was_deleted():
            trail = trail.next
            path = trail.path
        return path

    def past_of(self, path: str, text: str) -> Past:
        """The past of this note, and of any deleted note that had its path or title and so holds the same words."""
        own = [trail for trail in self._trails if trail.final().is_on_disk and trail.final().path == path]
        paths = {path, *(trail.path for trail in own)}
        texts = [text, *(trail.last_text() for trail in own if trail.steps)]
        titles = {one for text in texts for one in _fingerprints(text) if one.startswith(("title ", "whole "))}
        gone = [trail for trail in self._trails if not trail.final().is_on_disk]
        alike = {trail.final() for trail in gone if trail.path in paths or titles & _fingerprints(trail.last_text())}
        steps = [step for trail in self._trails if trail in own or trail.final() in alike for step in trail.steps]
        stored = [version for step in steps for version in (step.file.before, step.file.after)]
        return Past(
            ids={id_of(path), *(id_of(step.file.path) for step in steps)},
            entries={Entry(step.change, step.file.path) for step in steps},
            texts=[version.text for version in stored if version.content],
        )


def load(memory: Memory) -> Lineage:
    """The notes must have been indexed, as the cache says which files there are."""

    def trace() -> Lineage:
        trails = _trails(memory)
        _link(memory, trails)
        return Lineage(trails)

    return memory.once(_LOADED, trace)


def unload(memory: Memory) -> None:
    """Have the next `load` read the journal again, after a change was recorded or removed."""
    memory.unload(_LOADED)
