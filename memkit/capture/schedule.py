"""When learning may start by itself. It spends the user's tokens, so it is rationed."""

from __future__ import annotations

from memkit.capture import ranking
from memkit.folder import journal
from memkit.text import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.memory import Memory
    from memkit.folder.view import View


def history_ends(memory: Memory) -> str:
    """What was said before the first install is history, and is learned only on request."""
    installs = journal.events(memory, "installed")
    return str(installs[0]["time"]) if installs else ""


def promising(view: View, deadline: clock.Deadline | None = None) -> tuple[list[str], int]:
    """The times of the promising items since the install, oldest first, and the count of those from before it."""
    memory = view.memory
    rules = ranking.refresh(memory, deadline)
    hidden, start = view.hidden_sessions(), history_ends(memory)
    rows = memory.db.execute(
        """SELECT key, time, session FROM ranks JOIN items ON id = item WHERE score >= ? AND (kind != 'script' OR ?)
        AND ref NOT IN (SELECT key FROM events WHERE kind = 'reviewed')
        AND ref NOT IN (SELECT ref FROM claims WHERE time > ?) ORDER BY time""",
        (rules["promising_at"], view.config["learn_from_headless"], clock.ago(view.config["claim_minutes"] * 60)),
    )
    latest = {key: time for key, time, session in rows if session not in hidden}
    times = sorted(time for time in latest.values() if time >= start)
    return times, len(latest) - len(times)


def allowed(view: View, kind: str) -> bool:
    """Whether the limits leave room for another `learning offered` or `batch taken`."""
    config, memory = view.config, view.memory
    today = journal.events(memory, kind, since=clock.today())
    here = journal.events(memory, kind, view.session) if view.session else []
    return bool(
        config["auto_learn"]
        and len(today) < config["learn_batches_per_day"]
        and len(here) < config["learn_batches_per_session"]
    )


def offer(view: View, times: list[str]) -> bool:
    """Whether learning is due. A yes uses up one of the day's batches, so open sessions cannot overspend together."""
    config = view.config
    ripe = times and (
        len(times) >= config["learn_at_items"] or times[0] <= clock.ago(config["learn_after_hours"] * clock.HOUR)
    )
    if not ripe or view.memory.unwritable or not allowed(view, "learning offered"):
        return False
    with view.memory.writing():
        journal.refresh(view.memory)
        due = allowed(view, "learning offered") and allowed(view, "batch taken")
        if due:
            journal.record(view.memory, "learning offered", [view.session])
    return due
