"""The closing lines of a brief: what waits, and what is wrong."""

from __future__ import annotations

from memkit.access.view import View
from memkit.capture import catch_up, schedule, signals
from memkit.folder import projects
from memkit.knowledge import index, schemas
from memkit.knowledge.note import MAX_PRINCIPLES
from memkit.store import problems
from memkit.store.session_state import SessionState
from memkit.text import jsontext
from memkit.text.clip import count, line
from memkit.text.clock import Deadline

LEARNING_DUE = "Background learning is due."


def learning(
    view: View, live: SessionState | None, *, again: bool = False, deadline: Deadline | None = None
) -> list[str]:
    """What waits. Learning can fall due only for a `live` session; `again` speaks only if it does, of something new."""
    waiting, history = schedule.promising(view, deadline)
    if not waiting:
        return [f"{count(history, 'promising item')} from before the install can be learned on request."] * bool(
            history and not again
        )
    fact = (
        f"{count(len(waiting), 'promising item')} from recent sessions "
        f"{'waits' if len(waiting) == 1 else 'wait'} for review."
    )
    newest = max(item for _, item in waiting)
    if live and newest > live.get("offered", 0) and schedule.offer(view, [time for time, _ in waiting], again=again):
        live.set({"offered": newest})
        return [f"{fact} {LEARNING_DUE}"]
    return [] if again else [fact]


def last_session(view: View) -> list[str]:
    """Where work in this worktree and on this branch stopped."""
    db, project, hidden = view.memory.db, view.project, view.hidden_sessions()
    query = """SELECT * FROM sessions WHERE project IN (SELECT value FROM json_each(?)) AND session != ?
        ORDER BY ended DESC, id DESC LIMIT 50"""
    for row in db.execute(query, (jsontext.dumps(view.names), view.session)).fetchall():
        same_branch = row["branch"] in (project.branch, "") or not project.git_dir
        if same_branch and row["id"] not in hidden and projects.locate(row["cwd"]).worktree == project.worktree:
            query = "SELECT text FROM items WHERE session = ? AND kind = ? ORDER BY id DESC LIMIT 1"
            said, reply = (db.execute(query, (row["id"], kind)).fetchone() for kind in ("said", "reply"))
            if said:
                ending = f' The agent ended with: "{line(reply[0], 220)}"' if reply else ""
                last = (
                    f'The last session here ({row["ended"][:10]}) stopped after the user said: "{line(said[0], 140)}"'
                )
                return [last + ending]
    return []


def troubles(view: View, was_failing: str = "") -> list[str]:
    """What the person should be told, because memkit is not doing its job."""
    memory = view.memory
    failure = problems.capture_failure(memory)
    broken = index.problems(view)
    principles = index.active_principles(memory)
    found = [
        view.config.get("broken", ""),
        f"Nothing is being saved: {memory.unwritable}." if memory.unwritable else "",
        f"Capture has been failing: {failure}" if failure and failure != view.config.get("broken") else "",
        f"Capture had been failing ({was_failing}) and is working again." if was_failing and not failure else "",
        *catch_up.not_understood(memory),
        f"{count(len(broken), 'note')} cannot be read. {broken[0]}" if broken else "",
        signals.load(memory).get("problem", ""),
        f"{principles} principles are active; keep at most {MAX_PRINCIPLES}." if principles > MAX_PRINCIPLES else "",
        *schemas.load(memory)["problems"],
        *view.config["unknown"],
    ]
    return [text for text in found if text]
