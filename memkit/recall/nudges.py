"""Learning during a session: a line when a prompt looks like a rule, and one when unreviewed items pile up."""

from __future__ import annotations

from memkit.access.view import View
from memkit.capture import signals
from memkit.store.session_state import SessionState

FIRST_TOKENS = 10_000
NEXT_TOKENS = 5000
NEXT_TOOL_CALLS = 3
LOOKS_LASTING = (
    "This message may hold a correction or a standing rule. Unless it is saved, later sessions will lack it."
)


def to_save(view: View, prompt: str) -> list[str]:
    lasting = view.config["remind_to_save"] and signals.looks_lasting(prompt, signals.load(view.memory))
    return [LOOKS_LASTING] if lasting else []


def note_progress(live: SessionState, tokens: int, tool_calls: int) -> None:
    """Called after a turn, with the session's totals. Only marks the moment, as a Stop hook's words force a turn."""
    last_tokens, last_calls = live.get("reminded at", [0, 0])
    if not last_tokens:
        ripe = tokens >= FIRST_TOKENS
    else:
        ripe = tokens - last_tokens >= NEXT_TOKENS and tool_calls - last_calls >= NEXT_TOOL_CALLS
    if ripe:
        live.set({"ripe": [tokens, tool_calls]})


def to_review(view: View, live: SessionState) -> list[str]:
    ripe = live.get("ripe")
    if not ripe:
        return []
    from memkit.recall import standing

    facts = standing.learning(view, live, again=True)
    live.set({"ripe": None, **({"reminded at": ripe} if facts else {})})
    return facts
