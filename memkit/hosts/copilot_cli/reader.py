"""Where Copilot CLI keeps its sessions: a folder for each today, and a file for each in 2025."""

import os
from typing import TYPE_CHECKING

from memkit.folder import files
from memkit.hosts.copilot_cli import HOST, workspace
from memkit.hosts.readers import Cache
from memkit.transcripts.jsonlines import LineSource, RecordReader
from memkit.transcripts.source import Source

if TYPE_CHECKING:
    from memkit.transcripts.recorder import Recorder

# The commonest and longest of the records that hold nothing to keep.
_SKIPPED = (b'{"type":"hook.start"', b'{"type":"model.', b'{"type":"session.usage', b'{"type":"assistant.turn_end"')


class Events(LineSource):
    host = HOST.name
    envelope = 450

    def begin(self, recorder: "Recorder") -> RecordReader:
        from memkit.hosts.copilot_cli.records import Records  # a session start usually finds nothing to read

        return Records(self.session, recorder, in_app=workspace.is_in_app(os.path.dirname(self.path)))

    def skim(self, line: bytes, recorder: "Recorder") -> bool:
        return line.startswith(_SKIPPED)


def open_named(path: str) -> Source | None:
    if not path.endswith(".jsonl") or not os.path.isfile(path):
        return None
    folder, name = os.path.split(path)
    session = name.removesuffix(".jsonl")
    if name == workspace.EVENTS:
        session = os.path.basename(folder)
    return Events(path, session, os.stat(path))


def discover(folders: list[str], session: str, cache: Cache) -> list[Source]:
    """Resuming an old session copies it into the newest format. Then only that copy is read."""
    found: dict[str, Source] = {}
    for folder in folders:
        logs = filter(None, map(open_named, _candidate_paths(os.path.join(folder, workspace.STORE), session)))
        for source in (*logs, *_documents(os.path.join(folder, "history-session-state"))):
            if session in ("", source.session):
                found.setdefault(f"{folder} {source.session}", source)
    return list(found.values())


def _candidate_paths(store: str, session: str) -> list[str]:
    """The newer format first."""
    if session:
        stem = os.path.join(store, files.safe_name(session))
        return [os.path.join(stem, workspace.EVENTS), f"{stem}.jsonl"]
    paths = [entry.path for entry in files.entries(store)]
    return [*(os.path.join(path, workspace.EVENTS) for path in paths), *paths]


def _documents(store: str) -> list[Source]:
    entries = [entry for entry in files.entries(store) if entry.name.endswith(".json") and entry.is_file()]
    if not entries:
        return []
    from memkit.hosts.copilot_cli.documents import Document

    return [Document(entry.path, entry.stat()) for entry in entries]
