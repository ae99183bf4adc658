"""Gathering what the report shows, and writing it."""

import base64
import hashlib
import json
import os
from typing import NamedTuple

from jinja2 import Environment

from memkit import hosts
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.projects import project_label
from memkit.knowledge import topics
from memkit.report import page_briefs, page_notes, status, team_work, timeline
from memkit.report.status import Status
from memkit.store import installs
from memkit.text import clock, words
from memkit.text.clip import count, line

_MARK = b'<meta name="generator" content="memkit report">'
_MARK_WITHIN_BYTES = 500
_OPENING_CHARS = 160


class _ListedSession(NamedTuple):
    id: str
    host: str
    project: str
    branch: str
    date: str
    opening: str
    command: str


def _sessions(view: View) -> list[_ListedSession]:
    """The sessions of every client, without those of projects that have been excluded since."""
    excluded = view.walls.judge.hidden_sessions(list(view.settings.clients))
    listed = []
    for session in view.sessions.find():
        if session.row in excluded:
            continue
        opening = line(view.sessions.opening(session), _OPENING_CHARS)
        date = clock.date_of(session.ended)
        command = page_notes.command_line("sessions", session.id)
        listed.append(_ListedSession(session.id, session.host, session.project, session.branch, date, opening, command))
    return listed


def _topic_lines(view: View) -> dict[str, str]:
    """When each topic applies. A client's line serves where there is no other."""
    written = {topics.split_key(key)[1]: one for key, one in topics.load(view.memory).by_key.items()}
    written.update(topics.lines_here(view))
    return {name: one.when for name, one in written.items()}


def _data(view: View, here: View) -> str:
    """What the page's script reads, as JSON that is safe inside a script element."""
    notes = view.notes.find()
    sessions = _sessions(view)
    briefs = page_briefs.gather(here, notes, {session.project for session in sessions})
    data = {
        "notes": page_notes.to_json(view, notes),
        "topics": _topic_lines(view),
        "periods": [period._asdict() for period in timeline.periods(notes)],
        "sessions": [{**session._asdict(), "project": project_label(session.project)} for session in sessions],
        "briefs": [brief._asdict() for brief in briefs],
        "stopWords": sorted(words.STOP_WORDS),
        "usualForms": words.USUAL_FORMS,
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _problems(view: View, facts: Status) -> list[str]:
    """The problems that `status` reports, and every unreadable note, since `status` names only the first."""
    told = "\n".join(facts.problems)
    return [*facts.problems, *(file.problem for file in view.notes.unreadable() if file.problem not in told)]


def _packaged(name: str) -> str:
    return files.read_text(files.packaged("templates", "report", name))


def render(view: View) -> str:
    """`view` is the person's, which sees every client's notes."""
    here = View(view.memory, view.cwd)  # with the walls that `status` and a session have
    facts = status.gather(here)
    template = Environment(autoescape=True).from_string(_packaged("page.html.j2"))
    script = "\n".join(map(_packaged, ["elements.js", "search.js", "note.js", "page.js"]))
    return template.render(
        style=_packaged("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_data(view, here),
        status=facts,
        team=team_work.find(here),
        recent_days=status.RECENT_DAYS,
        problems=_problems(view, facts),
        has_clients=bool(view.settings.clients),
        installed=any(installs.is_installed(view.memory, host.name) for host in hosts.every()),
        project=project_label(view.project.id),
        today=clock.today(),
        count=count,
        display_path=display_path,
    )


def _is_report(path: str) -> bool:
    return os.path.isfile(path) and _MARK in (files.read(path) or b"")[:_MARK_WITHIN_BYTES]


def write(view: View, path: str) -> None:
    if os.path.lexists(path) and not _is_report(path):
        raise MemkitError(f"{display_path(path)} exists and is not a memkit report. Choose another name with --output.")
    files.write(path, render(view).encode("utf-8", "replace"))
