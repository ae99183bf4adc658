"""A session starts, resumes, forks, or goes on after being cleared or compacted."""

from __future__ import annotations

from memkit.capture import catch_up
from memkit.errors import BusyError, MemkitError
from memkit.folder import problems
from memkit.folder.live import Live
from memkit.knowledge import index
from memkit.recall import brief, standing

from .event import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.view import View


def run(event: Event, view: View) -> Reply:
    """Catch up on edited notes and new transcripts, then tell the agent what it knows."""
    if event.may_repeat and not Live(view.memory, event.live_key).first(f"brief {event.may_repeat}"):
        return Reply()
    failing = problems.capture_failure(view.memory)
    facts = _catch_up(event, view)
    told = brief.compose(view, facts, event.size)
    troubles = standing.troubles(view)
    if failing and not problems.capture_failure(view.memory):
        troubles.append(f"Capture had been failing ({failing}) and is working again.")
    return Reply(context=told.text, notice="\n".join(troubles[:3]))


def _catch_up(event: Event, view: View) -> list[str]:
    """The brief does not depend on any of this, so it goes out even if this fails."""
    try:
        index.refresh(view.memory, event.deadline)
        if not view.memory.unwritable:
            view.note_checkout()
            catch_up.everything(view, event.deadline)
        return standing.learning(view, may_start=not (event.headless or event.subagent), deadline=event.deadline)
    except BusyError:
        return []
    except (MemkitError, OSError) as error:
        problems.capture_failed(view.memory, str(error))
        return []
