"""The closing lines of a brief: what waits, what to keep, and where the last session stopped."""

from memkit.access.view import View
from memkit.capture import schedule
from memkit.capture.schedule import Backlog
from memkit.folder import projects
from memkit.knowledge import keeping, team
from memkit.store.session_state import SessionState
from memkit.text import clock, parts
from memkit.text.clip import count, line

LEARNING_DUE = "Background learning is due."
PARTIAL = (
    "Not all notes are indexed yet, so this brief is partial. The rest follows later; `memkit brief` gives it now."
)
_RECENT_SESSIONS = 50
_SAID_CHARS = 140
_REPLY_CHARS = 220


def _recent_items(backlog: Backlog) -> str:
    verb = "waits" if len(backlog.recent) == 1 else "wait"
    return f"{count(len(backlog.recent), 'promising item')} from recent sessions {verb} to be learned from."


def waiting(backlog: Backlog) -> list[str]:
    if backlog.recent:
        return [_recent_items(backlog)]
    if backlog.history:
        return [f"{count(backlog.history, 'promising item')} from before the install can be learned on request."]
    return []


def offer_learning(view: View, state: SessionState, backlog: Backlog, *, long_session: bool = False) -> list[str]:
    """The line that says that learning is due, if it is and this session has not been offered these items."""
    newest = max((item.id for item in backlog.recent), default=0)
    if newest <= state.newest_item_offered():
        return []
    if not schedule.reserve_batch(view, backlog.recent, long_session=long_session):
        return []
    state.record_learning_offered(newest)
    return [f"{_recent_items(backlog)} {LEARNING_DUE}"]


def what_to_keep(view: View) -> list[str]:
    if passage := keeping.passage(view.memory):
        return [passage]
    return []


def untrusted_notes(view: View) -> list[str]:
    if team.awaits_trust(view):
        return ["This repository has shared notes. They are ignored until the user runs `memkit trust`."]
    return []


def last_session(view: View) -> list[str]:
    """Where work in this worktree and on this branch stopped."""
    project = view.project
    for session in view.sessions.latest_here(_RECENT_SESSIONS):
        other_branch = project.git_dir and session.branch not in (project.branch, "")
        if session.id == view.session or other_branch:
            continue
        if projects.locate(session.cwd).worktree != project.worktree:
            continue
        said = view.sessions.last_item(session, "said")
        if not said:
            continue
        date = clock.date_of(session.ended)
        typed = line(parts.all_typed(said.text), _SAID_CHARS)
        text = f'The last session here ({date}) stopped after the user said: "{typed}"'
        if reply := view.sessions.last_item(session, "reply"):
            text += f' The agent ended with: "{line(reply.text, _REPLY_CHARS)}"'
        return [text]
    return []


def without_offers(view: View) -> list[str]:
    """The footer as a session would get it, less what only a running session can be offered."""
    return [*waiting(schedule.backlog(view)), *what_to_keep(view), *untrusted_notes(view), *last_session(view)]
