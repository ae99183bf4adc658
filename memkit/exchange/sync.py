"""`sync`: a three-way merge of this machine's notes with the remote's. Local files change only after the push."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass, field
from typing import Any

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange.remote import Files, Remote, is_note
from memkit.folder import files
from memkit.knowledge import evidence, index, notefile
from memkit.knowledge.store import Change
from memkit.store import journal
from memkit.text.digests import digest_bytes
from memkit.text.merging import merge
from memkit.text.redact import redact

ATTEMPTS = 3
_BASE = "refs/memkit/base"  # the notes as last synced; its parent is the remote's commit at the time
_WIPED = 5  # with this many notes synced before and none here now, the folder was lost, not emptied


@dataclass
class Outcome:
    sent: list[str] = field(default_factory=list)
    received: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)


def _clients(view: View, content: bytes) -> bool:
    """Whether this is the note of a client that has not been opted in."""
    text = files.decode(content, "a note")
    allowed = [name.lower() for name in view.config["sync_clients"]]
    return any(client not in allowed for client in view.owners(notefile.scope_in(text)))


def _private(view: View, content: bytes) -> bool:
    """A client's note, or one with a secret typed into it."""
    text = files.decode(content, "a note")
    return redact(text) != text or _clients(view, content)


def _texts(found: Files) -> Files:
    """Without the files that are not text at all."""
    kept = {}
    for path, content in found.items():
        with contextlib.suppress(MemkitError):
            files.decode(content, path)
            kept[path] = content
    return kept


def _value(key: str, base: Any, ours: Any, theirs: Any) -> Any:
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours
    if key == "evidence":  # what either side removed stays removed: it may have been forgotten
        removed = [entry for entry in base or [] if entry not in (ours or []) or entry not in (theirs or [])]
        return [entry for entry in evidence.joined(theirs or [], ours or []) if entry not in removed]
    if key in ("cues", "supersedes"):
        return list(dict.fromkeys([*(theirs or []), *(ours or [])]))
    if key in ("created", "confirmed", "imported") and ours and theirs:
        return min(ours, theirs)
    raise MemkitError(f"both changed {key}")


def _combined(base: bytes | None, ours: bytes, theirs: bytes) -> bytes | None:
    """Both machines' edits, key by key and line by line, or None if they collide."""
    try:
        texts = [files.decode(content or b"", "a note") for content in (base, ours, theirs)]
        metas, bodies = zip(*(notefile.frontmatter(text, "a note") for text in texts), strict=True)
        meta = {key: _value(key, *(one.get(key) for one in metas)) for key in {**metas[1], **metas[2]}}
        body = merge(*bodies)
        return (
            None
            if body is None
            else notefile.rewrite(texts[2], "a note", meta, None if body == bodies[2] else body).encode()
        )
    except MemkitError:
        return None


def _for_review(content: bytes, supersedes: list[str]) -> bytes:
    text = files.decode(content, "a note")
    marks = {
        "status": "proposed",
        "conflict": "changed on two machines",
        **({"supersedes": supersedes} if supersedes else {}),
    }
    try:
        return notefile.rewrite(text, "a note", marks).encode()
    except MemkitError:
        return content


def _merge(base: Files, ours: Files, theirs: Files, outcome: Outcome) -> Files:
    merged: dict[str, bytes | None] = {}
    for path in sorted({*base, *ours, *theirs}):
        old, mine, other = base.get(path), ours.get(path), theirs.get(path)
        if old in (mine, other) or mine == other:
            merged[path] = other if mine == old else mine
        elif mine is None or other is None:  # removed on one machine and edited on the other
            merged[path] = _for_review(mine or other or b"", [])
            outcome.conflicts.append(path)
        elif combined := _combined(old, mine, other):
            merged[path] = combined
        else:
            stem = os.path.splitext(path)[0]
            merged[path] = other
            merged[f"{stem}-conflict-{digest_bytes(mine)[:6]}.md"] = _for_review(mine, [os.path.basename(stem)])
            outcome.conflicts.append(path)
    return {path: content for path, content in merged.items() if content is not None}


def _differences(old: Files, new: Files) -> dict[str, bytes | None]:
    return {path: new.get(path) for path in sorted({*old, *new}) if old.get(path) != new.get(path)}


def _local(view: View) -> Files:
    root = view.memory.path("knowledge")
    found = {path[len(root) + 1 :].replace(os.sep, "/"): files.read(path) or b"" for path in index.on_disk(view.memory)}
    return {path: content for path, content in found.items() if is_note(path) and len(content) <= files.MAX_TEXT_BYTES}


def _round(view: View, remote: Remote) -> Outcome | None:
    """Returns None if the remote moved while this ran."""
    memory, outcome = view.memory, Outcome()
    branch, head = remote.fetch()
    local, stored = _local(view), remote.read(head)
    unreadable = {path for one in (local, stored) for path in one.keys() - _texts(one).keys()}
    # Against an unrelated or emptied remote there is no base, and so nothing counts as removed.
    base = remote.read(remote.resolve(_BASE)) if remote.descends(head, remote.resolve(f"{_BASE}^")) else {}
    base = {} if not local and len(base) >= _WIPED else base
    outcome.withheld = sorted(
        path for path, content in local.items() if path not in unreadable and _private(view, content)
    )
    apart = {
        *outcome.withheld,
        *(path for path, content in stored.items() if path in unreadable or _private(view, content)),
    }
    apart |= unreadable
    before, ours, theirs = (
        {path: content for path, content in one.items() if path not in apart} for one in (base, local, stored)
    )
    merged = _merge(before, ours, theirs, outcome)
    # A note that was synced and has since become a client's is taken off the remote. One that only holds a secret
    # now leaves its last clean version there.
    resting = {path: base[path] for path in outcome.withheld if path in base}
    recalled = [path for path in resting if _clients(view, local[path]) and stored.get(path) == base[path]]
    outgoing = _differences(theirs, merged) | dict.fromkeys(recalled)
    resting = {path: content for path, content in resting.items() if not _clients(view, local[path])}
    if outgoing:
        commit = remote.commit("refs/memkit/outgoing", head, outgoing)
        try:
            remote.push(commit, branch)
        except MemkitError:
            if remote.fetch()[1] == head:
                raise
            return None
        head = commit
    with memory.folder_lock():
        change, incoming = Change(memory), _differences(ours, merged)
        now = _local(view)
        if any(now.get(path) != local.get(path) for path in incoming):
            return None
        change.contents = {memory.path("knowledge", *path.split("/")): content for path, content in incoming.items()}
        change.commit("person", "sync", "from another machine")
        if head:
            remote.commit(_BASE, head, {**resting, **merged}, from_nothing=True)
        journal.record(memory, "synced", [head])
    outcome.sent, outcome.received = list(outgoing), list(incoming)
    return outcome


def sync(view: View, url: str | None) -> Outcome:
    view.memory.require_writable()
    remote = Remote(view.memory)
    remote.connect(url)
    for _ in range(ATTEMPTS):
        if outcome := _round(view, remote):
            return outcome
    raise MemkitError("The notes kept changing during the sync. Nothing was lost; run `memkit sync` again.")
