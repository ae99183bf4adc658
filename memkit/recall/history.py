"""A project's story, from git and from the captured sessions."""

from __future__ import annotations

import os
import subprocess
from collections import Counter
from typing import Any

from memkit.access.view import View
from memkit.knowledge import lookup
from memkit.recall.search import Filters
from memkit.store import journal
from memkit.text import clock, globs
from memkit.text.clip import line
from memkit.text.redact import clean
from memkit.upkeep import drift

MAX_COMMITS = 200


def _git(folder: str, *arguments: str) -> str:
    command = ["git", "-c", "core.quotePath=false", "-c", "log.showSignature=false", "-C", folder, *arguments]
    try:
        return subprocess.run(command, capture_output=True, timeout=20).stdout.decode("utf-8", "replace")
    except (OSError, subprocess.TimeoutExpired):
        return ""


def _commits(folder: str, filters: Filters, everyone: bool) -> list[dict[str, str]]:
    me = "" if everyone else _git(folder, "config", "user.email").strip()
    period = [f"--since={filters.since}T00:00:00Z", *([f"--until={filters.until}T23:59:59Z"] if filters.until else [])]
    mine = ["--fixed-strings", f"--author=<{me}>"] if me else []
    log = _git(folder, "log", "--branches", "--no-merges", f"-{MAX_COMMITS}", "--format=%h %cs %s", *period, *mine)
    rows = [[*row.split(" ", 2), ""] for row in reversed(log.splitlines())]
    return [{"commit": row[0], "date": row[1], "subject": clean(row[2], 160)} for row in rows]


def _session(view: View, row: Any, filters: Filters) -> dict[str, Any]:
    query = "SELECT kind, time, text FROM items WHERE session = ? AND kind IN ('said', 'reply', 'edit') ORDER BY id"
    items = [item for item in view.memory.db.execute(query, (row["id"],)) if filters.period(item["time"], item["time"])]
    said, replies, edits = (
        [item["text"] for item in items if item["kind"] == kind] for kind in ("said", "reply", "edit")
    )
    return {
        "session": row["session"],
        "date": items[-1]["time"][:10] if items else row["ended"][:10],
        "branch": row["branch"],
        "asked": [line(text, 160) for text in ([text for text in said if len(text) > 20] or said)[:3]],
        "concluded": line(replies[-1], 260) if replies else "",
        "files": [path for path, _ in Counter(edits).most_common(5)],
    }


def changelog(view: View, filters: Filters, *, everyone: bool) -> list[dict[str, Any]]:
    """For each project with anything in the period: its sessions, decisions and commits, oldest first."""
    memory, hidden = view.memory, view.hidden_sessions()
    rows = [
        row
        for row in memory.db.execute("SELECT * FROM sessions WHERE host != 'import' ORDER BY started")
        if row["id"] not in hidden
    ]
    folders = {
        event["project"]: event["key"] for event in journal.events(memory, "checkout") if os.path.isdir(event["key"])
    }
    folders[view.project.id] = view.project.worktree
    decisions = [
        note
        for note in lookup.visible(view, "type = 'decision' AND status != 'proposed'")
        if filters.period(note.first_stated, note.first_stated)
    ]
    found, seen = [], set[str]()
    for project in dict.fromkeys([view.project.id, *folders, *(row["project"] for row in rows)]):
        folder, names = folders.get(project, ""), view.names_of(project)
        if project in seen or not (filters.place(view, project, folder) and view.sees_session(project, folder)):
            continue
        seen.update(names)
        scopes = view.scopes if project == view.project.id else [f"project:{name}" for name in names]
        story = {
            "sessions": [
                _session(view, row, filters)
                for row in rows
                if row["project"] in names and filters.period(row["started"], row["ended"])
            ],
            "decisions": [
                {"id": n.id, "title": n.title, "maturity": n.maturity, "date": n.first_stated, "why": line(n.body, 260)}
                for n in decisions
                if n.scope in scopes
            ],
            "commits": _commits(folder, filters, everyone)
            if os.path.exists(os.path.join(folder or "\n", ".git"))
            else [],
        }
        found += [{"project": project, **story}] if any(story.values()) else []
    return found


def project_map(view: View) -> dict[str, Any]:
    """The project's parts, what has changed under each since it was described, and the folders that none covers."""
    top = view.project.worktree
    notes = lookup.here(view, "type = 'component' AND status = 'active'")
    tracked = [path for path in drift.project_files(top, 20) or [] if path]
    missing, parts = drift.find(view, notes, clock.Deadline(20)), []
    for note in sorted(notes, key=lambda note: note.listed("paths")):
        updates = [event["time"] for event in journal.events(view.memory, "change", note.id)]
        since = (
            updates[-1]
            if updates
            else f"{note.last_supported}T23:59:59Z"
            if note.last_supported
            else clock.stamp(os.path.getmtime(note.path))
        )
        log = _git(top, "log", f"--since={since}", "--name-only", "--format=%x00%ct")
        commits = [entry.split("\n") for entry in log.split("\0")[1:]]
        touched = {path for when, *paths in commits if clock.stamp(int(when)) > since for path in paths if path}
        changed = sorted(
            path for path in touched if any(globs.path_matches(pattern, path) for pattern in note.listed("paths"))
        )
        parts.append({**lookup.as_json(view, note), "gone": missing.get(note.id, []), "changed": changed})
    patterns = [(globs.key_of_pattern(pattern), pattern) for note in notes for pattern in note.listed("paths")]
    uncovered = (
        path for path in tracked if not any(key in path and globs.path_matches(one, path) for key, one in patterns)
    )
    folders = Counter(
        "/".join(path.split("/")[:-1][:2]) or "(top level)" for path in uncovered if not path.startswith(".")
    )
    return {"parts": parts, "unmapped": dict(folders.most_common(20))}
