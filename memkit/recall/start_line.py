"""The line that shows the person, when a session starts, that memory works and what waits for them."""

from memkit.access.view import View
from memkit.hosts.host import Host
from memkit.knowledge import team
from memkit.recall.brief import Brief
from memkit.text.clip import count


def _given(brief: Brief, is_partial: bool) -> str:
    if is_partial:
        return f"{count(len(brief.shown), 'note')} given to the agent so far, and more being indexed"
    if not (brief.shown or brief.left_out):
        return "no notes apply here yet"
    given = f"{count(len(brief.shown), 'note')} given to the agent"
    if brief.has_map:
        return f"{given}, and a map of {len(brief.left_out) - len(brief.unreachable):,} more"
    return given


def _waiting_in_team_notes(view: View) -> list[str]:
    if not team.is_present(view):
        return []
    from memkit.knowledge import team_copies

    found = []
    copies = team_copies.find(view)
    if team_copies.others_await_trust(view, copies):
        found.append("this repository's notes to trust")
    if guards := team.unconfirmed_guards(view):
        found.append(f"{count(len(guards), 'team guard')} to confirm")
    if outdated := team_copies.to_mend(copies):
        found.append(f"{count(len(outdated), 'shared note')} out of date")
    return found


def compose(view: View, brief: Brief, host: Host, *, is_partial: bool) -> str:
    waiting = _waiting_in_team_notes(view)
    if to_review := view.headings.count_awaiting_verdict():
        waiting.insert(0, f"{count(to_review, 'note')} to review")
    if not waiting:
        return f"{_given(brief, is_partial)}."
    return f"{_given(brief, is_partial)}. Waiting for you: {', '.join(waiting)} ({host.skill_prefix}memkit)."
