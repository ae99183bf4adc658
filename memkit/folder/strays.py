"""Telling a conflict copy by its name. Programs that sync a folder leave one when two machines change a file."""

import os
import re
from collections.abc import Collection

# What is added to a name, before its ending. The patterns are compiled on first use, which most hooks never reach.
_CONFLICT_MARKS = (
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w+)?",  # Syncthing
    r" \([^()]*(?i:conflicted copy)[^()]*(?:\(\d+\))?\)",  # Dropbox, Nextcloud, Obsidian Sync
    r" \([^()]*(?i:konflikt|conflit|conflict)[^()]*\d{4}-\d\d-\d\d[^()]*\)",  # the same in other languages
    r" \((?i:case|selective sync|unicode encoding|whitespace) (?i:conflict)(?: \d+)?\)",  # Dropbox
    r" \(case clash from [^()]*\)",  # Nextcloud
    r"_conflict-\d{8}-\d{6}",  # older Nextcloud
    r" ?\[Conflict(?: \d+)?\]",  # Google Drive
    r" \((?:conflicted|conflicting copy)(?: \d+)?\)",  # pCloud, Maestral
    r"\.conflict\d+",  # rclone
    r"-(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}(?:-\d+)?",  # OneDrive, with the name that Windows gives a computer
    r"_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+",  # git mergetool
)
# People end names in these ways too, as in `Python 3`.
_AMBIGUOUS_MARKS = (
    r" (?:[2-9]|[1-9]\d)",  # iCloud
    r" ?\(\d{1,2}\)",  # Google Drive
    r" \(conflict\)",
    r" (?:copy|- Copy)(?: \d+| \(\d+\))?",  # Finder, Explorer
    # OneDrive, with the usual name of a computer
    r"-(?:[^\W_]+(?:['’]s)?[- ])?(?:MacBook|iMac|Mac[- ]mini|Mac[- ]Studio|PC)(?:[- ](?:Pro|Air))?(?:-\d+)?",
)
_SIGNS_OF_A_MARK = frozenset(" .([_")


def is_plain(path: str) -> bool:
    """Whether this looks like a name that memkit gives, which no copy has. It is a quick check for long lists."""
    stem = path.rpartition(os.sep)[2].rpartition(".")[0]
    return stem in (stem.lower(), "INDEX", "README") and _SIGNS_OF_A_MARK.isdisjoint(stem)


def original_name(name: str) -> str:
    """The name of the file that this is a conflict copy of. Any other name is returned as it is."""
    if is_plain(name):
        return name
    stem, ending = os.path.splitext(name)
    marked = re.search(rf"(?<=.)(?:{'|'.join(_CONFLICT_MARKS)})+(?: \(\d+\))?$", stem)
    if not marked:
        return name
    return stem[: marked.start()] + ending


def is_conflict_copy(name: str) -> bool:
    """Whether the name alone shows it. `original_among` also knows the forms that are ambiguous."""
    return original_name(name) != name


def _without_mark(path: str, pattern: str) -> list[str]:
    """The path with each end of its name that matches the pattern taken off."""
    name = os.path.basename(path)
    folder = path.removesuffix(name)
    stem, ending = os.path.splitext(name)
    mark = re.compile(pattern)
    return [folder + stem[:end] + ending for end in range(1, len(stem)) if mark.fullmatch(stem, end)]


def possible_originals(path: str) -> list[str]:
    """The paths that this one may be a copy of, such as `x.md` for `x 2.md`."""
    return _without_mark(path, "|".join(_AMBIGUOUS_MARKS))


def without_computer_name(path: str) -> list[str]:
    """The paths that this may be OneDrive's copy of. A computer can have any name, so compare their contents too."""
    return _without_mark(path, r"-[A-Z].*")


def original_among(path: str, paths: Collection[str]) -> str | None:
    """The path that this one is a copy of, if it is one. `x 2.md` is a copy only if `x.md` is among the paths."""
    if is_plain(path):
        return None
    name = os.path.basename(path)
    if is_conflict_copy(name):
        return path.removesuffix(name) + original_name(name)
    for original in possible_originals(path):
        if original in paths:
            return original
    return None


def copies_among(paths: Collection[str]) -> dict[str, str]:
    """For each of these paths that is a copy, the path of its original."""
    originals = {path: original_among(path, paths) for path in paths}
    return {path: original for path, original in originals.items() if original}


def without_copies(signatures: dict[str, str]) -> dict[str, str]:
    """A result of `files.signatures`, without the copies."""
    return {path: signature for path, signature in signatures.items() if not original_among(path, signatures)}
