"""Where Kiro keeps its sessions."""

from __future__ import annotations

import os

from memkit.folder import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkit.transcripts.source import Source


def usual_root() -> str:
    return os.path.join(files.home(), ".kiro")


def default_root() -> str:
    """Kiro ignores a KIRO_HOME that is relative, or that is the home folder or above it."""
    moved = os.environ.get("KIRO_HOME", "")
    return (
        os.path.normpath(moved)
        if os.path.isabs(moved) and not files.inside(files.home(), os.path.normpath(moved))
        else usual_root()
    )


def discover(root: str, session: str = "") -> list[Source]:
    found: list[Source] = []
    for bucket in files.entries(os.path.join(root, "sessions")):
        from memkit.transcripts.kiro import v2, v3

        ending = ".jsonl" if bucket.name == "cli" else ""
        names = [files.safe_name(session) + ending] if session else [entry.name for entry in files.entries(bucket.path)]
        for name in names:
            path = os.path.join(bucket.path, name) if ending else os.path.join(bucket.path, name, "messages.jsonl")
            if path.endswith(".jsonl") and os.path.isfile(path):
                found.append((v2.Log if ending else v3.Log)(path, name.removesuffix(ending), os.stat(path)))
    return found
