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


class _CaughtUp(NamedTuple):
    """The lines that catching up adds to the brief's footer."""

    backlog_lines: list[str]  # every session start has them, so a resumed session has seen them
    announcements: list[str]  # each is made once


def run(event: Event, view: View) -> Reply:
    """Catch up on edited notes and new transcripts, then tell the agent what it knows."""
    state = SessionState(view.memory, event.context_key)
    if event.may_repeat and not state.claim_brief(event.may_repeat):
        return Reply()
    earlier_failure = problems.capture_failure(view.memory)
    backlog_lines, announcements = _try_to_catch_up(event, view, state)
    is_partial = not building.is_complete(view)
    if is_partial:
        announcements = [brief_footer.PARTIAL, *announcements]

    keep_signature = view.memory.keep_file_signature()
    what_to_keep = brief_footer.what_to_keep(view)
    footer = [*backlog_lines, *announcements, *what_to_keep]
    footer += [*brief_footer.untrusted_notes(view), *brief_footer.last_session(view)]
    whole = brief.compose(view, footer, event.host.context_limit)
    text = _changes_if_resumed(event, view, state, whole, announcements)
    if text is None:
        text = whole.first
        state.start_new_context()
        if not all(passage in text for passage in what_to_keep):  # it did not fit, so the next prompt brings it
            keep_signature = ""
        state.record_keep_file_briefed(keep_signature)
    state.record_brief(whole.titles, whole.rest, has_map=whole.has_map, is_partial=is_partial)
    usage.record_context(view.memory, view.session, text, [])

    notices = [trouble.text for trouble in troubles.find(view, whole, earlier_failure)]
    reply = Reply(context=text, notice="\n".join(notices[:_MOST_TROUBLES]))
    if view.settings.start_line and event.source != "compact":
        return reply._replace(start_line=start_line.compose(view, whole, event.host, is_partial=is_partial))
    return reply


def _changes_if_resumed(
    event: Event, view: View, state: SessionState, whole: Brief, announcements: list[str]
) -> str | None:
    """What has changed since a resumed session's brief, or None if the session needs the whole brief."""
    if event.source != "resume" or not state.told_until() or state.lacks_rest_of_brief():
        return None
    if not building.is_complete(view):  # notes that are not yet indexed would be taken for withdrawn
        return None
    if whole.has_map and not state.brief_has_map():
        return None
    return brief.changes(view, whole, state.known_notes(), announcements, event.host.context_limit)


def _try_to_catch_up(event: Event, view: View, state: SessionState) -> _CaughtUp:
    """The brief does not depend on any of this, so it goes out even if this fails."""
    try:
        return _catch_up(event, view, state)
    except BusyError:
        return _CaughtUp([], [])
    except (MemkitError, OSError) as error:
        problems.capture_failed(view.memory, str(error))
        return _CaughtUp([], [])


def _catch_up(event: Event, view: View, state: SessionState) -> _CaughtUp:
    writable = not view.memory.unwritable
    building.advance(view, event.deadline)
    if not building.is_complete(view):
        return _CaughtUp([], [])
    view.record_checkout()
    team.refresh(view)  # an alias that was just recorded may have restored the trust in this checkout
    if writable:
        catch_up.everything(view, event.deadline)
        routine.run(view, event.deadline)
        session_log.prune(view.memory)
    backlog = schedule.backlog(view, event.deadline)
    if not (event.attended and writable):
        return _CaughtUp(brief_footer.waiting(backlog), [])
    offer = brief_footer.offer_learning(view, state, backlog)
    announcements = [*offer, *dreams.take_announcements(view)]
    if offer:  # it already says how many items wait
        return _CaughtUp([], announcements)
    return _CaughtUp(brief_footer.waiting(backlog), announcements)
