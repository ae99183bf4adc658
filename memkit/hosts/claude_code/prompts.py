"""Telling what a person typed from what Claude Code wrote in the same place."""

from typing import NamedTuple

from memkit.transcripts.prompts import without_tags

_INSERTS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook")
_MACHINE_OPENINGS = (
    "<local-command-",
    "<bash-",
    "<task-notification",
    "<teammate-message",
    "<command-",
    "<session-start-hook",
    "<agent-",
    "<cross-session-message",
    "<channel ",
    "<tick",
    "<scheduled-task",
    "<system-reminder",
    "<ide_",
    "Caveat: The messages below",
    "This session is being continued from",
    "Stop hook feedback:",
    "[memkit]",
    "Base directory for this skill:",
    "[Image: source:",
    "Your task is to create a detailed summary",
    '{"task_id":',
    "Another Claude session sent a message",
    "Unknown skill: ",
    "Unknown slash command: ",
)
_SETTINGS_COMMANDS = frozenset(
    "model effort resume rename color theme config plugin mcp login add-dir export permissions copy branch".split()
)


class Typed(NamedTuple):
    words: str = ""
    command: str = ""  # the slash command that they were given to


def without_inserts(text: str) -> str:
    if "<" not in text:
        return text.strip()
    return without_tags(text, *_INSERTS)


def persons_words(text: str) -> Typed:
    """What a person typed in a prompt, if anything."""
    text = without_inserts(text)
    if text.startswith(("<command-name>", "<command-message>")):
        command = _between(text, "command-name")
        words = _between(text, "command-args")
    elif _opens_with_command(text):
        command = text.split()[0]
        words = text.removeprefix(command).strip()
    elif text.startswith(_MACHINE_OPENINGS) or text == "Warmup":
        return Typed()
    else:
        return Typed(text)
    if command.lstrip("/") in _SETTINGS_COMMANDS:
        return Typed()
    return Typed(words, command)


def _opens_with_command(text: str) -> bool:
    """A path opens with a slash too, but is not one plain name."""
    if not text.startswith("/"):
        return False
    name = text.split()[0].removeprefix("/")
    return name.replace("-", "").replace(":", "").isalnum()


def _between(text: str, tag: str) -> str:
    after_opening = text.partition(f"<{tag}>")[2]
    return after_opening.rpartition(f"</{tag}>")[0].strip()
