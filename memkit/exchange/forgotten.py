"""Keeping what `forget` removed from coming back by way of another machine."""

from collections.abc import Iterable

from memkit.exchange import merging, moves
from memkit.exchange.marks import ForgottenMark
from memkit.exchange.remote import Files
from memkit.folder.note import Evidence, id_of
from memkit.knowledge import forgetting
from memkit.knowledge.change import slug
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text.digests import digest, digest_bytes, note_tombstone


def _mark(path: str, content: bytes) -> ForgottenMark:
    return ForgottenMark(digest(path), digest_bytes(content))


def _names(path: str, content: bytes) -> set[str]:
    """The digests of a note's path and of its identity, since another machine may have it under another path."""
    return {digest(name) for name in (path, moves.identity(content)) if name}


def _has_tombstones(content: bytes, tombstones: set[str]) -> bool:
    """Whether its first id, or all its quotes, were forgotten. The journal may never have known its synced name."""
    note = merging.parsed("", content)
    if not note:
        return False
    refs = {entry.ref for entry in note.evidence if entry.ref}
    return note_tombstone(slug(note.title)) in tombstones or bool(refs and refs <= tombstones)


def since_last_sync(memory: Memory, last_synced: Files, local: Files) -> frozenset[ForgottenMark]:
    """Marks for the notes that were forgotten here since the last sync.

    `forget` takes a note's changes out of the journal, so a note that has changes there was made again afterwards.
    """
    since = ""
    if synced := journal.last(memory, "synced"):
        since = synced.time
    tombstones = {event.key for event in journal.events(memory, "forgotten", since=since)}
    if not tombstones:
        return frozenset()
    found: set[ForgottenMark] = set()
    for path in last_synced.keys() - local.keys() - moves.between(last_synced, local).keys():
        id = id_of(path)
        content = last_synced[path]
        is_forgotten = note_tombstone(id) in tombstones or _has_tombstones(content, tombstones)
        if is_forgotten and not journal.has(memory, "change", id):
            found.update(ForgottenMark(name, digest_bytes(content)) for name in _names(path, content))
    return frozenset(found)


def paths_among(marks: Iterable[ForgottenMark], found: Files) -> set[str]:
    marked = {mark.path for mark in marks}
    if not marked:
        return set()
    return {path for path, content in found.items() if not marked.isdisjoint(_names(path, content))}


def copies(marks: frozenset[ForgottenMark], last_synced: Files, found: Files) -> Files:
    """The files that hold a forgotten note. A new note of the same name is not among them."""
    marked = paths_among(marks, found)
    return {
        path: content
        for path, content in found.items()
        if path in marked and (_mark(path, content) in marks or content == last_synced.get(path))
    }


def still_gone(marks: frozenset[ForgottenMark], remote: Files, merged: Files) -> frozenset[ForgottenMark]:
    """The marks to keep: those whose note has not been made again."""
    present = set(map(digest, merged))
    for path, content in merged.items():
        if content != remote.get(path):
            present |= _names(path, content)
    return frozenset(mark for mark in marks if mark.path not in present)


def is_reworded(path: str, before: bytes, after: bytes) -> bool:
    """Filing and upkeep also edit a note, but they are no reason to bring it back."""
    old = merging.parsed(path, before)
    new = merging.parsed(path, after)
    if not old or not new:
        return before != after
    return (old.title, old.body) != (new.title, new.body)


def _evidence_in(found: Files) -> list[Evidence]:
    notes = [merging.parsed(path, content) for path, content in found.items()]
    return [entry for note in notes if note for entry in note.evidence]


def without_quotes(memory: Memory, local: Files, merged: Files) -> Files:
    """The merged notes, less the evidence that was forgotten here and that another machine still had."""
    tombstones = journal.keys(memory, "forgotten")
    if not tombstones:
        return merged
    arriving = {path: content for path, content in merged.items() if content != local.get(path)}
    unwanted = [
        entry
        for entry in _evidence_in(arriving)
        if entry.ref in tombstones or (entry.session and digest(entry.session) in tombstones)
    ]
    if not unwanted:
        return merged
    spared = _evidence_in(local)  # other words of a message that a forgotten note quoted
    cleaned = dict(merged)
    for path, content in arriving.items():
        note = merging.parsed(path, content)
        if not note:
            continue
        kept = forgetting.without_evidence(note, lambda entry: entry in unwanted and entry not in spared)
        cleaned[path] = merging.edited(content, note, kept)
    return cleaned


def without_links(memory: Memory, local: Files, merged: Files) -> Files:
    """The merged notes, less another machine's links to a note that was forgotten here. An id spells out a title."""
    tombstones = journal.keys(memory, "forgotten")
    if not tombstones:
        return merged
    present = {id_of(path) for path in (*local, *merged)}
    cleaned = dict(merged)
    for path, content in merged.items():
        if content == local.get(path):
            continue
        if note := merging.parsed(path, content):
            absent = set(note.links) - present
            unwanted = {id for id in absent if note_tombstone(id) in tombstones}
            cleaned[path] = merging.edited(content, note, note.without_links(unwanted))
    return cleaned
