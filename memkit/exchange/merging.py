"""The three-way merge of two machines' notes."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from memkit.errors import MemkitError
from memkit.exchange.remote import Edits, Files
from memkit.folder import files
from memkit.folder.note import Note, evidence_from_json, id_of
from memkit.knowledge import evidence, notefile, topics
from memkit.text import merging, yamltext
from memkit.text.digests import digest_bytes
from memkit.text.jsontext import JsonObject

_NAME = "a note"
_CONFLICT_DIGITS = 6
_CLEANED_KEYS = {"evidence", "maturity", "supersedes", "superseded_by", "compatible", "revises"}


class Merged(NamedTuple):
    files: Files
    conflicts: list[str]


def _merged_evidence(base: list[JsonObject], ours: list[JsonObject], theirs: list[JsonObject]) -> list[JsonObject]:
    """What either side removed stays removed: it may have been forgotten."""
    removed = [evidence_from_json(entry) for entry in base if entry not in ours or entry not in theirs]
    our_entries = [entry for entry in map(evidence_from_json, ours) if entry not in removed]
    their_entries = [entry for entry in map(evidence_from_json, theirs) if entry not in removed]
    return [entry.to_json() for entry in evidence.joined(their_entries, our_entries)]


def parsed(path: str, content: bytes) -> Note | None:
    try:
        return notefile.parse(files.decode(content, _NAME), path, "")
    except MemkitError:
        return None


def edited(content: bytes, old: Note, new: Note) -> bytes:
    """The file of `old`, with the keys of `new`."""
    keys = notefile.changed_keys(old, new)
    if not keys:
        return content
    return notefile.rewrite(files.decode(content, _NAME), _NAME, keys).encode()


def topics_of(contents: Iterable[bytes]) -> set[str]:
    notes = [parsed("", content) for content in contents]
    return {name for note in notes if note for name in topics.names_in(note)}


def _merged_set(base: object, ours: object, theirs: object, usual_form: Callable[[str], str]) -> list[str]:
    """What either side added is in it, and what either side removed is not."""
    try:
        before, our_names, their_names = (
            [usual_form(name) for name in yamltext.texts(value or [])] for value in (base, ours, theirs)
        )
    except ValueError as error:
        raise MemkitError("not a list of names") from error
    removed = {name for name in before if name not in our_names or name not in their_names}
    return [name for name in dict.fromkeys([*their_names, *our_names]) if name not in removed]


def _merged_value(key: str, base: Any, ours: Any, theirs: Any) -> object:
    """The values are parsed YAML, with None where a file lacks the key."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    if key == "evidence":
        return _merged_evidence(base or [], ours or [], theirs or [])
    if key == "topics":
        return _merged_set(base, ours, theirs, topics.name_of)
    if key in ("compatible", "cues", "supersedes"):
        return _merged_set(base, ours, theirs, str.strip)
    if key == "superseded_by" and ours and theirs:  # retired on both machines, and each successor names it
        return theirs
    if key in ("created", "confirmed", "imported") and ours and theirs:
        return min(ours, theirs)
    raise MemkitError(f"both changed {key}")


def _combined(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Both machines' edits, key by key and line by line, or None if they collide."""
    try:
        their_text = files.decode(theirs, _NAME)
        their_keys, their_body = notefile.read(their_text, _NAME)
        our_keys, our_body = notefile.read(files.decode(ours, _NAME), _NAME)
        base_keys, base_body = notefile.read(files.decode(base, _NAME), _NAME)
        keys = {
            key: _merged_value(key, base_keys.get(key), our_keys.get(key), their_keys.get(key))
            for key in {**our_keys, **their_keys}
        }
        body = merging.merge(base_body, our_body, their_body)
        if body is None:
            return None
        if body == their_body:
            return notefile.rewrite(their_text, _NAME, keys).encode()
        return notefile.rewrite(their_text, _NAME, keys, body).encode()
    except MemkitError:
        return None


def _for_review(content: bytes, supersedes: Sequence[str] = ()) -> bytes:
    text = files.decode(content, _NAME)
    keys: dict[str, object] = {"status": "proposed", "conflict": "changed on two machines"}
    if supersedes:
        keys["supersedes"] = list(supersedes)
    try:
        return notefile.rewrite(text, _NAME, keys).encode()
    except MemkitError:
        return content


def _was_only_cleaned(before: bytes, after: bytes) -> bool:
    """Whether it only lost links or evidence, as a note does when another is forgotten."""
    old = parsed("", before)
    new = parsed("", after)
    if not old or not new or old.body != new.body:
        return False
    if new.superseded_by not in ("", old.superseded_by) or new.revises not in ("", old.revises):
        return False
    if new.maturity not in ("tentative", old.maturity):
        return False
    old_evidence = [*old.evidence, *(entry._replace(sentence="") for entry in old.evidence)]
    lists = [(old_evidence, new.evidence), (old.supersedes, new.supersedes), (old.compatible, new.compatible)]
    has_gained = any(item not in earlier for earlier, later in lists for item in later)
    changed = set(notefile.changed_keys(old, new))
    return bool(changed) and changed <= _CLEANED_KEYS and not has_gained


def merge(base: Files, ours: Files, theirs: Files) -> Merged:
    """Where edits collide, theirs keeps the path, and ours becomes a proposal beside it."""
    merged: Edits = {}
    conflicts = []
    for path in sorted({*base, *ours, *theirs}):
        old = base.get(path)
        mine = ours.get(path)
        other = theirs.get(path)
        if mine == old:
            merged[path] = other
        elif other in (old, mine):
            merged[path] = mine
        elif old and None in (mine, other) and _was_only_cleaned(old, mine or other or b""):
            merged[path] = None
        elif mine is None or other is None:  # removed on one machine and edited on the other
            merged[path] = _for_review(mine or other or b"")
            conflicts.append(path)
        elif combined := _combined(old or b"", mine, other):
            merged[path] = combined
        else:
            stem, _ = os.path.splitext(path)
            beside = f"{stem}-conflict-{digest_bytes(mine)[:_CONFLICT_DIGITS]}.md"
            merged[path] = other
            merged[beside] = _for_review(mine, [id_of(path)])
            conflicts.append(path)
    return Merged({path: content for path, content in merged.items() if content is not None}, conflicts)
