"""Where Kiro keeps its sessions."""

from __future__ import annotations

import os

from memkit.folder import files
from memkit.hosts.readers import Cache
from memkit.transcripts.source import Source


def open_named(path: str) -> Source | None:
    """Kiro's sessions are found by their id."""
    return None


def discover(folders: list[str], session: str, cache: Cache) -> list[Source]:
    found = [source for folder in folders for source in _logs(folder, session)]
    if session and found:
        return found
    from memkit.hosts.kiro import classic

    return found + classic.discover(cache, session)


def _logs(root: str, session: str) -> list[Source]:
    found: list[Source] = []
    for bucket in files.entries(os.path.join(root, "sessions")):
        from memkit.hosts.kiro import v2, v3

        ending = ".jsonl" if bucket.name == "cli" else ""
        names = [files.safe_name(session) + ending] if session else [entry.name for entry in files.entries(bucket.path)]
        for name in names:
            path = os.path.join(bucket.path, name) if ending else os.path.join(bucket.path, name, "messages.jsonl")
            if path.endswith(".jsonl") and os.path.isfile(path):
                found.append((v2.Log if ending else v3.Log)(path, name.removesuffix(ending), os.stat(path)))
    return found
