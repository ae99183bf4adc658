"""What Obsidian adds to a folder of notes: folders for templates and daily notes, tags and aliases."""

import os
import re
from typing import Literal

from memkit.folder import files, projects
from memkit.folder.note import Note
from memkit.text import jsontext

FolderKind = Literal["template", "daily note"]

_SETTINGS_FOLDER = ".obsidian"
# A file of the vault's settings, its key that names a folder, and what that folder holds.
_FOLDER_SETTINGS: tuple[tuple[str, str, FolderKind], ...] = (
    ("templates.json", "folder", "template"),
    ("plugins/templater-obsidian/data.json", "templates_folder", "template"),
    ("daily-notes.json", "folder", "daily note"),
)
_INLINE_TAG = r"(?<!\S)#([^\W\d][\w/-]*)"


def _vault_of(folder: str) -> str | None:
    for candidate in projects.folder_and_parents(folder):
        if os.path.isdir(os.path.join(candidate, _SETTINGS_FOLDER)):
            return candidate
    return None


def _setting(vault: str, file: str, key: str) -> str:
    """Empty if it is not set. Settings that Obsidian itself could not read set nothing."""
    try:
        content = files.read(os.path.join(vault, _SETTINGS_FOLDER, file)) or b"{}"
        settings = jsontext.loads(content.decode())
    except (OSError, ValueError):
        return ""
    if not isinstance(settings, dict):
        return ""
    return str(settings.get(key) or "").strip("/")


def special_folders(root: str) -> dict[str, FolderKind]:
    """The folders under `root` that its vault sets aside, by their paths from `root`."""
    root = os.path.realpath(root)
    vault = _vault_of(root)
    if not vault:
        return {}
    found = {}
    for file, key, kind in _FOLDER_SETTINGS:
        folder = os.path.normpath(os.path.join(vault, _setting(vault, file, key)))
        if folder.startswith(root + os.sep):
            found[folder.removeprefix(root + os.sep)] = kind
    return found


def _texts(value: object) -> list[str]:
    """YAML reads a bare `[[link]]` as a list in a list."""
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if value is None or isinstance(value, dict):
        return []
    return str(value).split(",")


def _values(note: Note, keys: tuple[str, ...]) -> list[str]:
    return _texts([value for key, value in note.other_keys.items() if key.lower() in keys])


def aliases(note: Note) -> list[str]:
    return _values(note, ("aliases", "alias"))


def tags(note: Note) -> list[str]:
    """Those in the frontmatter, then those in the body."""
    return [*_values(note, ("tags", "tag")), *re.findall(_INLINE_TAG, note.body)]
