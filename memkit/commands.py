"""Every command by its group, and whether an agent may run it without asking."""

from typing import NamedTuple

RUN_FOLDER_VARIABLE = "MEMKIT_RUN_FOLDER"  # where `memkit run` was started, which is where its commands look from


class Group(NamedTuple):
    title: str
    safe: bool  # the installer pre-approves these, so they may only read or make changes that can be undone
    commands: tuple[str, ...]


GROUPS = (
    Group("Set up", False, ("install", "upgrade", "uninstall", "doctor", "skills", "completion")),
    Group("Capture", True, ("capture", "pending", "reviewed", "sessions")),
    Group("Notes", True, ("add", "update", "list", "show", "search", "brief", "topics")),
    Group("For the skills", True, ("map", "decisions", "changelog", "routines")),
    Group("Upkeep", True, ("status", "backtest", "dream", "log", "undo")),
    Group(
        "The person's",
        False,
        (
            "review",
            "confirm",
            "allow",
            "reject",
            "edit",
            "forget",
            "import",
            "export",
            "share",
            "trust",
            "client",
            "sync",
            "run",
            "report",
        ),
    ),
)
COMMANDS = [name for group in GROUPS for name in group.commands]
SAFE = [name for group in GROUPS if group.safe for name in group.commands]
PERSONS = [name for name in COMMANDS if name not in SAFE]
