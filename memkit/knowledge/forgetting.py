"""`forget`: the one thing in memkit that destroys. It rewrites summaries, notes, the journal and the cache."""

import os
from collections.abc import Callable, Collection
from typing import NamedTuple

from memkit.access.patterns import Pattern
from memkit.access.sessions import Session
from memkit.access.view import View
from memkit.capture import mirror, summary
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.note import Evidence, Note
from memkit.knowledge import backups, confidence, forgotten_items, index, notefile
from memkit.knowledge.change import require_own
from memkit.knowledge.phrases import ForgottenPhrases
from memkit.store import journal, lineage, notes, problems, purging, session_log
from memkit.store.memory import Memory
from memkit.store.purging import Purge
from memkit.text import words
from memkit.text.digests import digest, note_tombstone

MIN_BODY_WORDS = 8  # a body's short lines are commands and stock phrases
_SHORTEST_START = 4  # of a session's id, where a person has written it into a note
OUT_OF_REACH = (
    "memkit cannot reach the host's own transcripts, the git history and other machines of a synced folder, "
    "copies shared into repositories, exports, reports or backups."
)


class Forgotten(NamedTuple):
    items: int  # of summaries
    quotes: int  # in notes
    still_in: list[str]  # ids of the notes whose own text holds the same words
    left: list[str]  # paths of the other files in the memory folder that may hold them


def _parsed(text: str) -> Note | None:
    try:
        return notefile.parse(text, "a note", "")
    except MemkitError:
        return None


def without_evidence(note: Note, unwanted: Callable[[Evidence], bool]) -> Note:
    """A note that was established by that evidence alone is no longer established."""
    kept = [entry for entry in note.evidence if not unwanted(entry)]
    if note.maturity == "established" and len(kept) < len(note.evidence):
        return note._replace(evidence=kept, maturity=confidence.earned_maturity(note.type, kept))
    return note._replace(evidence=kept)


def _without_traces(note: Note, phrases: ForgottenPhrases, ids: Collection[str]) -> Note:
    """Another note, without the forgotten words in its evidence and without links to these ids.

    Its quote may be another part of the forgotten sentence. Then the quote stays, and the sentence goes.
    """
    note = without_evidence(note, lambda entry: phrases.are_in(entry.quote))
    evidence = [entry._replace(sentence="") if phrases.are_in(entry.sentence) else entry for entry in note.evidence]
    return note._replace(evidence=evidence).without_links(ids)


def _edited(text: str, edit: Callable[[Note], Note]) -> str:
    """A note's text after an edit to its keys. A text that is no note is left as it is."""
    note = _parsed(text)
    if not note:
        return text
    keys = notefile.changed_keys(note, edit(note))
    return notefile.rewrite(text, "a note", keys) if keys else text


def _clean_note(note: Note, clean: Callable[[str], str]) -> int:
    """Returns how many quotes went."""
    if not (note.evidence or note.links):
        return 0
    text = files.read_text(note.path)
    cleaned = clean(text)
    if cleaned == text:
        return 0
    files.write(note.path, cleaned.encode())
    return len(note.evidence) - len(notefile.parse(cleaned, note.path, note.type).evidence)


def _clean_notes(memory: Memory, purge: Purge, gone: str = "") -> tuple[int, list[str]]:
    """Clean the drafts, and every note but the one at `gone`. Returns `quotes` and `still_in` of `Forgotten`."""
    remaining = [note for note in notes.find(memory, notes.OWN) if note.path != gone and os.path.exists(note.path)]
    quotes = sum(_clean_note(note, purge.clean_note) for note in remaining)
    for draft in files.entries(memory.path("drafts")):
        if draft.is_file() and purge.gives_away(files.read_utf8(draft.path)):
            files.remove(draft.path)
    return quotes, [note.id for note in remaining if purge.gives_away(f"{note.title} {note.body}")]


def _clean_cache(memory: Memory) -> list[str]:
    """Bring the cache in step with the files, and erase its traces. Returns the files in which some may remain."""
    problems.remove_logs(memory)
    files.remove(memory.path("report.html"))
    mirror.refresh(memory)
    index.refresh(memory)
    index.write_listing(memory)
    return [files.display_path(path) for path in purging.erase_traces(memory)]


def _phrases_of(versions: list[Note], ids: set[str]) -> ForgottenPhrases:
    texts = [*ids, *(version.title for version in versions)]
    texts += [entry.quote for version in versions for entry in version.evidence]
    texts += [text for version in versions for text in version.body.split("\n") if len(text.split()) >= MIN_BODY_WORDS]
    return ForgottenPhrases(texts)


