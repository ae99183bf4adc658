"""Notes whose files have gone from their project."""

from __future__ import annotations

import os
import re
import subprocess
from itertools import islice

from memkit.access.view import View
from memkit.knowledge.note import Note
from memkit.store import journal
from memkit.text import clock, globs

MAX_FILES = 200_000
_MENTION = re.compile(r"(?<![\w/.:~@$*}>-])(?:[\w@-][\w@.-]*/)+[\w.-]+\.[a-z][a-z0-9]{0,4}(?![\w/*(])")


def project_files(folder: str, seconds: float) -> list[str] | None:
    """None if the list cannot be had whole."""
    if not os.path.exists(os.path.join(folder, ".git")):
        walked = (
            os.path.relpath(os.path.join(top, name), folder) for top, _, names in os.walk(folder) for name in names
        )
        found = list(islice(walked, 5001))
        return found if len(found) <= 5000 else None
    try:
        command = [
            "git",
            "-c",
            "core.fsmonitor=",
            "-C",
            folder,
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ]
        listed = subprocess.run(command, capture_output=True, timeout=seconds, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    found = listed.decode("utf-8", "replace").split("\0")
    return found if len(found) <= MAX_FILES else None


def _named(note: Note) -> list[str]:
    """Its globs, and the files that its text names. `example.com/a.js` and `Node.js/Vue.js` are not files."""
    mentions = [
        text for text in _MENTION.findall(f"{note.title}\n{note.body[:20_000]}") if "." not in text.split("/")[0]
    ]
    return list(dict.fromkeys([*note.listed("paths"), *mentions]))


def _exists(name: str, folder: str, listed: list[str]) -> bool:
    if os.path.exists(os.path.join(folder, name.rstrip("*/"))):  # ignored files too
        return True
    key = globs.key_of_pattern(name)
    return any(
        key in path
        and (globs.path_matches(name, path) or path.endswith(f"/{name}"))
        and os.path.lexists(os.path.join(folder, path))
        for path in listed
    )


def find(view: View, notes: list[Note], deadline: clock.Deadline) -> dict[str, list[str]]:
    """By id, what each note names that no checkout has. A note whose project is not on this machine is left out."""
    checkouts = {event["key"]: event["project"] for event in journal.events(view.memory, "checkout")}
    listings: dict[str, list[str] | None] = {}
    found = {}
    for note in notes:
        if not note.scope.startswith("project:") or deadline.passed():
            continue
        names, named = view.names_of(note.scope.removeprefix("project:")), _named(note)
        folders = [folder for folder, project in checkouts.items() if project in names] + [
            name for name in names if os.path.isabs(name)
        ]
        folders = [
            folder
            for folder in {*folders, *([view.project.worktree] if view.project.id in names else [])}
            if os.path.isdir(folder)
        ]
        for folder in folders if named else []:
            if folder not in listings:
                listings[folder] = project_files(folder, min(deadline.left(), 10))
        if folders and all(listings.get(folder, []) is not None for folder in folders):
            found[note.id] = [name for name in named if not any(_exists(name, f, listings[f] or []) for f in folders)]
    return found
