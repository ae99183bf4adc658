"""The closing lines of a brief: what waits, and what is wrong."""

from __future__ import annotations

from memkit.capture import catch_up, schedule, signals
from memkit.folder import problems
from memkit.knowledge import index, schemas
from memkit.text.clip import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View
    from memkit.text.clock import Deadline

LEARNING_DUE = "Background learning is due."


def learning(view: View, *, may_start: bool, deadline: Deadline | None = None) -> list[str]:
    times, history = schedule.promising(view, deadline)
    if not times:
        return (
            [f"{count(history, 'promising item')} from before the install can be learned on request."]
            if history
            else []
        )
    due = f" {LEARNING_DUE}" if may_start and schedule.offer(view, times) else ""
    return [
        f"{count(len(times), 'promising item')} from recent sessions "
        f"{'waits' if len(times) == 1 else 'wait'} for review.{due}"
    ]


def troubles(view: View) -> list[str]:
    """What the person should be told, because memkit is not doing its job."""
    memory = view.memory
    failure = problems.capture_failure(memory)
    broken = index.problems(memory)
    found = [
        view.config.get("broken", ""),
        f"Nothing is being saved: {memory.unwritable}." if memory.unwritable else "",
        f"Capture has been failing: {failure}" if failure and failure != view.config.get("broken") else "",
        *catch_up.not_understood(memory),
        f"{count(len(broken), 'note')} cannot be read. {broken[0]}" if broken else "",
        signals.load(memory).get("problem", ""),
        *schemas.load(memory)["problems"],
        *view.config["unknown"],
    ]
    return [text for text in found if text]
