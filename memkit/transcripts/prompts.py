"""Telling what a person typed from what a host wrote in the same place."""

INSERTS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook")
_MACHINE_OPENINGS = (
    *("<local-command-", "<bash-", "<task-notification", "<teammate-message", "<command-", "<session-start-hook"),
    *("<agent-", "<cross-session-message", "<channel ", "<tick", "<scheduled-task", "<system-reminder", "<ide_"),
    *("Caveat: The messages below", "This session is being continued from", "Stop hook feedback:", "[memkit]"),
    *("Base directory for this skill:", "[Image: source:", "Your task is to create a detailed summary"),
    '{"task_id":',
    *("Another Claude session sent a message", "Unknown skill: ", "Unknown slash command: "),
)
_SETTINGS_COMMANDS = frozenset(
    "model effort resume rename color theme config plugin mcp login add-dir export permissions copy branch".split()
)


def without_tags(text: str, *names: str) -> str:
    """Cut out the passages that a host wraps in these tags."""
    for name in names:
        kept, at = [], 0
        while (start := text.find(f"<{name}", at)) >= 0 and (end := text.find(f"</{name}>", start)) >= 0:
            kept.append(text[at:start])
            at = end + len(name) + 3
        text = "".join(kept) + text[at:]
    return text.strip()


def _between(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def persons_words(text: str) -> tuple[str, str]:
    """What a person typed in a Claude Code prompt, if anything, and the slash command that it was given to."""
    text = without_tags(text, *INSERTS) if "<" in text else text.strip()
    if text.startswith(("<command-name>", "<command-message>")):
        command, text = _between(text, "command-name"), _between(text, "command-args")
    elif text.startswith("/") and text.split()[0][1:].replace("-", "").replace(":", "").isalnum():
        command = text.split()[0]
        text = text[len(command) :].strip()
    else:
        return ("", "") if text.startswith(_MACHINE_OPENINGS) or text == "Warmup" else (text, "")
    return ("", "") if command.lstrip("/") in _SETTINGS_COMMANDS else (text, command)
