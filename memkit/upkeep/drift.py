"""Notes whose files have gone from their project."""

import os
import re
from itertools import islice

from memkit.access.view import View
from memkit.folder import git
from memkit.folder.kinds import PROJECT
from memkit.folder.note import Note
from memkit.store import checkouts
from memkit.text import clock, globs

_MOST_FILES_IN_GIT = 200_000
_MOST_FILES_WALKED = 5000
_LISTING_SECONDS = 10
_BODY_CHARS = 20_000
_MENTION = re.compile(r"(?<![\w/.:~@$*}>-])(?:[\w@-][\w@.-]*/)+[\w.-]+\.[a-z][a-z0-9]{0,4}(?![\w/*(])")


def _files_by_walking(folder: str) -> list[str] | None:
    paths = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    found = [os.path.relpath(path, folder) for path in islice(paths, _MOST_FILES_WALKED + 1)]
    if len(found) > _MOST_FILES_WALKED:
        return None
    return found


def _files_in_git(folder: str, seconds: float) -> list[str] | None:
    listed = git.ask(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard", seconds=seconds)
    if listed is None:
        return None
    found = listed.split("\0")
    if len(found) > _MOST_FILES_IN_GIT:
        return None
    return found


def project_files(folder: str, seconds: float) -> list[str] | None:
    """None if the list cannot be had whole."""
    if os.path.exists(os.path.join(folder, ".git")):
        return _files_in_git(folder, seconds)
    return _files_by_walking(folder)


def _named_paths(note: Note) -> list[str]:
    """Its globs, and the files that its text names. `example.com/a.js` and `Node.js/Vue.js` are not files."""
    mentions = _MENTION.findall(f"{note.title}\n{note.body[:_BODY_CHARS]}")
    mentioned_files = [text for text in mentions if "." not in text.split("/")[0]]
    return list(dict.fromkeys([*note.paths, *mentioned_files]))


def _exists(name: str, folder: str, listed: list[str]) -> bool:
    if os.path.exists(os.path.join(folder, name.rstrip("*/"))):  # ignored files too
        return True
    key = globs.key_of_pattern(name)
    for path in listed:
        matches = key in path and (globs.path_matches(name, path) or path.endswith(f"/{name}"))
        if matches and os.path.lexists(os.path.join(folder, path)):
            return True
    return False


class _Checkouts:
    """The projects' folders on this machine. Each is listed once at most."""

    def __init__(self, view: View, deadline: clock.Deadline) -> None:
        self._view = view
        self._deadline = deadline
        self._projects = checkouts.projects_by_folder(view.memory)
        self._listings: dict[str, list[str] | None] = {}

    def _folders_of(self, project: str) -> list[str]:
        names = self._view.walls.names_of(project)
        folders = {folder for folder, living_there in self._projects.items() if living_there in names}
        folders.update(name for name in names if os.path.isabs(name))
        if self._view.project.id in names:
            folders.add(self._view.project.worktree)
        return [folder for folder in folders if os.path.isdir(folder)]

    def missing(self, project: str, paths: list[str]) -> list[str] | None:
        """The paths that no checkout of the project has, or None if that cannot be told."""
        folders = self._folders_of(project)
        if not folders:
            return None
        missing = paths
        for folder in folders:
            if paths and folder not in self._listings:
                self._listings[folder] = project_files(folder, min(self._deadline.left(), _LISTING_SECONDS))
            listed = self._listings.get(folder, [])
            if listed is None:
                return None
            missing = [path for path in missing if not _exists(path, folder, listed)]
        return missing


def find(view: View, notes: list[Note], deadline: clock.Deadline) -> dict[str, list[str]]:
    """By id, what each note names that no checkout has. A note whose project is not on this machine is left out."""
    on_this_machine = _Checkouts(view, deadline)
    found = {}
    for note in notes:
        if deadline.passed():
            break
        if note.scope.startswith(PROJECT):
            missing = on_this_machine.missing(note.scope.removeprefix(PROJECT), _named_paths(note))
            if missing is not None:
                found[note.id] = missing
    return found
