"""What a new turn means to the guards. It stands alone so that the prompt hook need not load the shell parser."""

from __future__ import annotations

from memkit.store.session_state import SessionState


def person_spoke(live: SessionState) -> None:
    """A call that was asked about may now pass, and `requires` may send the agent back again."""
    changes = {
        f"asked {key}": "answered" if state == "waiting" else None for key, state in live.under("asked ").items()
    }
    live.set({**changes, **({"sent back": None} if live.get("sent back") else {})})
