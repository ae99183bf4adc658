"""The only command lines that a hook lets run with nobody's approval."""

from memkit.commands import SAFE
from memkit.text import shell
from memkit.transcripts.action import Action

# These quote, escape or run something in PowerShell, but not in sh.
_SPECIAL_IN_POWERSHELL = "\\{}\r‘’‚‛“”„"


def is_exactly_one(action: Action) -> bool:
    """Whether the line is one of memkit's safe commands, called by its bare name, and nothing else."""
    if action.syntax == "powershell" and any(character in action.command for character in _SPECIAL_IN_POWERSHELL):
        return False
    is_safe = any(f"{action.command} ".startswith(f"memkit {name} ") for name in SAFE)
    return is_safe and shell.is_simple(action.command)
