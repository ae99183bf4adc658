"""`forget`: the one thing in memkit that destroys. It rewrites summaries, notes and the journal."""

from __future__ import annotations

import base64
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from memkit.capture import catch_up, sessions, summary
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.knowledge import index, notefile, store
from memkit.knowledge.note import Note, earned_maturity
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text import jsontext, words
from memkit.text.digests import digest

MIN_WORDS = 4  # a shorter title or quote is too common to hunt for, except in the sessions that the note came from
MIN_BODY_WORDS = 8  # and a body's short lines are commands and stock phrases
OUT_OF_REACH = (
    "memkit cannot reach the host's own transcripts, the git history and other machines of a synced folder, "
    "copies shared into repositories, exports, reports or backups."
)
Entry = dict[str, Any]


@dataclass
class Forgotten:
    items: int = 0  # of summaries
    quotes: int = 0  # in notes
    still_in: list[str] = field(default_factory=list)  # ids of the notes whose own text holds the same words


def _holds(text: str, phrases: set[str], shortest: int = MIN_WORDS) -> bool:
    normal = f" {words.normal(text)} "
    return any(phrase.count(" ") >= shortest - 1 and f" {phrase} " in normal for phrase in phrases)


def _without(text: str, unwanted: Callable[[Entry], bool], id: str) -> str:
    """A note's text without some evidence, and without links to the note with this id."""
    try:
        meta = notefile.frontmatter(text, "a note")[0]
    except MemkitError:
        return text
    edits: dict[str, Any] = {}
    kept = [entry for entry in meta.get("evidence", []) if not unwanted(entry)]
    if kept != meta.get("evidence", []):
        edits["evidence"] = kept or None
        if meta.get("maturity") == "established":
            edits["maturity"] = earned_maturity(meta.get("type", ""), kept)
    if id in meta.get("supersedes", []):
        edits["supersedes"] = [other for other in meta["supersedes"] if other != id] or None
    if id and meta.get("superseded_by") == id:
        edits["superseded_by"] = None
    return notefile.rewrite(text, "a note", edits) if edits else text


def _text(packed: Any) -> str:
    if isinstance(packed, dict):
        return str(packed.get("redacted") or files.decode(base64.b64decode(packed.get("base64", "")), "a note"))
    return files.decode(packed.encode(), "a note") if packed else ""


def _rewrite_journal(memory: Memory, keys: set[str], gone: str, clean: Callable[[str], str], phrases: set[str]) -> None:
    """Drop what is filed under `keys` or is a version of the file `gone`, and clean the versions of other notes."""
    for path in journal.days(memory):
        lines = []
        for event in journal.parse(files.read(path) or b""):
            touched = not keys.isdisjoint(event["keys"])
            event["keys"] = [key for key in event["keys"] if key not in keys]
            if "files" in event:
                event["files"] = [file for file in event["files"] if file["path"] != gone]
            for file, side in [(file, side) for file in event.get("files", []) for side in ("before", "after")]:
                if (cleaned := clean(text := _text(file[side]))) != text:
                    file[side], touched = store.pack(cleaned.encode()), True
            for name in ("reason", "summary"):
                if name in event and (touched or _holds(event[name], phrases)):
                    event[name] = ""
            if event["keys"]:
                lines.append(jsontext.dumps(event) + "\n")
        if (content := "".join(lines).encode("utf-8", "replace")) != files.read(path):
            files.write(path, content)


def _clean_notes(memory: Memory, clean: Callable[[str], str], phrases: set[str], result: Forgotten) -> None:
    for note in index.notes(memory, "origin = ''"):
        if os.path.exists(note.path) and (note.evidence or note.meta.keys() & {"supersedes", "superseded_by"}):
            if (cleaned := clean(text := files.read_text(note.path))) != text:
                files.write(note.path, cleaned.encode())
                result.quotes += len(note.evidence) - len(notefile.parse(cleaned, note.path, note.type).evidence)
        if os.path.exists(note.path) and _holds(f"{note.title} {note.body}", phrases):
            result.still_in.append(note.id)
    for entry in files.entries(memory.path("drafts")):
        if entry.is_file() and _holds((files.read(entry.path) or b"").decode("utf-8", "replace"), phrases):
            files.remove(entry.path)


