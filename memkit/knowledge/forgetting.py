"""`forget`: the one thing in memkit that destroys. It rewrites summaries, notes and the journal."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memkit.access.patterns import Pattern
from memkit.access.sessions import Session
from memkit.access.view import View
from memkit.capture import mirror, reading, summary
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.note import Evidence, Note
from memkit.knowledge import confidence, index, notefile
from memkit.knowledge.change import journal_path, require_own
from memkit.store import changes, journal, notes, problems, session_log
from memkit.store.changes import Purge
from memkit.store.memory import Memory
from memkit.text import words
from memkit.text.digests import digest

MIN_WORDS = 4  # a shorter title or quote is too common to hunt for
MIN_WORDS_IN_OWN_SESSIONS = 2  # except in the sessions that the note came from
MIN_BODY_WORDS = 8  # a body's short lines are commands and stock phrases
OUT_OF_REACH = (
    "memkit cannot reach the host's own transcripts, the git history and other machines of a synced folder, "
    "copies shared into repositories, exports, reports or backups."
)


class Forgotten(NamedTuple):
    items: int  # of summaries
    quotes: int  # in notes
    still_in: list[str]  # ids of the notes whose own text holds the same words


class _Phrases:
    """The words that are to be forgotten."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._phrases = {words.normal(text) for text in texts} - {""}

    def are_in(self, text: str, shortest: int = MIN_WORDS) -> bool:
        normal = f" {words.normal(text)} "
        return any(f" {phrase} " in normal and len(phrase.split()) >= shortest for phrase in self._phrases)


def _parsed(text: str) -> Note | None:
    try:
        return notefile.parse(text, "a note", "")
    except MemkitError:
        return None


def _without(text: str, unwanted: Callable[[Evidence], bool], id: str = "") -> str:
    """A note's text without some evidence, and without links to the note with this id."""
    note = _parsed(text)
    if not note:
        return text
    cleaned = note._replace(
        evidence=[entry for entry in note.evidence if not unwanted(entry)],
        supersedes=[other for other in note.supersedes if other != id],
        superseded_by="" if note.superseded_by == id else note.superseded_by,
    )
    if note.maturity == "established" and len(cleaned.evidence) < len(note.evidence):
        cleaned = cleaned._replace(maturity=confidence.earned_maturity(note.type, cleaned.evidence))
    keys = notefile.changed_keys(note, cleaned)
    return notefile.rewrite(text, "a note", keys) if keys else text


def _clean_note(note: Note, clean: Callable[[str], str]) -> int:
    """Returns how many quotes went."""
    if not (note.evidence or note.supersedes or note.superseded_by):
        return 0
    text = files.read_text(note.path)
    cleaned = clean(text)
    if cleaned == text:
        return 0
    files.write(note.path, cleaned.encode())
    return len(note.evidence) - len(notefile.parse(cleaned, note.path, note.type).evidence)


def _purge(memory: Memory, purge: Purge, items: int) -> Forgotten:
    """Clean the journal, the other notes and the drafts."""
    changes.rewrite_journal(memory, purge)
    if purge.path:
        files.remove(memory.path("knowledge", *purge.path.split("/")))
    remaining = [note for note in notes.find(memory, notes.OWN) if os.path.exists(note.path)]
    quotes = sum(_clean_note(note, purge.clean_note) for note in remaining)
    for draft in files.entries(memory.path("drafts")):
        if draft.is_file() and purge.gives_away((files.read(draft.path) or b"").decode("utf-8", "replace")):
            files.remove(draft.path)
    return Forgotten(items, quotes, [note.id for note in remaining if purge.gives_away(f"{note.title} {note.body}")])


def _rebuild_cache(memory: Memory) -> None:
    problems.remove_logs(memory)
    files.remove(memory.path("report.html"))
    session_log.remove_all(memory)
    memory.empty_cache()
    index.refresh(memory)
    index.write_listing(memory)


def _words_of(versions: list[Note]) -> _Phrases:
    texts = [version.title for version in versions]
    texts += [entry.quote for version in versions for entry in version.evidence]
    texts += [text for version in versions for text in version.body.split("\n") if len(text.split()) >= MIN_BODY_WORDS]
    return _Phrases(texts)


def forget_note(memory: Memory, target: Note) -> Forgotten:
    """Remove a note, every version of it, and the captured messages that it quotes or that repeat it."""
    require_own(target)
    path = journal_path(memory, target.path)
    with memory.folder_lock():
        mirror.refresh(memory)
        versions = [target, *filter(None, map(_parsed, changes.texts_of(memory, path)))]
        phrases = _words_of(versions)
        entries = [entry for version in versions for entry in version.evidence]
        own_sessions = {entry.session for entry in entries}
        refs = {entry.ref for entry in entries if entry.ref}
        rewritten = {}
        lost_items = 0
        for summary_path in files.signatures(memory.path("sessions"), (".md",)):
            header, items = summary.parse(files.read(summary_path) or b"")
            shortest = MIN_WORDS_IN_OWN_SESSIONS if header.session in own_sessions else MIN_WORDS
            refs.update(item.ref for item in items if phrases.are_in(f"{item.text} {item.details.context}", shortest))
            kept = [item for item in items if item.ref not in refs]
            if len(kept) < len(items):
                lost_items += len(items) - len(kept)
                rewritten[summary_path] = summary.render_header(header) + summary.render_items(kept)
        # The tombstone comes first, so that a crash cannot let capture bring anything back.
        journal.append_unlocked(memory, "forgotten", [digest(f"note {target.id}"), *sorted(refs)])
        for summary_path, text in rewritten.items():
            files.write(summary_path, text.encode())

        def clean(text: str) -> str:
            return _without(text, lambda entry: phrases.are_in(entry.quote), target.id)

        result = _purge(memory, Purge({target.id}, path, clean, phrases.are_in), lost_items)
    _rebuild_cache(memory)
    return result


def sessions_of_project(view: View, project: str) -> list[Session]:
    if project == ".":
        found = [session for session in view.sessions.find() if session.project in view.walls.names]
    else:
        found = [
            session
            for session in view.sessions.find()
            if Pattern(project).covers(view.walls.names_of(session.project), [session.cwd])
        ]
    if not found:
        raise MemkitError(f"No captured session belongs to `{project}`. `memkit sessions` lists their projects.")
    return found


def forget_sessions(memory: Memory, sessions: list[Session]) -> Forgotten:
    """Remove summaries, and the quotes that notes took from them."""
    ids = [session.id for session in sessions]
    paths = [memory.path("sessions", session.path) for session in sessions]
    with memory.folder_lock():
        items = [item for path in paths for item in summary.parse(files.read(path) or b"").items]
        said = [f" {words.normal(item.text)} " for item in items if item.kind in ("said", "script")]
        refs = {item.ref for item in items} | reading.held_refs(memory, ids)
        journal.append_unlocked(memory, "forgotten", [*map(digest, ids), *sorted(refs)])

        def came_from_them(entry: Evidence) -> bool:
            if entry.session and entry.ref:
                return entry.session in ids
            if entry.session:  # written by hand, perhaps with only the start of the id
                return any(id.startswith(entry.session) for id in ids)
            quote = words.normal(entry.quote)
            return bool(quote) and any(f" {quote} " in text for text in said)

        phrases = _Phrases(
            entry.quote for note in notes.find(memory) for entry in note.evidence if came_from_them(entry)
        )
        purge = Purge(set(ids), "", lambda text: _without(text, came_from_them), phrases.are_in)
        result = _purge(memory, purge, len(items))
        for path in paths:
            files.remove(path)
    _rebuild_cache(memory)
    return result
