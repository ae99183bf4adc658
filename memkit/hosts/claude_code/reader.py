"""Where Claude Code keeps its transcripts. Subagents' own files are not read: no person speaks in them."""

import os
from typing import TYPE_CHECKING

from memkit.folder import files
from memkit.hosts.claude_code import HOST, skimming
from memkit.hosts.readers import Cache
from memkit.transcripts.jsonlines import LineSource, RecordReader
from memkit.transcripts.source import Source

if TYPE_CHECKING:
    from memkit.transcripts.recorder import Recorder


class Transcript(LineSource):
    host = HOST.name
    envelope = 600

    def begin(self, recorder: "Recorder") -> RecordReader:
        from memkit.hosts.claude_code.records import Records  # a session start usually finds nothing to read

        return Records(self.session, recorder)

    def skim(self, line: bytes, recorder: "Recorder") -> bool:
        return skimming.skim(line, recorder)


def discover(folders: list[str], session: str, cache: Cache) -> list[Source]:
    found = []
    for folder in folders:
        for project in files.entries(os.path.join(folder, "projects")):
            for path in _candidate_paths(project.path, session):
                source = open_named(path)
                if source:
                    found.append(source)
    return found


def open_named(path: str) -> Source | None:
    if not path.endswith(".jsonl") or not os.path.isfile(path):
        return None
    session = os.path.basename(path).removesuffix(".jsonl")
    return Transcript(path, session, os.stat(path))


def _candidate_paths(project_folder: str, session: str) -> list[str]:
    if session:
        return [os.path.join(project_folder, f"{files.safe_name(session)}.jsonl")]
    return [entry.path for entry in files.entries(project_folder) if not entry.name.startswith("agent-")]