def _finish(memory: Memory) -> None:
    for name in ("memkit.log", "memkit.log.1"):
        files.remove(memory.path("cache", name))
    files.remove(memory.path("report.html"))
    shutil.rmtree(memory.path("cache", "live"), ignore_errors=True)
    memory.empty_cache()
    index.refresh(memory)
    index.write_listing(memory)


def note(memory: Memory, target: Note) -> Forgotten:
    """Remove a note, every version of it, and the captured messages that it quotes or that repeat it."""
    store.require_own(memory, target)
    result = Forgotten()
    gone = os.path.relpath(target.path, memory.path("knowledge")).replace(os.sep, "/")
    with memory.folder_lock():
        sessions.refresh(memory)
        events = [event for day in journal.days(memory) for event in journal.parse(files.read(day) or b"")]
        texts = [
            _text(file[side])
            for event in events
            for file in event.get("files", [])
            if file["path"] == gone
            for side in ("before", "after")
        ]
        versions = [target, *filter(None, (_parsed(text, target) for text in texts if text))]
        entries = [entry for version in versions for entry in version.evidence]
        lines = [
            text for version in versions for text in version.body.split("\n") if len(text.split()) >= MIN_BODY_WORDS
        ]
        written = [*lines, *(version.title for version in versions)]
        own_sessions = {entry.get("session") for entry in entries}
        phrases = {words.normal(text) for text in [*written, *(entry.get("quote", "") for entry in entries)]} - {""}
        refs = {entry["ref"] for entry in entries if "ref" in entry}
        rewritten = {}
        for path in files.signatures(memory.path("sessions"), (".md",)):
            values, items = summary.parse(files.read(path) or b"")
            shortest = 2 if values["session"] in own_sessions else MIN_WORDS
            lost = {
                item.ref
                for item in items
                if item.ref in refs or _holds(f"{item.text} {item.details.context}", phrases, shortest)
            }
            if lost:
                refs |= lost
                result.items += len(lost)
                rewritten[path] = summary.header(values) + summary.render(
                    [item for item in items if item.ref not in lost]
                )
        # The tombstone comes first, so that a crash cannot let capture bring anything back.
        journal.append_unlocked(memory, "forgotten", [digest(f"note {target.id}"), *sorted(refs)])
        for path, text in rewritten.items():
            files.write(path, text.encode())

        def clean(text: str) -> str:
            return _without(text, lambda entry: _holds(entry.get("quote", ""), phrases), target.id)

        _rewrite_journal(memory, {target.id}, gone, clean, phrases)
        files.remove(target.path)
        _clean_notes(memory, clean, phrases, result)
    _finish(memory)
    return result


def _parsed(text: str, like: Note) -> Note | None:
    try:
        return notefile.parse(text, like.path, like.type)
    except MemkitError:
        return None


def whole_sessions(memory: Memory, ids: dict[str, str]) -> Forgotten:
    """Remove summaries, and the quotes that notes took from them. `ids` is by path, relative to `sessions/`."""
    with memory.folder_lock():
        items = [item for path in ids for item in summary.parse(files.read(memory.path("sessions", path)) or b"")[1]]
        result = Forgotten(len(items))
        said = [f" {words.normal(item.text)} " for item in items if item.kind in ("said", "script")]
        refs = {item.ref for item in items} | catch_up.held_refs(memory, list(ids.values()))
        journal.append_unlocked(memory, "forgotten", [*map(digest, ids.values()), *sorted(refs)])

        def taken(entry: Entry) -> bool:
            if entry.get("session"):
                return entry["session"] in ids.values() or (
                    "ref" not in entry and any(id.startswith(entry["session"]) for id in ids.values())
                )
            return bool(quote := words.normal(entry.get("quote", ""))) and any(f" {quote} " in text for text in said)

        quoted = [entry for one in index.notes(memory) for entry in one.evidence if taken(entry)]
        phrases = {words.normal(entry.get("quote", "")) for entry in quoted} - {""}
        _rewrite_journal(memory, set(ids.values()), "", lambda text: _without(text, taken, ""), phrases)
        _clean_notes(memory, lambda text: _without(text, taken, ""), phrases, result)
        for path in ids:
            files.remove(memory.path("sessions", path))
    _finish(memory)
    return result
