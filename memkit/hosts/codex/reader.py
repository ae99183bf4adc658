"""Finding Codex's sessions."""

import os
from typing import TYPE_CHECKING

from memkit.hosts.codex import HOST, rollouts
from memkit.hosts.readers import Cache
from memkit.transcripts.jsonlines import LineSource, RecordReader
from memkit.transcripts.source import Source

if TYPE_CHECKING:
    from memkit.transcripts.recorder import Recorder

_TIME_CHARS = len("2026-01-31T12-00-00-")
_ID_CHARS = 36
_DATE_CHARS = len("2026-01-31-")


class Rollout(LineSource):
    host = HOST.name
    envelope = 400

    def begin(self, recorder: "Recorder") -> RecordReader:
        from memkit.hosts.codex.records import Records  # a session start usually finds nothing to read

        self._records = Records(self.session, recorder)
        return self._records

    def skim(self, line: bytes, recorder: "Recorder") -> bool:
        return self._records.can_skip(line)


def discover(folders: list[str], session: str, cache: Cache) -> list[Source]:
    found = map(open_named, rollouts.paths(folders, session))
    return [source for source in found if source and session in ("", source.session)]


def open_named(path: str) -> Source | None:
    name = os.path.basename(path)
    if not name.startswith(rollouts.OPENING) or not name.endswith(rollouts.ENDING) or not os.path.isfile(path):
        return None
    return Rollout(path, _session_in(name), os.stat(path))


def _session_in(name: str) -> str:
    stem = name.removeprefix(rollouts.OPENING).removesuffix(rollouts.ENDING)
    ids = stem[_DATE_CHARS:]  # the very first files have no time of day
    if "T" in stem[:_DATE_CHARS]:
        ids = stem[_TIME_CHARS:]
    if ids[_ID_CHARS : _ID_CHARS + 1] == "_":
        return ids[:_ID_CHARS]
    return ids or stem
