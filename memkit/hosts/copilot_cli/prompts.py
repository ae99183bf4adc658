"""Telling what a person sent from what Copilot CLI, or a hook, wrote in the same place."""

from typing import NamedTuple


class _Expansion(NamedTuple):
    """The prompt that Copilot CLI writes for a slash command."""

    opening: str
    before_words: str = ""  # the person's words follow this. Empty if it holds none.
    after_words: str = ""  # empty if they end the prompt


_MACHINE_OPENINGS = ("[memkit]", "You have not yet marked the task as complete")
_MACHINE_TAGS = ("system_notification", "skill-context")
_EXPANSIONS = (
    _Expansion("The user explicitly invoked the ", "\nARGUMENTS: ", "</skill-context>"),
    _Expansion("The user has requested a code review via the /", "\nAdditional instructions: "),
    _Expansion("The user has requested a security-focused code review via the /", "\nAdditional instructions: "),
    _Expansion("<orchestrator_constraint>", "on the following topic:\n\n**", "**\n"),
    _Expansion("You are now in fleet mode.", "\nUser request: "),
    _Expansion("Analyze this codebase and create a .github/copilot-instructions.md"),
    _Expansion("The user ran /"),
)
_PLAN_OPENING = "[[PLAN]]"
_PLAN_REQUEST = "\nMy request: "
# What is shown and recorded in place of some commands. The person's words follow a label's colon.
_LABELS = ("Review", "Security Review", "Researching", "Fleet deployed")
_DEFAULT_SUBJECTS = ("my code changes", "analyzing for vulnerabilities")
_RESEARCH_AFTER_NOTICE = "\n\nResearching: "


def is_machine_written(text: str) -> bool:
    """Known by its wording: a hook's payload, and an older version's record, do not say who wrote it."""
    text = text.lstrip()
    if text.startswith(_MACHINE_OPENINGS):
        return True
    return any(text.startswith(f"<{tag}") and f"</{tag}>" in text for tag in _MACHINE_TAGS)


def _words_in(prompt: str, expansion: _Expansion) -> str:
    if not expansion.before_words:
        return ""
    words = prompt.partition(expansion.before_words)[2]
    if expansion.after_words:
        words = words.partition(expansion.after_words)[0]
    return words.strip()


def unexpanded(prompt: str) -> str:
    """The person's part of a prompt that a slash command or plan mode has expanded before the hook."""
    for expansion in _EXPANSIONS:
        if prompt.startswith(expansion.opening):
            return _words_in(prompt, expansion)
    if prompt.startswith(_PLAN_OPENING):
        return prompt.partition(_PLAN_REQUEST)[2] or prompt.removeprefix(_PLAN_OPENING).strip()
    return prompt


def command_arguments(shown: str, sent: str) -> str | None:
    """The person's part of a message that stands for a slash command, or None for any other message.

    `sent` is what the model got. It holds a typed message whole, even one that begins like a command or a label.
    """
    if not sent or shown in sent:
        return None
    first_word, _, rest = shown.partition(" ")
    if first_word.startswith("/") and first_word[1:].replace("-", "").isalpha():
        return rest.strip()
    label, _, subject = shown.partition(": ")
    if label in _LABELS:
        if subject in _DEFAULT_SUBJECTS:
            return ""
        return subject
    if _RESEARCH_AFTER_NOTICE in shown:
        return shown.partition(_RESEARCH_AFTER_NOTICE)[2]
    return None