def _remove_from_open_sessions(memory: Memory, ids: set[str], versions: list[Note]) -> None:
    names = ForgottenPhrases([*ids, *(version.title for version in versions)])
    titles = ForgottenPhrases(version.title for version in versions)

    def names_it(text: str) -> bool:
        return not ids.isdisjoint(text.split()) or titles.are_in(text, shortest=2) or names.are_in(text)

    session_log.remove_words(memory, lambda data: names.may_be_in(data, shortest=1), names_it)


def forget_note(memory: Memory, target: Note) -> Forgotten:
    """Remove a note, every version of it under any name, and the captured messages that it quotes or that repeat it."""
    require_own(target)
    with memory.folder_lock():
        journal.refresh(memory)
        lineage.unload(memory)
        past = lineage.load(memory).past_of(memory.name_in_knowledge(target.path), files.read_text(target.path))
        versions = [target, *filter(None, map(_parsed, past.texts))]
        phrases = _phrases_of(versions, past.ids)
        found = forgotten_items.of_note(memory, versions, phrases)
        # The tombstones are committed first, so that a crash cannot let capture bring anything back.
        journal.record(memory, "forgotten", [*(note_tombstone(id) for id in sorted(past.ids)), *sorted(found.refs)])

    with memory.folder_lock():
        namesakes = notes.find(memory, notes.NoteFilter(ids=sorted(past.ids), own=True))
        ids = past.ids - {note.id for note in namesakes if note.path != target.path}
        links = ForgottenPhrases(ids)

        def clean(text: str) -> str:
            data = text.encode()
            if "\\" in text or phrases.may_be_in(data) or links.may_be_in(data, shortest=1):
                return _edited(text, lambda note: _without_traces(note, phrases, ids))
            return text  # parsing every note and version would take seconds

        purge = Purge(ids, past.entries, clean, phrases.are_in)
        items = forgotten_items.remove(found)
        forgotten_items.drop_held_words(memory, found.refs, phrases)
        quotes, still_in = _clean_notes(memory, purge, gone=target.path)
        purging.rewrite_journal(memory, purge)
        _remove_from_open_sessions(memory, ids, versions)
        files.remove(target.path)
    left = _clean_cache(memory) + backups.find(memory, phrases, past.ids)
    return Forgotten(items, quotes, still_in, left)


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
    """Remove summaries and their conflict copies, and the quotes that notes took from them."""
    ids = [session.id for session in sessions]
    with memory.folder_lock():
        paths = forgotten_items.summaries_of(memory, sessions)
        items = {item.ref: item for path in paths for item in summary.parse(files.read(path) or b"").items}
        refs = items.keys() | forgotten_items.held_refs(memory, ids)
        journal.record(memory, "forgotten", [*map(digest, ids), *sorted(refs)])

    said = [f" {words.normal(item.text)} " for item in items.values() if item.kind in ("said", "script")]
    starts = {id[:_SHORTEST_START] for id in ids}

    def came_from_them(entry: Evidence) -> bool:
        if entry.session and entry.ref:
            return entry.session in ids
        if entry.session:  # written by hand, perhaps with only the start of the id
            return any(id.startswith(entry.session) for id in ids)
        quote = words.normal(entry.quote)
        return bool(quote) and any(f" {quote} " in text for text in said)

    with memory.folder_lock():
        phrases = ForgottenPhrases(
            entry.quote for note in notes.find(memory) for entry in note.evidence if came_from_them(entry)
        )

        def clean(text: str) -> str:
            has_bare_quote = text.count("quote") > text.count("session:")
            if has_bare_quote or any(start in text for start in starts) or phrases.may_be_in(text.encode(), shortest=1):
                return _edited(text, lambda note: without_evidence(note, came_from_them))
            return text  # parsing every note and version would take seconds

        purge = Purge(set(ids), set(), clean, phrases.are_in)
        quotes, still_in = _clean_notes(memory, purge)
        purging.rewrite_journal(memory, purge)
        forgotten_items.drop_held_words(memory, refs, phrases)
        purging.drop_sessions(memory, ids)
        session_log.remove_of_sessions(memory, ids)
        for path in paths:
            files.remove(path)
    names = {files.safe_name(id) for id in ids}
    left = _clean_cache(memory) + backups.find(memory, phrases, names, refs)
    return Forgotten(len(items), quotes, still_in, left)
