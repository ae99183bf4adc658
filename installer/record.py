"""The files in `installed/`: what memkit put into one folder, so that it can update that and take it out again."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files, moved_home
from memkit.folder.files import display_path
from memkit.store.memory import Memory
from memkit.text.digests import digest
from memkit.text.jsontext import JsonObject


class Original(NamedTuple):
    """What was there before memkit replaced it. The value is None if there was nothing."""

    value: Any


@dataclass
class JsonEdits:
    """What memkit changed in a JSON file of the user's."""

    empties: dict[str, str] = field(default_factory=dict)  # the inside of each container that was empty, by path
    blank: Original | None = None  # the file's text, if it was blank or missing
    added: dict[str, list[Any]] = field(default_factory=dict)  # memkit's entries in each list, by dotted path
    previous: Original | None = None  # the one setting that memkit replaced


@dataclass
class TextEdits:
    """What memkit inserted into any other file of the user's."""

    created: bool  # the file did not exist
    rules: list[JsonObject] | None = None  # memkit's entries, as they parse
    snippet: str | None = None  # the same, as the text that was inserted


@dataclass
class Record:
    host: str
    root: str  # the host's folder
    editable: dict[str, str] = field(default_factory=dict)  # the text that each editable file was installed from
    owned: dict[str, str] = field(default_factory=dict)  # the text of each file that is wholly memkit's
    edits: dict[str, JsonEdits | TextEdits] = field(default_factory=dict)  # by the file's name
    active: bool | None = None  # whether memkit is installed there. None for a folder that is no host's.

    def json_edits(self, name: str) -> JsonEdits:
        """The edits recorded for this file, or none yet."""
        edits = self.edits.get(name)
        if isinstance(edits, JsonEdits):
            return edits
        return JsonEdits()

    def text_edits(self, name: str, *, exists: bool) -> TextEdits:
        """The edits recorded for this file, or none yet."""
        edits = self.edits.get(name)
        if isinstance(edits, TextEdits):
            return edits
        return TextEdits(created=not exists)


def _edits_from_json(stored: JsonObject) -> JsonEdits | TextEdits:
    if "created" in stored:
        return TextEdits(stored["created"], stored.get("rules"), stored.get("snippet"))
    edits = JsonEdits(empties=stored["empties"], added=stored.get("added", {}))
    if "blank" in stored:
        edits.blank = Original(stored["blank"])
    if "previous" in stored:
        edits.previous = Original(stored["previous"])
    return edits


def _edits_to_json(edits: JsonEdits | TextEdits) -> JsonObject:
    if isinstance(edits, TextEdits):
        values = {"created": edits.created, "rules": edits.rules, "snippet": edits.snippet}
        return {key: value for key, value in values.items() if value is not None}
    stored: JsonObject = {"empties": edits.empties}
    if edits.blank is not None:
        stored["blank"] = edits.blank.value
    if edits.added:
        stored["added"] = edits.added
    if edits.previous is not None:
        stored["previous"] = edits.previous.value
    return stored


def _path(memory: Memory, host: str, root: str) -> str:
    return memory.path("installed", f"{host}-{digest(root)}.json")


def _parse(content: bytes, path: str) -> Record:
    try:
        stored = json.loads(content)
        return Record(
            host=stored["host"],
            root=stored["root"],
            editable=dict(stored.get("files", {})),
            owned=dict(stored.get("own", {})),
            edits={name: _edits_from_json(edits) for name, edits in dict(stored.get("settings", {})).items()},
            active=stored.get("active"),
        )
    except (ValueError, TypeError, KeyError) as error:
        raise MemkitError(f"{display_path(path)} is damaged. Delete it and run `memkit install` again.") from error


def load(memory: Memory, host: str, root: str) -> Record:
    """The record of this folder, which is empty if memkit has not been there."""
    old_homes = moved_home.homes_at_install(memory.root)
    for folder in (root, *(moved_home.moved(root, files.home(), old_home) for old_home in old_homes)):
        path = _path(memory, host, folder)
        if content := files.read(path):
            return replace(_parse(content, path), root=root)
    return Record(host, root)


def load_all(memory: Memory) -> list[Record]:
    """A folder that was in a former home is taken to be in this one."""
    old_homes = moved_home.homes_at_install(memory.root)
    folders = []
    for path in sorted(entry.path for entry in files.entries(memory.path("installed"))):
        stored = _parse(files.read(path) or b"", path)
        root = stored.root
        for old_home in old_homes:
            if not files.inside(root, files.home()):
                root = moved_home.moved(root, old_home, files.home())
        folders.append((stored.host, root))
    return [load(memory, host, root) for host, root in dict.fromkeys(folders)]


def save(memory: Memory, record: Record) -> None:
    stored: JsonObject = {"host": record.host, "root": record.root, "files": record.editable}
    if record.owned:
        stored["own"] = record.owned
    if record.active is not None:
        stored["settings"] = {name: _edits_to_json(edits) for name, edits in record.edits.items()}
        stored["active"] = record.active
    path = _path(memory, record.host, record.root)
    content = json.dumps(stored, indent=1).encode()
    if content != files.read(path):
        files.write(path, content)
