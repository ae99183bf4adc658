"""Where Codex keeps its sessions: `rollout-TIME-ID.jsonl`, and after a rewind `rollout-TIME-ID_OTHER.jsonl` too."""

import os

from memkit.folder import files

OPENING = "rollout-"
ENDING = ".jsonl"
_STORES = ("sessions", "archived_sessions")
_DATE_FOLDERS = 3  # year, month and day


def paths(folders: list[str], id: str) -> list[str]:
    """The files with this id in their name. With no id, all of them."""
    found = []
    for folder in folders:
        for store in _STORES:
            found += _paths_under(os.path.join(folder, store), id, _DATE_FOLDERS)
    return found


def _paths_under(folder: str, id: str, depth: int) -> list[str]:
    found = []
    for entry in files.entries(folder):
        if entry.name.startswith(OPENING):
            if id in entry.name:
                found.append(entry.path)
        elif depth and entry.is_dir():
            found += _paths_under(entry.path, id, depth - 1)
    return found
