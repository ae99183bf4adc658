"""The folders, remotes and globs by which the settings name places."""

import os
import unicodedata
from collections.abc import Sequence

from memkit.folder import remotes
from memkit.folder.kinds import PROJECT
from memkit.text import globs


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/").rstrip("/")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _holds(pattern: str, name: str) -> bool:
    """Whether a name matches the pattern, or lies under a name that does."""
    plain_start = pattern.partition("*")[0].partition("?")[0].partition("{")[0]
    if plain_start == pattern:
        return f"{name}/".startswith(f"{pattern}/")
    if not f"{name}/".startswith(plain_start):  # matching a glob is slow, and most names fail here
        return False
    return globs.plain_name_matches(pattern.removesuffix("/**") + "/*", f"{name}/")


def _is_another_folder(pattern: str, path: str) -> bool:
    """Whether a path that differs from the pattern only in case or Unicode form is really somewhere else."""
    top = "/".join(path.split("/")[: pattern.count("/") + 1])
    try:
        return not os.path.samefile(pattern, top)
    except OSError:
        return False  # one of them has gone, and the file system may have ignored the difference


class Pattern:
    def __init__(self, written: str, former_homes: Sequence[str] = ()) -> None:
        """A folder that is written from `~` stands for the same folder in each former home too."""
        place = _with_slashes(os.path.expanduser(written.removeprefix(PROJECT)))
        self.folders: set[str] = set()
        self.remotes: set[str] = set()
        self._bare_name = ""  # a host, or one part of a project's id or folder
        if os.path.isabs(place):
            self.folders = {place, _with_slashes(os.path.realpath(place))}
            first, slash, rest = _with_slashes(written.removeprefix(PROJECT)).partition("/")
            if first == "~":
                self.folders.update(_with_slashes(home) + slash + rest for home in former_homes)
        elif "/" in place or ":" in place:
            self.remotes = {remotes.plain_id(place), remotes.project_id(place)}
        else:
            self._bare_name = _folded(place)

    def _holds_path(self, path: str) -> bool:
        for folder in self.folders:
            if _holds(folder, path):
                return True
            if _holds(_folded(folder), _folded(path)) and not _is_another_folder(folder, path):
                return True
        return False

    def covers(self, ids: Sequence[str], folders: Sequence[str]) -> bool:
        """Whether it names a project with these ids, or holds one of these folders."""
        if self.remotes:
            return any(_holds(remote, id) for remote in self.remotes for id in ids)
        names = [_with_slashes(name) for name in (*ids, *folders) if name]
        if self.folders:
            return any(map(self._holds_path, names))
        spellings = (self._bare_name, f"*/{self._bare_name}")
        return any(_holds(spelling, _folded(name)) for spelling in spellings for name in names)
