"""A session starts, resumes, forks, or goes on after being cleared or compacted."""

from typing import NamedTuple

from memkit.access.view import View
from memkit.capture import catch_up, schedule
from memkit.errors import BusyError, MemkitError
from memkit.knowledge import building, team
from memkit.recall import brief, brief_footer, start_line, troubles
from memkit.recall.brief import Brief
from memkit.store import problems, session_log, usage
from memkit.store.session_state import SessionState
from memkit.upkeep import dreams, routine

from .event import Event, Reply

_MOST_TROUBLES = 3


class _Footer(NamedTuple):
    standing: list[str]  # true in every session, so a resumed one has heard them
    announcements: list[str]  # made once


def run(event: Event, view: View) -> Reply:
    """Catch up on edited notes and new transcripts, then tell the agent what it knows."""
    state = SessionState(view.memory, event.context_key)
    if event.may_repeat and not state.claim_brief(event.may_repeat):
        return Reply()
    earlier_failure = problems.capture_failure(view.memory)
    footer = _try_to_catch_up(event, view, state)
    is_partial = not building.is_complete(view)
    if is_partial:
        footer = _Footer(footer.standing, [brief_footer.PARTIAL, *footer.announcements])
    keep_file = view.memory.keep_file_signature()
    what_to_keep = brief_footer.what_to_keep(view)
    lines = [*footer.standing, *footer.announcements, *what_to_keep]
    lines += [*brief_footer.untrusted_notes(view), *brief_footer.last_session(view)]
    told = brief.compose(view, lines, event.host.context_limit)
    text = _changes_if_resumed(event, view, state, told, footer)
    if text is None:
        text = told.first
        state.start_new_context()
        if not all(passage in text for passage in what_to_keep):  # for lack of room, so the next prompt brings it
            keep_file = ""
        state.record_keep_file_briefed(keep_file)
    titles = {note.id: note.title for note in told.shown}
    state.record_brief(titles, told.rest, has_map=told.has_map, is_partial=is_partial)
    usage.record_context(view.memory, view.session, text, [])
    notices = [trouble.text for trouble in troubles.find(view, told, earlier_failure)]
    reply = Reply(context=text, notice="\n".join(notices[:_MOST_TROUBLES]))
    if view.settings.start_line and event.source != "compact":
        return reply._replace(start_line=start_line.compose(view, told, event.host, is_partial=is_partial))
    return reply


def _changes_if_resumed(event: Event, view: View, state: SessionState, told: Brief, footer: _Footer) -> str | None:
    """None where the session needs the whole brief: also one that has yet to be sent its second part, or a map."""
    if event.source != "resume" or not state.told_until() or state.lacks_rest_of_brief():
        return None
    if not building.is_complete(view):  # notes that are not yet indexed would be taken for withdrawn
        return None
    if told.has_map and not state.brief_has_map():
        return None
    return brief.changes(view, told, state.known_notes(), footer.announcements, event.host.context_limit)


def _try_to_catch_up(event: Event, view: View, state: SessionState) -> _Footer:
    """The brief does not depend on any of this, so it goes out even if this fails."""
    try:
        return _catch_up(event, view, state)
    except BusyError:
        return _Footer([], [])
    except (MemkitError, OSError) as error:
        problems.capture_failed(view.memory, str(error))
        return _Footer([], [])


def _catch_up(event: Event, view: View, state: SessionState) -> _Footer:
    writable = not view.memory.unwritable
    building.advance(view, event.deadline)
    if not building.is_complete(view):
        return _Footer([], [])
    view.record_checkout()
    team.refresh(view)  # an alias that was just recorded may have restored the trust in this checkout
    if writable:
        catch_up.everything(view, event.deadline)
        routine.run(view, event.deadline)
        session_log.prune(view.memory)
    backlog = schedule.backlog(view, event.deadline)
    if not (event.attended and writable):
        return _Footer(brief_footer.waiting(backlog), [])
    offer = brief_footer.offer_learning(view, state, backlog)
    standing = [] if offer else brief_footer.waiting(backlog)
    return _Footer(standing, [*offer, *dreams.take_announcements(view)])
