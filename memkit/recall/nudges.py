"""Learning during a session: a line when a prompt looks like a rule, and one when unreviewed items pile up."""

from memkit.access.view import View
from memkit.store.session_state import Length, SessionState

FIRST_TOKENS = 10_000
NEXT_TOKENS = 5000
NEXT_TOOL_CALLS = 3
LOOKS_LASTING = (
    "This message may hold a correction or a standing rule. Unless it is saved, later sessions will lack it."
)


def to_save(view: View, prompt: str) -> list[str]:
    from memkit.capture import signals

    if view.settings.remind_to_save and signals.looks_lasting(prompt, signals.load(view.memory)):
        return [LOOKS_LASTING]
    return []


def record_progress(state: SessionState, length: Length) -> None:
    """Called after a turn. It only marks the moment, because a stop hook's words would force another turn."""
    last = state.length_at_last_offer()
    if last.tokens:
        ready = length.tokens - last.tokens >= NEXT_TOKENS and length.tool_calls - last.tool_calls >= NEXT_TOOL_CALLS
    else:
        ready = length.tokens >= FIRST_TOKENS
    if ready:
        state.record_ready_for_offer(length)


def offer_learning(view: View, state: SessionState) -> list[str]:
    length = state.take_ready_for_offer()
    if not length:
        return []
    from memkit.capture import schedule
    from memkit.recall import brief_footer

    offer = brief_footer.offer_learning(view, state, schedule.backlog(view), long_session=True)
    if offer:
        state.record_length_at_offer(length)
    return offer
