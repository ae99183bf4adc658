"""Merging topics.yaml line by line. It never conflicts, and the lines that must stay here keep their place."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.knowledge import topicfile, topics
from memkit.text.redact import holds_secret, redact

_START_OF_ENTRY = re.compile(r"^(?=[^\s-])", re.MULTILINE)
_LAST_BLANK_LINES = re.compile(r"(?<=\n)\s*\Z")
_COMMENTED_OUT_CLIENT = re.compile(r"#\s*([\w-]+)/[\w-]+\s*:")
_WIPED_LINES = 5  # if this many topics were synced and none is left, the file is taken to be lost
_LOCAL_NAME = f"knowledge/{topics.FILE}"
_REMOTE_NAME = f"The remote's {topics.FILE}"


class _Key(NamedTuple):
    """A topic is known by its key. A comment or a gap is known by its text, and by how many like it came before."""

    topic: str = ""
    text: str = ""
    number: int = 0


_Entries = dict[_Key, str]  # in the file's order


class Versions(NamedTuple):
    """None where there is no file."""

    base: bytes | None
    local: bytes | None
    remote: bytes | None


class Privacy(NamedTuple):
    withholds_client: Callable[[str], bool]
    withheld_topics: set[str]  # they hold withheld notes, and no others
    topics_taken_off: set[str]  # of the notes that this sync takes off the remote


class Merged(NamedTuple):
    versions: Versions  # as they are to be after the sync
    withheld: list[str]  # keys
    problem: str = ""  # why the file was left alone


def _pieces(text: str) -> list[str]:
    if text and not text.endswith("\n"):
        text += "\n"
    pieces = []
    for entry in _START_OF_ENTRY.split(text):
        filled = _LAST_BLANK_LINES.sub("", entry)
        pieces += [filled, entry.removeprefix(filled)]
    return [piece for piece in pieces if piece]


def _entries(content: bytes | None, name: str) -> _Entries:
    text = files.decode(content or b"", name)
    lines = topicfile.parse(text, name)
    entries = {}
    seen: Counter[str] = Counter()
    for piece in _pieces(text):
        keys = list(topicfile.parse(piece, name))
        if not keys:
            entries[_Key(text=piece, number=seen[piece])] = piece
            seen[piece] += 1
        elif len(keys) == 1 and keys[0] in lines and _Key(keys[0]) not in entries:
            entries[_Key(keys[0])] = piece
        else:
            raise MemkitError(f"{name} cannot be merged line by line. Give each topic one line of its own.")
    return entries


def _content(entries: _Entries, before: _Entries, content_before: bytes | None) -> bytes | None:
    """A file whose entries have not changed keeps its bytes."""
    if list(entries.items()) == list(before.items()):
        return content_before
    content = "".join(entries.values()).encode()
    _entries(content, f"The merged {topics.FILE}")  # raises if the two layouts do not fit together
    return content


def _is_clients(key: _Key, privacy: Privacy) -> bool:
    client, _ = topics.split_key(key.topic)
    if commented_out := _COMMENTED_OUT_CLIENT.match(key.text):
        client = commented_out[1].lower()
    return bool(client) and privacy.withholds_client(client)


def _never_shared(entries: _Entries, privacy: Privacy) -> set[_Key]:
    return {key for key, text in entries.items() if _is_clients(key, privacy) or holds_secret(text)}


def _comments_above(entries: _Entries, keys: set[_Key]) -> set[_Key]:
    found = set()
    is_above = False
    for key in reversed(entries):
        if key.topic:
            is_above = key in keys
        elif not key.text.strip():
            is_above = False
        elif is_above:
            found.add(key)
    return found


def _merged_text(base: str | None, ours: str | None, theirs: str | None) -> str | None:
    """Where both changed a line, the one that was synced first holds. An edit outlives a removal."""
    if ours == base:
        return theirs
    if theirs == base:
        return ours
    return theirs or ours


def _arranged(texts: _Entries, leading: _Entries, other: _Entries) -> _Entries:
    """In the order of `leading`. What only `other` has goes before the entry that it precedes there."""
    order = [key for key in leading if key in texts]
    position = len(order)
    for key in reversed(other):
        if key in order:
            position = order.index(key)
        elif key in texts:
            order.insert(position, key)
    return {key: texts[key] for key in order}


def _only(entries: _Entries, keys: set[_Key]) -> _Entries:
    return {key: text for key, text in entries.items() if key in keys}


def _is_wiped(base: _Entries, entries: _Entries) -> bool:
    return sum(bool(key.topic) for key in base) >= _WIPED_LINES and not any(key.topic for key in entries)


def _merge(versions: Versions, privacy: Privacy) -> Merged:
    local = _entries(versions.local, _LOCAL_NAME)
    remote = _entries(versions.remote, _REMOTE_NAME)
    base = _entries(versions.base, _REMOTE_NAME)
    if _is_wiped(base, local) or _is_wiped(base, remote):
        base = {}
    withheld = _never_shared(local, privacy) | {key for key in local if key.topic in privacy.withheld_topics}
    not_received = _never_shared(remote, privacy)
    apart = withheld | not_received
    apart |= _comments_above(local, withheld) - remote.keys() - base.keys()
    apart |= _comments_above(remote, not_received) - local.keys() - base.keys()
    shared = {}
    for key in {*local, *remote} - apart:
        if text := _merged_text(base.get(key), local.get(key), remote.get(key)):
            shared[key] = text
    taken_off_remote = {
        key
        for key in withheld
        if remote.get(key) == base.get(key) and (_is_clients(key, privacy) or key.topic in privacy.topics_taken_off)
    }
    left_there = _only(remote, apart - taken_off_remote)
    if list(remote) == list(base):
        new_remote = _arranged({**shared, **left_there}, local, remote)
    else:
        new_remote = _arranged({**shared, **left_there}, remote, local)
    new_local = _arranged({**shared, **_only(local, apart)}, _only(new_remote, set(shared)), local)
    still_synced = {key for key in left_there if key in local}
    new_base = _arranged({**shared, **_only(base, still_synced)}, new_remote, {})
    after = Versions(
        _content(new_base, {}, None),
        _content(new_local, local, versions.local),
        _content(new_remote, remote, versions.remote),
    )
    return Merged(after, sorted(key.topic for key in withheld if key.topic))


def merge(versions: Versions, privacy: Privacy) -> Merged:
    try:
        return _merge(versions, privacy)
    except MemkitError as error:
        return Merged(versions, [], redact(str(error)))
