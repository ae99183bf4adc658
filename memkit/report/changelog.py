"""What happened in each project in a period, from git and from the captured sessions."""

import os
from collections import Counter
from typing import NamedTuple

from memkit.access.filters import Filters
from memkit.access.notes import NoteFilter
from memkit.access.sessions import Session
from memkit.access.view import View
from memkit.folder import git
from memkit.folder.kinds import PROJECT, Maturity
from memkit.folder.note import Note
from memkit.store import checkouts
from memkit.text import clock
from memkit.text.clip import line
from memkit.text.redact import clean

MAX_COMMITS = 200
_GIT_SECONDS = 20
_SUBJECT_CHARS = 160
_SUMMARY_CHARS = 260
_MOST_REQUESTS = 3
_MOST_FILES = 5
_SHORT_MESSAGE_CHARS = 20  # such as "go on", which says little about a session


class SessionEntry(NamedTuple):
    session: str
    date: str
    branch: str
    asked: list[str]
    concluded: str
    files: list[str]


class DecisionEntry(NamedTuple):
    id: str
    title: str
    maturity: Maturity
    date: str
    why: str


class CommitEntry(NamedTuple):
    commit: str
    date: str
    subject: str


class ProjectLog(NamedTuple):
    project: str
    sessions: list[SessionEntry]
    decisions: list[DecisionEntry]
    commits: list[CommitEntry]

    def to_json(self) -> dict[str, object]:
        return {
            "project": self.project,
            "sessions": [entry._asdict() for entry in self.sessions],
            "decisions": [entry._asdict() for entry in self.decisions],
            "commits": [entry._asdict() for entry in self.commits],
        }


def _commits(folder: str, filters: Filters, *, everyone: bool) -> list[CommitEntry]:
    if not folder or not os.path.exists(os.path.join(folder, ".git")):
        return []
    arguments = ["log", "--branches", "--no-merges", f"-{MAX_COMMITS}", "--format=%h %cs %s"]
    arguments.append(f"--since={filters.since}T00:00:00Z")
    if filters.until:
        arguments.append(f"--until={filters.until}T23:59:59Z")
    email = None if everyone else git.ask(folder, "config", "user.email", seconds=_GIT_SECONDS)
    if email:
        arguments += ["--fixed-strings", f"--author=<{email}>"]
    log = git.ask(folder, *arguments, seconds=_GIT_SECONDS) or ""
    commits = []
    for row in filter(None, reversed(log.split("\n"))):
        commit, date, subject = row.split(" ", 2)
        commits.append(CommitEntry(commit, date, clean(subject, _SUBJECT_CHARS)))
    return commits


def _session_entry(view: View, session: Session, filters: Filters) -> SessionEntry:
    items = [
        item
        for item in view.sessions.items(session)
        if item.kind in ("said", "reply", "edit") and filters.allows_period(item.time, item.time)
    ]
    said = [item.text for item in items if item.kind == "said"]
    requests = [text for text in said if len(text) > _SHORT_MESSAGE_CHARS] or said
    replies = [item.text for item in items if item.kind == "reply"]
    edits = Counter(item.text for item in items if item.kind == "edit")
    return SessionEntry(
        session=session.id,
        date=clock.date_of(items[-1].time if items else session.ended),
        branch=session.branch,
        asked=[line(text, _SUBJECT_CHARS) for text in requests[:_MOST_REQUESTS]],
        concluded=line(replies[-1], _SUMMARY_CHARS) if replies else "",
        files=[path for path, _ in edits.most_common(_MOST_FILES)],
    )


def _decision_entry(note: Note) -> DecisionEntry:
    return DecisionEntry(note.id, note.title, note.maturity, note.first_stated, line(note.body, _SUMMARY_CHARS))


def _checkouts(view: View) -> dict[str, str]:
    """A folder of each project that has one on this machine, this project first."""
    known = checkouts.projects_by_folder(view.memory)
    others = {project: folder for folder, project in known.items() if os.path.isdir(folder)}
    others.pop(view.project.id, None)
    return {view.project.id: view.project.worktree, **others}


def gather(view: View, filters: Filters, *, everyone: bool) -> list[ProjectLog]:
    """For each project with anything in the period: its sessions, decisions and commits, oldest first."""
    sessions = [session for session in view.sessions.find() if session.host != "import"]
    sessions.sort(key=lambda session: (session.started, session.row))
    decisions = view.notes.find(NoteFilter(type="decision", statuses=["active", "superseded", "archived"]))
    decisions = [note for note in decisions if filters.allows_period(note.first_stated, note.first_stated)]
    folders = _checkouts(view)
    logs = []
    done: set[str] = set()
    for project in dict.fromkeys([*folders, *(session.project for session in sessions)]):
        folder = folders.get(project, "")
        wanted = filters.allows_place(view.walls, project, folder) and view.walls.sees_place(project, folder)
        if project in done or not wanted:
            continue
        names = view.walls.names_of(project)
        done.update(names)
        scopes = view.scopes if project == view.project.id else [PROJECT + name for name in names]
        own_sessions = [
            session
            for session in sessions
            if session.project in names and filters.allows_period(session.started, session.ended)
        ]
        log = ProjectLog(
            project,
            [_session_entry(view, session, filters) for session in own_sessions],
            [_decision_entry(note) for note in decisions if note.scope in scopes],
            _commits(folder, filters, everyone=everyone),
        )
        if log.sessions or log.decisions or log.commits:
            logs.append(log)
    return logs
