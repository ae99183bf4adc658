"""The summaries on disk, kept in step with their mirror in the cache."""

import os

from memkit.capture import summary
from memkit.folder import files
from memkit.store import session_index
from memkit.store.memory import Memory
from memkit.store.session_index import Header
from memkit.text import clock
from memkit.transcripts.items import Item

_BOOKKEEPING = ("place", "delivered")  # items that are not worth a summary by themselves


def _mirror(memory: Memory, path: str) -> int | None:
    """Bring one summary's mirror up to date. Returns its row, if it exists."""
    full_path = memory.path("sessions", path)
    signature = files.signature(full_path)
    known = session_index.mirrored(memory, path)
    if known and known.signature == signature:
        return known.row
    if known:
        session_index.drop_session(memory, known.row)
    if not signature:
        return None
    header, items = summary.parse(files.read(full_path) or b"")
    row = session_index.insert_session(memory, path, header)
    session_index.insert_items(memory, row, items, signature)
    return row


def refresh(memory: Memory, deadline: clock.Deadline | None = None) -> bool:
    """Mirror the summaries that the cache lacks. Returns False if time ran out first."""
    folder = memory.path("sessions")
    on_disk = files.signatures(folder, (".md",))
    found = {path.removeprefix(folder + os.sep): signature for path, signature in on_disk.items()}
    for path in files.changed(found, session_index.signatures(memory)):
        if deadline and deadline.passed():
            return False
        with memory.cache_lock():
            _mirror(memory, path)
    if not memory.mark("mirrored"):
        memory.set_mark("mirrored", True)
    return True


def unseen(memory: Memory, items: list[Item]) -> list[Item]:
    """The items that no summary has yet, and that were never forgotten."""
    markers = {item.details.twin or item.ref: item.details.of for item in items if item.kind == "delivered"}
    seen = session_index.kept_or_forgotten(memory, [*(item.ref for item in items), *markers])
    kept_from_a_copy = [said for marker, said in markers.items() if marker in seen]
    seen.update(kept_from_a_copy)
    fresh = []
    for item in items:
        if item.ref not in seen:
            seen.add(item.ref)
            fresh.append(item)
    return fresh


def append(memory: Memory, header: Header, items: list[Item]) -> bool:
    """Add new items to a session's summary, under the lock. Returns whether there were any."""
    if not items:
        return False
    path = os.path.join(header.host, f"{files.safe_name(header.session)}.md")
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
    session_index.insert_items(memory, row, items, files.signature(full_path))
    return True
