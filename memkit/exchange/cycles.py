"""Notes that replace each other, because two machines merged them in opposite directions. One of them stays."""

from memkit.exchange import merging
from memkit.exchange.remote import Files
from memkit.folder.kinds import Maturity
from memkit.folder.note import Note
from memkit.knowledge import evidence, filing, topics

_MOST_TRUSTED_FIRST: tuple[Maturity, ...] = ("confirmed", "established", "tentative")


def _linked_notes(merged: Files) -> dict[str, Note]:
    notes = [merging.parsed(path, merged[path]) for path in sorted(merged) if b"supersede" in merged[path].lower()]
    return {note.id: note for note in notes if note}


def _successor(note: Note, notes: dict[str, Note], new_ids: dict[str, str]) -> str:
    """A link keeps the id that it was made with, so one to a renamed note is also looked for from its other end."""
    named = new_ids.get(note.superseded_by, note.superseded_by)
    if named in notes or not named:
        return named
    for other in notes.values():
        if note.id in [new_ids.get(id, id) for id in other.supersedes]:
            return other.id
    return named


def _cycles(notes: dict[str, Note], new_ids: dict[str, str]) -> list[list[Note]]:
    """Rings of notes, each superseded by the next."""
    successors = {id: _successor(note, notes, new_ids) for id, note in notes.items() if note.status == "superseded"}
    found = []
    for id in list(successors):
        trail = []
        while id in successors:
            trail.append(id)
            id = successors.pop(id)
        if id in trail:
            found.append([notes[member] for member in trail[trail.index(id) :]])
    return found


def _are_rivals(one: Note, other: Note) -> bool:
    return one.revises != other.revises and one.revises in other.supersedes and other.revises in one.supersedes


def _rivals(notes: dict[str, Note]) -> list[list[Note]]:
    """Merging confirmed notes makes a new one, so opposite merges leave two that are both active."""
    revisions = [note for note in notes.values() if note.status == "active" and note.revises]
    found = []
    while revisions:
        first = revisions.pop()
        rivals = [other for other in revisions if other.scope == first.scope and _are_rivals(first, other)]
        revisions = [other for other in revisions if other not in rivals]
        if rivals:
            found.append([first, *rivals])
    return found


def _precedence(note: Note) -> tuple[int, bool, str]:
    return _MOST_TRUSTED_FIRST.index(note.maturity), not note.guard, note.id


def _settled(group: list[Note]) -> list[Note]:
    winner, *others = sorted(group, key=_precedence)
    for other in others:
        winner = filing.with_topics(winner, [*topics.names_in(winner), *topics.names_in(other)])
        winner = winner._replace(
            evidence=evidence.joined(winner.evidence, other.evidence),
            cues=list(dict.fromkeys([*winner.cues, *other.cues])),
            supersedes=list(dict.fromkeys([*winner.supersedes, other.id])),
        )
    settled = [winner._replace(status="active", superseded_by="")]
    for other in others:
        supersedes = [id for id in other.supersedes if id != winner.id]
        settled.append(other._replace(status="superseded", superseded_by=winner.id, supersedes=supersedes))
    return settled


def settle(merged: Files, new_ids: dict[str, str]) -> Files:
    """Keep one note of each group active. The choice depends on the notes alone, so every machine makes the same.

    `new_ids` maps the former ids of renamed notes to their present ones.
    """
    notes = _linked_notes(merged)
    result = dict(merged)
    for group in [*_cycles(notes, new_ids), *_rivals(notes)]:
        for note in _settled(group):
            result[note.path] = merging.edited(merged[note.path], notes[note.id], note)
    return result
