"""A session starts, resumes, forks, or goes on after being cleared or compacted."""

from memkit.access.view import View
from memkit.capture import catch_up
from memkit.errors import BusyError, MemkitError
from memkit.knowledge import index, team
from memkit.recall import brief, reminders, standing
from memkit.store import problems
from memkit.store.session_state import SessionState
from memkit.upkeep import dreams, routine

from .event import Event, Reply


def run(event: Event, view: View) -> Reply:
    """Catch up on edited notes and new transcripts, then tell the agent what it knows."""
    live = SessionState(view.memory, event.context_key)
    if event.may_repeat and not live.first(f"brief {event.may_repeat}"):
        return Reply()
    was_failing = problems.capture_failure(view.memory)
    facts = _catch_up(event, view, live)
    whole = brief.compose(view, [*facts, *team.untrusted(view), *standing.last_session(view)], event.host.measure)
    if event.source == "resume" and live.get("told"):
        due = [fact for fact in facts if fact.endswith(standing.LEARNING_DUE) or "dream" in fact]
        text = brief.changes(view, whole, reminders.known(live), due, event.host.measure)
    else:
        text = whole.text
        reminders.forget_shown(live)
    reminders.briefed(live, whole.shown)
    reminders.account(view, text, [])
    return Reply(context=text, notice="\n".join(standing.troubles(view, was_failing)[:3]))


def _catch_up(event: Event, view: View, live: SessionState) -> list[str]:
    """The brief does not depend on any of this, so it goes out even if this fails."""
    try:
        if not index.refresh(view.memory, event.deadline):
            return ["Not all notes are indexed yet, so this brief is partial. `memkit brief` gives the whole."]
        if not view.memory.unwritable:
            view.note_checkout()
        team.refresh(view)
        if not view.memory.unwritable:
            catch_up.everything(view, event.deadline)
            routine.run(view, event.deadline)
        facts = standing.learning(view, live if event.attended else None, deadline=event.deadline)
        return facts + (dreams.facts(view) if event.attended and not view.memory.unwritable else [])
    except BusyError:
        return []
    except (MemkitError, OSError) as error:
        problems.capture_failed(view.memory, str(error))
        return []
