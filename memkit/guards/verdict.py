"""What guards answer to a hook."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.text.clip import line

MOST_RULES = 3  # that one reason quotes
_RULE_CHARS = 800

Stop = Literal["block", "ask"]


class Verdict(NamedTuple):
    stop: Stop | None = None
    reason: str = ""
    notes: Sequence[Heading] = ()  # those to remind the agent of


def quote_rule(view: View, heading: Heading) -> str:
    return line(f'"{heading.title}". {view.headings.body(heading)}', _RULE_CHARS)
