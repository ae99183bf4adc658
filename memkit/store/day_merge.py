"""Joining a day of the journal with its conflict copies, any of which may be from before a `forget`."""

import re
from collections import Counter
from collections.abc import Iterable

from memkit.folder.note import id_of
from memkit.store import versions
from memkit.store.versions import FileChange
from memkit.text import jsontext
from memkit.text.digests import digest, note_tombstone
from memkit.text.jsontext import JsonObject

FREE_TEXTS = ("reason", "summary")  # of an event. `forget` blanks them.
_SOURCE_OF_A_QUOTE = r"""\b(?:session|ref)["']?: *["']?([^\s"',}]+)"""

Tombstones = dict[str, str]  # by its digest, when each note, session or item was last forgotten


def tombstones_in(events: Iterable[JsonObject]) -> Tombstones:
    forgettings = _oldest_first(event for event in events if event["kind"] == "forgotten")
    return {str(key): str(event["time"]) for event in forgettings for key in event["keys"]}


def _oldest_first(events: Iterable[JsonObject]) -> list[JsonObject]:
    return sorted(events, key=lambda event: str(event["time"]))


def _identity(event: JsonObject) -> str:
    """What stays of an event when `forget` has blanked parts of it in one file only."""
    if event["kind"] == "change":
        return str(event.get("id"))
    return jsontext.dumps({name: value for name, value in event.items() if name not in FREE_TEXTS})


def _without_forgotten(event: JsonObject, tombstones: Tombstones) -> JsonObject:
    """The forgotten words are stored nowhere, so a file that names or cites something forgotten goes whole."""

    def was_forgotten_since(*digests: str) -> bool:
        return any(one in tombstones and tombstones[one] >= str(event["time"]) for one in digests)

    gone = [key for key in map(str, event["keys"]) if was_forgotten_since(note_tombstone(key), digest(key))]

    def gives_away(file: FileChange) -> bool:
        id = id_of(file.path)
        text = f"{file.before.text}\n{file.after.text}"
        if was_forgotten_since(note_tombstone(id)) or any(key in text for key in gone):
            return True
        return any(was_forgotten_since(source, digest(source)) for source in re.findall(_SOURCE_OF_A_QUOTE, text))

    cleaned = {**event, "keys": [key for key in event["keys"] if key not in gone]}
    if "files" in event:
        changed = zip(event["files"], versions.files_of(event), strict=True)
        cleaned["files"] = [packed for packed, file in changed if not gives_away(file)]
    if cleaned != event:
        cleaned.update({name: "" for name in FREE_TEXTS if name in event})
    return cleaned


def _cleaned(events: list[JsonObject], tombstones: Tombstones) -> list[JsonObject]:
    """A file that holds a tombstone was cleaned by the `forget` that wrote it."""
    missed = dict(tombstones.items() - tombstones_in(events).items())
    if not missed:
        return events
    cleaned = [_without_forgotten(event, missed) for event in events]
    return [event for event in cleaned if event["keys"]]


def merge(own: list[JsonObject], copies: list[list[JsonObject]], later: Tombstones) -> list[JsonObject]:
    """Oldest first, and what the files share is there once. `later` has the tombstones of the days after this one."""
    of_day = tombstones_in(event for events in (own, *copies) for event in events)
    cleaned = [_cleaned(own, of_day), *(_cleaned(events, of_day | later) for events in copies)]
    cleaned.sort(key=lambda events: -len(tombstones_in(events)))  # the file that has seen most forgetting is believed
    merged = []
    taken: Counter[str] = Counter()
    for events in cleaned:
        in_file: Counter[str] = Counter()
        for event in events:
            identity = _identity(event)
            in_file[identity] += 1
            if in_file[identity] > taken[identity]:
                merged.append(event)
        taken |= in_file
    return _oldest_first(merged)
