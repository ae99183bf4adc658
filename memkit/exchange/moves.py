"""Telling a note whose file was renamed or moved from one deletion and one new note."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from memkit.exchange import merging
from memkit.exchange.remote import Files
from memkit.text import words

Moves = dict[str, str]  # the new path by the old

_SHORTEST_BODY = 8  # in words. Different notes can have the same short one.


def identity(content: bytes) -> str:
    """What a note keeps when it is filed, supported or retired. Empty if it has no title of its own."""
    note = merging.parsed("", content)
    if not note or not note.title:
        return ""
    return "\n".join([note.type, note.scope, note.created, note.title])


def _substance(content: bytes) -> str:
    """What a note keeps when it gets a new title. Empty if that is too little to know it by."""
    note = merging.parsed("", content)
    if not note:
        return ""
    quotes = [entry.quote for entry in note.evidence if entry.quote]
    if not quotes and len(words.words(note.body)) < _SHORTEST_BODY:
        return ""
    return "\n".join([note.type, note.scope, note.created, note.body, *quotes])


def _grouped(found: Files, key: Callable[[bytes], Hashable]) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for path, content in found.items():
        if value := key(content):
            groups[value].append(path)
    return groups


def between(before: Files, after: Files) -> Moves:
    """A note has moved if a file that went matches exactly one file that came, by bytes, identity or substance."""
    gone = {path: content for path, content in before.items() if path not in after}
    arrived = {path: content for path, content in after.items() if path not in before}
    found = {}
    for key in (bytes.strip, identity, _substance):
        if not gone or not arrived:
            break
        candidates = _grouped(arrived, key)
        for value, old_paths in _grouped(gone, key).items():
            new_paths = candidates.get(value, [])
            if len(old_paths) == len(new_paths) == 1:
                found[old_paths[0]] = new_paths[0]
                del gone[old_paths[0]], arrived[new_paths[0]]
    return found


def agreed(base: Files, ours: Files, theirs: Files) -> tuple[Moves, Moves, Moves]:
    """The moves that give each note one path in base, ours and theirs. If both sides renamed it, their name wins."""
    our_moves = between(base, ours)
    their_moves = between(base, theirs)
    of_base, of_ours, of_theirs = {}, {}, {}
    for old, new in {**our_moves, **their_moves}.items():
        our_path = our_moves.get(old, old)
        their_path = their_moves.get(old, old)
        is_taken = (new in ours and new != our_path) or (new in theirs and new != their_path)
        if not is_taken:
            of_base[old] = of_ours[our_path] = of_theirs[their_path] = new
    return of_base, of_ours, of_theirs


def applied(found: Files, moves: Moves) -> Files:
    return {moves.get(path, path): content for path, content in found.items()}
