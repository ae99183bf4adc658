"""What guards answer to a hook."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.text.clip import line

MOST_RULES = 3  # that one reason quotes
NEEDS_APPROVAL = "It needs the user's approval."
_RULE_CHARS = 800

Stop = Literal["block", "ask"]


class Verdict(NamedTuple):
    stop: Stop | None = None
    reason: str = ""
    notes: Sequence[Heading] = ()  # those to remind the agent of


def quote_rule(view: View, heading: Heading) -> str:
    return line(f'"{heading.title}". {view.headings.body(heading)}', _RULE_CHARS)


def unchecked_notice(ids: Sequence[str]) -> str:
    """Tells the person which guards a call got past."""
    rules = ", ".join(f"`{id}`" for id in ids[:MOST_RULES])
    return (
        f"A call ran that the rule {rules} should have stopped, because the host does not check the call after a block."
    )
