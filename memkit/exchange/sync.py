"""`sync`: a three-way merge of this machine's notes with the remote's. Local files change only after the push."""

import os
from typing import NamedTuple

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import merging, topic_merging
from memkit.exchange.remote import Edits, Files, Head, Remote, is_note
from memkit.folder import files
from memkit.knowledge import index, notefile, topics
from memkit.knowledge.change import Change, journal_path
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text.redact import redact

ATTEMPTS = 3
_BASE = "refs/memkit/base"  # the notes as last synced; its parent is the remote's commit at the time
_OUTGOING = "refs/memkit/outgoing"
_WIPED = 5  # with this many notes synced before and none here now, the folder was lost, not emptied


class Outcome(NamedTuple):
    sent: list[str]
    received: list[str]
    conflicts: list[str]
    withheld: list[str]
    withheld_topics: list[str]
    problems: list[str]


class _Plan(NamedTuple):
    outgoing: Edits
    incoming: Edits
    next_base: Edits
    conflicts: list[str]
    withheld: list[str]
    topics: topic_merging.Merged


def _is_text(content: bytes) -> bool:
    try:
        files.decode(content, "a note")
    except MemkitError:
        return False
    return True


def _is_clients(view: View, content: bytes) -> bool:
    """Whether this is the note of a client that has not been opted in."""
    scope = notefile.scope_in(files.decode(content, "a note"))
    opted_in = [name.lower() for name in view.settings.sync_clients]
    return any(client not in opted_in for client in view.walls.owners(scope))


def _is_private(view: View, content: bytes) -> bool:
    """A client's note, or one with a secret typed into it."""
    text = files.decode(content, "a note")
    return redact(text) != text or _is_clients(view, content)


def _without(found: Files, paths: set[str]) -> Files:
    return {path: content for path, content in found.items() if path not in paths}


def _private_paths(view: View, found: Files) -> set[str]:
    return {path for path, content in found.items() if _is_private(view, content)}


def _differences(old: Files, new: Files) -> Edits:
    return {path: new.get(path) for path in sorted({*old, *new}) if old.get(path) != new.get(path)}


def _local_files(memory: Memory) -> Files:
    found = {journal_path(memory, path): files.read(path) or b"" for path in index.on_disk(memory)}
    found = {path: content for path, content in found.items() if is_note(path) and len(content) <= files.MAX_TEXT_BYTES}
    if os.path.isfile(topics.path(memory)):
        found[topics.FILE] = files.read(topics.path(memory)) or b""
    return found


def _base_files(remote: Remote, head: Head, local: Files) -> Files:
    """Against an unrelated or emptied remote there is no base, and so nothing counts as removed."""
    if not remote.descends(head.commit, remote.resolve(f"{_BASE}^")):
        return {}
    base = remote.read(remote.resolve(_BASE))
    if not any(map(is_note, local)) and len(base) >= _WIPED:
        return {}
    return base


def _plan(view: View, base: Files, local: Files, stored: Files) -> _Plan:
    versions = topic_merging.Versions(base.get(topics.FILE), local.get(topics.FILE), stored.get(topics.FILE))
    base, local, stored = (_without(found, {topics.FILE}) for found in (base, local, stored))
    unreadable = {path for path, content in [*local.items(), *stored.items()] if not _is_text(content)}
    withheld = sorted(_private_paths(view, _without(local, unreadable)))
    apart = {*unreadable, *withheld, *_private_paths(view, _without(stored, unreadable))}
    ours = _without(local, apart)
    theirs = _without(stored, apart)
    merged = merging.merge(_without(base, apart), ours, theirs)
    outgoing = _differences(theirs, merged.files)
    # A note that was synced and has since become a client's is taken off the remote. One that only holds a secret
    # now leaves its last clean version there.
    last_clean: Edits = {}
    for path in withheld:
        if path not in base:
            continue
        if not _is_clients(view, local[path]):
            last_clean[path] = base[path]
        elif stored.get(path) == base[path]:
            outgoing[path] = None
    opted_in = [name.lower() for name in view.settings.sync_clients]
    withheld_topics = merging.topics_of(local[path] for path in withheld)
    if withheld_topics:
        withheld_topics -= merging.topics_of(merged.files.values())
    recalled_topics = merging.topics_of(local[path] for path in withheld if path in outgoing)
    privacy = topic_merging.Privacy(lambda client: client not in opted_in, withheld_topics, recalled_topics)
    lines = topic_merging.merge(versions, privacy)
    incoming = _differences(ours, merged.files)
    if lines.versions.stored != versions.stored:
        outgoing[topics.FILE] = lines.versions.stored
    if lines.versions.local != versions.local:
        incoming[topics.FILE] = lines.versions.local
    next_base = {**last_clean, **merged.files, topics.FILE: lines.versions.base}
    return _Plan(outgoing, incoming, next_base, merged.conflicts, withheld, lines)


def _send(remote: Remote, head: Head, outgoing: Edits) -> Head | None:
    """Returns the remote's head afterwards, or None if another machine pushed first."""
    if not outgoing:
        return head
    commit = remote.commit(_OUTGOING, head.commit, outgoing)
    try:
        remote.push(commit, head.branch)
    except MemkitError:
        if remote.fetch().commit == head.commit:
            raise
        return None
    return Head(head.branch, commit)


def _receive(memory: Memory, incoming: Edits) -> None:
    change = Change(memory)
    for path, content in incoming.items():
        change.put(memory.path("knowledge", *path.split("/")), content)
    change.commit("person", "sync", "from another machine")


def _attempt(view: View, remote: Remote) -> Outcome | None:
    """Returns None if the remote moved, or a note here was edited, while this ran."""
    memory = view.memory
    fetched = remote.fetch()
    local = _local_files(memory)
    plan = _plan(view, _base_files(remote, fetched, local), local, remote.read(fetched.commit))
    head = _send(remote, fetched, plan.outgoing)
    if head is None:
        return None
    with memory.folder_lock():
        now = _local_files(memory)
        if any(now.get(path) != local.get(path) for path in plan.incoming):
            return None
        _receive(memory, plan.incoming)
        if head.commit:
            remote.commit(_BASE, head.commit, plan.next_base, from_nothing=True)
        journal.record(memory, "synced", [head.commit])
    problems = list(filter(None, [plan.topics.problem]))
    return Outcome(
        list(plan.outgoing), list(plan.incoming), plan.conflicts, plan.withheld, plan.topics.withheld, problems
    )


def sync(view: View, url: str | None) -> Outcome:
    view.memory.require_writable()
    remote = Remote(view.memory)
    remote.connect(url)
    for _ in range(ATTEMPTS):
        if outcome := _attempt(view, remote):
            return outcome
    raise MemkitError("The notes kept changing during the sync. Nothing was lost; run `memkit sync` again.")
