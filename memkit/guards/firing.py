"""From the guards that match a call to the answer, and the record of it."""

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.guards.calls import Matched
from memkit.guards.verdict import MOST_RULES, NEEDS_APPROVAL, Verdict, quote_rule
from memkit.store import allowances, usage

_INSTEAD = "Do what the rule says instead, without retrying the call or working around it."


def _ids(headings: list[Heading]) -> list[str]:
    return [heading.id for heading in headings]


def _reason(view: View, stopping: list[Heading], next_step: str) -> str:
    rules = " ".join(quote_rule(view, heading) for heading in stopping[:MOST_RULES])
    return f"[memkit] The user's rule covers this call: {rules} {next_step}"


def _block(view: View, blocking: list[Heading]) -> Verdict:
    import shlex

    usage.record_firing(view.memory, _ids(blocking), "block")
    commands = " and ".join(f"`memkit allow {shlex.quote(id)}`" for id in _ids(blocking[:MOST_RULES]))
    way_through = (
        f"If it does not fit this case, tell the user. If they want it just this once, {commands} lets it pass."
    )
    return Verdict("block", _reason(view, blocking, f"{_INSTEAD} {way_through}"))


def _not_allowed(view: View, headings: list[Heading]) -> list[Heading]:
    return [heading for heading in headings if not allowances.is_open(view.memory, heading.id, heading.scope)]


def fire(view: View, matched: Matched, *, can_ask: bool) -> Verdict:
    """The strictest guards decide. An allowance is not spent on a call that another guard goes on to block."""
    blocking = matched.to_block
    if blocking and not can_ask:  # on a host that cannot ask, an `ask` guard blocks too
        blocking = [*blocking, *matched.to_ask]
    still_blocking = _not_allowed(view, blocking) or allowances.use_each(view.memory, blocking)
    if still_blocking:
        return _block(matched.view, still_blocking)
    asking = [heading for heading in matched.to_ask if heading not in blocking]
    asking = allowances.use_each(view.memory, asking)
    if asking:
        usage.record_firing(view.memory, _ids(asking), "ask")
        return Verdict("ask", _reason(matched.view, asking, NEEDS_APPROVAL))
    usage.record_firing(view.memory, _ids(matched.to_remind), "remind")
    if matched.view is view:
        return Verdict(notes=matched.to_remind)
    indexed = view.headings.with_ids(_ids(matched.to_remind))  # they were read from their files
    return Verdict(notes=[note for note in indexed if view.headings.applies(note)])
