"""Where Kiro keeps its sessions. An engine's reader is loaded only when its store is looked at."""

import os

from memkit.folder import files
from memkit.hosts.readers import Cache
from memkit.transcripts.source import Source


def open_named(path: str) -> Source | None:
    """Kiro's sessions are found by their id."""
    return None


def discover(folders: list[str], session: str, cache: Cache) -> list[Source]:
    found = []
    for folder in folders:
        for bucket in files.entries(os.path.join(folder, "sessions")):
            if bucket.name == "cli":
                found += _v2_logs(bucket.path, session)
            else:
                found += _v3_logs(bucket.path, session)
    if session and found:
        return found
    from memkit.hosts.kiro import classic

    return found + classic.discover(cache, session)


def _v2_logs(bucket: str, session: str) -> list[Source]:
    from memkit.hosts.kiro import v2

    found: list[Source] = []
    for name in _candidate_names(bucket, session, ".jsonl"):
        path = os.path.join(bucket, name)
        if name.endswith(".jsonl") and os.path.isfile(path):
            found.append(v2.Log(path, name.removesuffix(".jsonl"), os.stat(path)))
    return found


def _v3_logs(bucket: str, session: str) -> list[Source]:
    from memkit.hosts.kiro import v3

    found: list[Source] = []
    for name in _candidate_names(bucket, session):
        path = os.path.join(bucket, name, "messages.jsonl")
        if os.path.isfile(path):
            found.append(v3.Log(path, name, os.stat(path)))
    return found


def _candidate_names(bucket: str, session: str, ending: str = "") -> list[str]:
    if session:
        return [files.safe_name(session) + ending]
    return [entry.name for entry in files.entries(bucket)]
