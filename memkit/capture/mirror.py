"""The summaries on disk, kept in step with their mirror in the cache."""

import os

from memkit.capture import summary
from memkit.folder import files
from memkit.store import checkouts, places, session_index
from memkit.store.memory import Memory
from memkit.store.places import Place
from memkit.store.session_index import Header
from memkit.text import clock
from memkit.transcripts.items import Item

_BOOKKEEPING = ("place", "delivered")  # items that are not worth a summary by themselves


def _places_of(memory: Memory, header: Header, place: Item) -> list[Place]:
    details = place.details
    if details.project or place.text == header.cwd:
        ids = [details.project or header.project, *details.parents.splitlines()]
        return [Place(id, place.text) for id in ids]
    # The first release did not store the project of a folder that a session moved to. So it is worked out now.
    from memkit.capture import settling

    project = settling.known_project(memory, place.text, details.branch)
    if not project:
        return [Place(place.text, place.text)]
    if project.git_dir and not memory.unwritable:
        checkouts.record(memory, project)
    return [Place(id, place.text) for id in (project.id, *project.parents)]


def _insert(memory: Memory, row: int, header: Header, items: list[Item], signature: str) -> None:
    session_index.insert_items(memory, row, items, signature)
    moves = [place for item in items if item.kind == "place" for place in _places_of(memory, header, item)]
    places.add_visits(memory, row, list({Place(header.project, header.cwd), *moves}))


def _mirror(memory: Memory, path: str) -> int | None:
    """Bring one summary's mirror up to date. Returns its row, if it exists."""
    full_path = memory.path("sessions", path)
    signature = files.signature(full_path)
    known = session_index.mirrored(memory, path)
    if known and known.signature == signature:
        return known.row
    from memkit.folder import strays  # the hook after a turn finds its summary unchanged

    if known:
        places.drop_visits(memory, known.row)
        session_index.drop_session(memory, known.row)
    if not signature or strays.is_conflict_copy(os.path.basename(path)):
        return None
    header, items = summary.parse(files.read(full_path) or b"")
    if original_of(memory, path, header):
        return None
    row = session_index.insert_session(memory, path, header)
    _insert(memory, row, header, items, signature)
    return row


def refresh(memory: Memory, deadline: clock.Deadline | None = None) -> bool:
    """Mirror the summaries that the cache lacks. Returns False if time ran out first."""
    from memkit.folder import strays

    folder = memory.path("sessions")
    on_disk = strays.without_copies(files.signatures(folder, (".md",)))
    found = {path.removeprefix(folder + os.sep): signature for path, signature in on_disk.items()}
    for path in files.changed(found, session_index.signatures(memory)):
        if deadline and deadline.passed():
            return False
        with memory.cache_lock():
            _mirror(memory, path)
    if not memory.mark("mirrored"):
        memory.set_mark("mirrored", True)
    return True


def _summary_path(host: str, session: str) -> str:
    return os.path.join(host, f"{files.safe_name(session)}.md")


def original_of(memory: Memory, path: str, header: Header) -> str | None:
    """The summary that this file repeats under another name, if there is one. Both paths are from `sessions/`."""
    own = _summary_path(header.host, header.session)
    if own.casefold() != path.casefold() and os.path.exists(memory.path("sessions", own)):
        return own
    return None


def stored_header(memory: Memory, host: str, session: str) -> Header | None:
    """The header of the session's summary, or None if it has no summary yet."""
    row = _mirror(memory, _summary_path(host, session))
    return None if row is None else session_index.header_at(memory, row)


def unseen(memory: Memory, items: list[Item]) -> list[Item]:
    """The items that no summary has yet, and that were never forgotten."""
    # If a `delivered` marker is known, its message was kept from another copy of the session, under another ref.
    message_by_marker = {item.details.twin or item.ref: item.details.of for item in items if item.kind == "delivered"}
    seen = session_index.kept_or_forgotten(memory, [*(item.ref for item in items), *message_by_marker])
    kept_from_a_copy = [message for marker, message in message_by_marker.items() if marker in seen]
    seen.update(kept_from_a_copy)
    fresh = []
    for item in items:
        if item.ref not in seen:
            seen.add(item.ref)
            fresh.append(item)
    return fresh


def remove(memory: Memory, header: Header, refs: set[str]) -> None:
    """Take these items out of a session's summary, if it has them. Call it under the lock."""
    if not refs:
        return
    path = _summary_path(header.host, header.session)
    stored = summary.parse(files.read(memory.path("sessions", path)) or b"")
    kept = [item for item in stored.items if item.ref not in refs]
    if len(kept) < len(stored.items):
        text = summary.render_header(stored.header) + summary.render_items(kept)
        files.write(memory.path("sessions", path), text.encode("utf-8", "replace"), durable=False)
        _mirror(memory, path)


def append(memory: Memory, header: Header, items: list[Item]) -> bool:
    """Add new items to a session's summary, and return whether there were any. Call it under the lock."""
    if not items:
        return False
    path = _summary_path(header.host, header.session)
    row = _mirror(memory, path)
    items = unseen(memory, items)
    if not items or (row is None and all(item.kind in _BOOKKEEPING for item in items)):
        return False
    full_path = memory.path("sessions", path)
    before = files.read(full_path) or summary.render_header(header).encode("utf-8", "replace")
    added = summary.render_items(items).encode("utf-8", "replace")
    files.write(full_path, before.rstrip(b"\n") + b"\n" + added, durable=False)
    if row is None:
        row = session_index.insert_session(memory, path, header)
    _insert(memory, row, header, items, files.signature(full_path))
    return True
