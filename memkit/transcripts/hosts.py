"""Every host's transcripts on this machine."""

from __future__ import annotations

import os

from memkit.folder import config, journal
from memkit.transcripts import claude_code
from memkit.transcripts.kiro import stores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.folder.memory import Memory
    from memkit.transcripts.source import Source


def roots(memory: Memory, host: str) -> list[str]:
    """The host's folder, and any other that memkit was installed into: a hook may lack the other host's variables."""
    installed = [event["root"] for event in journal.events(memory, "installed", host)]
    # Some Kiro builds ignore KIRO_HOME, so both of its folders are read.
    usual = [stores.default_root(), stores.usual_root()] if host == "kiro" else [claude_code.default_root()]
    return list(dict.fromkeys([*usual, *installed]))


def discover(memory: Memory, session: str = "", transcript: str = "") -> list[Source]:
    """All conversations, or the one with this id. `transcript` is its file, where Claude Code has named it."""
    wanted = config.load(memory)["hosts"]
    if "claude-code" in wanted and (named := claude_code.open_path(transcript)):
        return [named]
    found: list[Source] = []
    for host in wanted:
        for root in roots(memory, host):
            found += (stores if host == "kiro" else claude_code).discover(root, session)
    if "kiro" in wanted and not (session and found):
        from memkit.transcripts.kiro import classic

        found += classic.discover(memory, session)
    return found


def running_session() -> str:
    """The id of the session whose agent started this process, if one did."""
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or os.environ.get("KIRO_SESSION_ID") or ""


def in_agent() -> bool:
    return bool(running_session() or os.environ.get("CLAUDECODE"))
