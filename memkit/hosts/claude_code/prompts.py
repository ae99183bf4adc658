"""Telling what a person sent from what Claude Code wrote in the same place."""

import re
from typing import NamedTuple

from memkit.text import parts

# Elements that the host adds to a person's prompt.
_INSERTS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook")
# Elements that open a record of the host's own. The first kind stands for a person's action, so its origin is human.
_ACTION_TAG = r"<((?:local-command|bash|command)-[\w-]+)>"
_MACHINE_TAG = r"<((?:agent-|ide_)[\w-]+|[\w-]+-(?:message|notification|hook|task|reminder)|channel|tick)[\s>]"
# Older versions say nothing of a record's origin, so these are known only by their wording.
_MACHINE_OPENINGS = (
    "Caveat: The messages below",
    "This session is being continued from",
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


def _without_insert(text: str, name: str) -> str:
    """An insert opens a line or ends the message. In the middle of a sentence, the person is writing about the tag."""
    closing = f"</{name}>"
    kept = []
    kept_to = searched_to = 0
    while (start := text.find(f"<{name}", searched_to)) >= 0 and (end := text.find(closing, start)) >= 0:
        searched_to = end + len(closing)
        before = text[kept_to:start]
        if not before.rpartition("\n")[2].strip() or searched_to == len(text):
            kept.append(before)
            kept_to = searched_to
    return "".join([*kept, text[kept_to:]]).strip()


def without_inserts(text: str) -> str:
    text = text.strip()
    if "<" in text:
        for name in _INSERTS:
            text = _without_insert(text, name)
    return text


def _opens_with_element(text: str, tag_pattern: str) -> bool:
    if not text.startswith("<"):
        return False
    tag = re.match(tag_pattern, text)
    return tag is not None and f"</{tag[1]}>" in text


def _is_hosts_own(text: str) -> bool:
    if _opens_with_element(text, _MACHINE_TAG) or text.startswith(_MACHINE_OPENINGS) or text == "Warmup":
        return True
    return parts.opens_with_notice(text)


def persons_words(text: str, *, human: bool = False) -> Typed:
    """What a person sent in a prompt, if anything. With `human`, the record says that a person sent it."""
    text = without_inserts(text)
    if text.startswith(("<command-name>", "<command-message>")) and "</command-name>" in text:
        return _given_to(_between(text, "command-name"), _between(text, "command-args"))
    if opens_like_command(text) and len(text.split()) == 1:
        return Typed("", text)
    if _opens_with_element(text, _ACTION_TAG) or (not human and _is_hosts_own(text)):
        return Typed()
    return Typed(text)


def _given_to(command: str, words: str) -> Typed:
    if command.lstrip("/") in _SETTINGS_COMMANDS:
        return Typed("", command)
    return Typed(words, command)


def opens_like_command(text: str) -> bool:
    """Whether the text opens with a slash and one plain name, as `/review` and `/tmp` do."""
    if not text.startswith("/"):
        return False
    name = text.split()[0].removeprefix("/")
    return name.replace("-", "").replace(":", "").isalnum()


def _between(text: str, tag: str) -> str:
    after_opening = text.partition(f"<{tag}>")[2]
    return after_opening.rpartition(f"</{tag}>")[0].strip()
