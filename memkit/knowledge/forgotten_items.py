"""Finding and removing what capture holds of something forgotten: in summaries, their conflict copies and cursors."""

import os
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memkit.access.sessions import Session
from memkit.capture import summary
from memkit.folder import files, strays
from memkit.folder.note import Note
from memkit.knowledge.phrases import MIN_WORDS, ForgottenPhrases
from memkit.store import session_index
from memkit.store.memory import Memory
from memkit.text import jsontext, words
from memkit.text.digests import digest
from memkit.text.redact import printable
from memkit.transcripts.items import Item
from memkit.transcripts.progress import load_progress

MIN_WORDS_IN_OWN_SESSIONS = 2  # in the sessions that the note came from, a short phrase is no coincidence

# Steering has the agent tell the person what it saved, in words of its own: "Saved for all projects: ...".
_ECHO = re.compile(r"\bSaved\b[^:\n]{0,60}:(.*)")
_SAVING_COMMANDS = ("memkit add", "memkit update")
_ECHO_SHARE = 0.75  # of an echo's terms, that must be the note's
_ECHO_TERMS = 2


class Found(NamedTuple):
    refs: set[str]
    paths: list[str]  # of the summaries that may hold them


def _echoes(text: str, terms: set[str]) -> bool:
    for told in _ECHO.findall(text):
        told_terms = set(words.terms(told))
        if len(told_terms & terms) >= max(_ECHO_TERMS, _ECHO_SHARE * len(told_terms)):
            return True
    return False


def _echo_refs(items: list[Item], refs: set[str], terms: set[str]) -> set[str]:
    """The refs of the replies that report saving the note.

    Such a reply has the note's words after "Saved", or it ends a turn that saved something and has an item to forget.
    """
    found = set()
    turn_loses_item = turn_saved = False
    for item in items:
        if item.kind == "reply":
            tells_of_saving = turn_saved or _ECHO.search(item.text)
            if (turn_loses_item and tells_of_saving) or _echoes(item.text, terms):
                found.add(item.ref)
            turn_loses_item = turn_saved = False
        elif item.ref in refs:
            turn_loses_item = True
        elif item.kind == "command" and item.text.startswith(_SAVING_COMMANDS):
            turn_saved = True
    return found


def _all_summaries(memory: Memory) -> list[str]:
    """Conflict copies too."""
    return list(files.signatures(memory.path("sessions"), (".md",)))


def _held_replies(memory: Memory) -> dict[str, Item]:
    """By session, its last words, if they are read but not yet in a summary."""
    cursors = map(load_progress, session_index.progress_with_reply(memory))
    return {
        progress.session: Item("reply", digest(progress.held_reply.key), "", progress.held_reply.text)
        for progress in cursors
        if progress.held_reply
    }


def of_note(memory: Memory, versions: list[Note], phrases: ForgottenPhrases) -> Found:
    """The items that the note quotes, that repeat it, or that tell of saving it."""
    evidence = [entry for version in versions for entry in version.evidence]
    own_sessions = {entry.session for entry in evidence if entry.session}
    refs = {entry.ref for entry in evidence if entry.ref}
    texts = [*(f"{version.title} {version.body}" for version in versions), *(entry.quote for entry in evidence)]
    terms = set(words.terms(" ".join(texts)))
    signs = [*(ref.encode() for ref in refs), *(jsontext.dumps(id).encode() for id in own_sessions)]
    held_replies = _held_replies(memory)
    refs.update(item.ref for item in held_replies.values() if phrases.are_in(item.text) or _echoes(item.text, terms))

    paths = []
    for path in _all_summaries(memory):
        data = files.read(path) or b""
        may_echo = b"Saved" in data and _echoes(data.decode("utf-8", "replace"), terms)
        if not (may_echo or any(sign in data for sign in signs) or phrases.may_be_in(data)):
            continue
        paths.append(path)
        header, items = summary.parse(data)
        if header.session in held_replies:
            items.append(held_replies[header.session])
        shortest = MIN_WORDS
        if header.session in own_sessions:
            shortest = MIN_WORDS_IN_OWN_SESSIONS
        refs.update(item.ref for item in items if phrases.are_in(f"{item.text} {item.details.context}", shortest))
        refs.update(_echo_refs(items, refs, terms))
    return Found(refs, paths)


def remove(found: Found) -> int:
    """Returns how many items went. One that a conflict copy also held counts once."""
    removed: set[str] = set()
    for path in found.paths:
        header, items = summary.parse(files.read(path) or b"")
        kept = [item for item in items if item.ref not in found.refs]
        if len(kept) < len(items):
            removed.update(item.ref for item in items if item.ref in found.refs)
            files.write(path, (summary.render_header(header) + summary.render_items(kept)).encode())
    return len(removed)


def summaries_of(memory: Memory, sessions: Sequence[Session]) -> list[str]:
    """The paths of these sessions' summaries. The copies come first, so that none outlives its original in a crash."""
    own = [memory.path("sessions", session.path) for session in sessions]
    ids = {session.id for session in sessions}
    mirrored = {memory.path("sessions", path) for path in session_index.signatures(memory)}
    copies = []
    for path in _all_summaries(memory):
        if path in mirrored:
            continue
        folder, name = os.path.split(path)
        header, _ = summary.parse(files.read(path) or b"")
        if header.session in ids or os.path.join(folder, strays.original_name(name)) in own:
            copies.append(path)
    return copies + own


def held_refs(memory: Memory, sessions: Collection[str]) -> set[str]:
    return {item.ref for session, item in _held_replies(memory).items() if session in sessions}


def drop_held_words(memory: Memory, refs: Collection[str], phrases: ForgottenPhrases) -> None:
    """A cursor holds the unfinished turn of its transcript. Drop the parts of it that hold something forgotten."""
    with_reply = set(session_index.progress_with_reply(memory))
    for source, text in session_index.progress_by_source(memory).items():
        if text not in with_reply and not phrases.may_be_in(text.encode()):
            continue
        progress = load_progress(text)
        reply = progress.held_reply
        if reply and (digest(reply.key) in refs or phrases.are_in(reply.text)):
            progress.held_reply = None
        progress.calls = {id: call for id, call in progress.calls.items() if not phrases.are_in(call.text)}
        progress.failures = [one for one in progress.failures if not phrases.are_in_json(jsontext.dumps(one))]
        if phrases.are_in_json(progress.reader_words):
            progress.reader_words = ""
        session_index.replace_progress(memory, source, printable(progress.dumps()))
