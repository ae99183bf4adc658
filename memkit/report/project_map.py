"""A project's parts, what has changed under each since it was described, and the folders that none covers."""

import os
from collections import Counter
from typing import NamedTuple

from memkit.access.notes import ACTIVE
from memkit.access.view import View
from memkit.folder import git
from memkit.folder.note import Note
from memkit.knowledge import filing, showing
from memkit.knowledge.showing import Shown
from memkit.text import clock, globs
from memkit.upkeep import drift

_SECONDS = 20
_MOST_FOLDERS = 20
_FOLDER_DEPTH = 2


class Part(NamedTuple):
    shown: Shown
    gone: list[str]
    changed: list[str]

    def to_json(self) -> dict[str, object]:
        return {**self.shown.to_json(), "gone": self.gone, "changed": self.changed}


class ProjectMap(NamedTuple):
    parts: list[Part]
    unmapped: dict[str, int]  # the number of files, by folder


def _described_at(view: View, note: Note) -> str:
    if history := [change for change in view.notes.history(note) if change.action != filing.ACTION]:
        return history[-1].time
    if note.last_supported:
        return f"{note.last_supported}T23:59:59Z"
    return clock.stamp(os.path.getmtime(note.path))


def _changed_files(view: View, note: Note) -> list[str]:
    since = _described_at(view, note)
    arguments = ["log", f"--since={since}", "--name-only", "--format=%x00%ct"]
    log = git.ask(view.project.worktree, *arguments, seconds=_SECONDS) or ""
    _, *commits = log.split("\0")
    touched: set[str] = set()
    for commit in commits:
        seconds, *paths = commit.split("\n")
        if clock.stamp(int(seconds)) > since:
            touched.update(filter(None, paths))
    return sorted(path for path in touched if any(globs.path_matches(pattern, path) for pattern in note.paths))


def _unmapped(view: View, notes: list[Note]) -> dict[str, int]:
    keys = {pattern: globs.key_of_pattern(pattern) for note in notes for pattern in note.paths}
    folders: Counter[str] = Counter()
    for path in drift.project_files(view.project.worktree, _SECONDS) or []:
        mapped = any(key in path and globs.path_matches(pattern, path) for pattern, key in keys.items())
        if path and not mapped and not path.startswith("."):
            *parents, _ = path.split("/")
            folders["/".join(parents[:_FOLDER_DEPTH]) or "(top level)"] += 1
    return dict(folders.most_common(_MOST_FOLDERS))


def gather(view: View) -> ProjectMap:
    notes = view.notes.applicable(ACTIVE._replace(type="component"))
    notes.sort(key=lambda note: list(note.paths))
    missing = drift.find(view, notes, clock.Deadline(_SECONDS))
    parts = [Part(showing.show(view, note), missing.get(note.id, []), _changed_files(view, note)) for note in notes]
    return ProjectMap(parts, _unmapped(view, notes))
