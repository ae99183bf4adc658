"""Telling what a person sent from what Codex wrote in the same place."""

from typing import NamedTuple

from memkit.text import jsontext
from memkit.transcripts.action import text_in

PLAN_APPROVAL = "Implement the plan."
FRESH_PLAN_OPENING = "A previous agent produced the plan below"  # the plan follows, in a new session

_HOSTS_OPENINGS = (
    FRESH_PLAN_OPENING,
    "Generate a file named AGENTS.md",  # from /init
    "# AGENTS.md instructions",
)
_HOSTS_TAGS = (
    "environment_context",
    "user_instructions",
    "hook_prompt",
    "skill",
    "subagent_notification",
    "turn_aborted",
    "user_action",
    "user_shell_command",
)
_EDITOR_OPENINGS = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_EDITOR_REQUEST = "## My request for Codex:"
_ANSWERS_TAG = "send_user_message_question_reply"


class Answer(NamedTuple):
    words: str
    question: str


def _is_hosts_own(text: str) -> bool:
    if text == PLAN_APPROVAL or text.startswith(_HOSTS_OPENINGS):
        return True
    return any(text.startswith((f"<{tag}>", f"<{tag} ")) and text.endswith(f"</{tag}>") for tag in _HOSTS_TAGS)


def answers_in(text: str) -> list[Answer] | None:
    """None unless the message is the host's form for answers to the agent's questions."""
    text = text.strip()
    if not text.startswith(f"<{_ANSWERS_TAG}>"):
        return None
    try:
        listed = jsontext.loads(text.removeprefix(f"<{_ANSWERS_TAG}>").removesuffix(f"</{_ANSWERS_TAG}>"))
    except ValueError:
        return None
    if not isinstance(listed, list):
        return None
    return [Answer(text_in(one, "answer"), text_in(one, "question")) for one in listed]


def persons_words(text: str) -> str:
    """What was typed in a message, if anything."""
    text = text.strip()
    answers = answers_in(text)
    if answers is not None:
        return "\n".join(answer.words for answer in answers)
    if text.startswith(_EDITOR_OPENINGS) and _EDITOR_REQUEST in text:
        text = text.rpartition(_EDITOR_REQUEST)[2].strip()
    if _is_hosts_own(text):
        return ""
    return text
