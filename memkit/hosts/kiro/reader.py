"""Where Kiro keeps its sessions. An engine's reader is loaded only when its store is looked at."""

import os
import sys

from memkit.folder import files
from memkit.hosts.readers import Cache
from memkit.transcripts.source import Source


def _classic_database() -> str:
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or files.home(), "Kiro-Cli", "data.sqlite3")
    usual = os.path.join(files.home(), ".local/share")
    if sys.platform == "darwin":
        usual = os.path.join(files.home(), "Library/Application Support")
    return os.path.join(os.environ.get("XDG_DATA_HOME") or usual, "kiro-cli", "data.sqlite3")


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
    database = _classic_database()
    if (session and found) or not os.path.isfile(database):
        return found
    from memkit.hosts.kiro import classic

    return found + classic.discover(database, cache, session)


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
