"""A place where a host keeps one conversation, and reading what is new in it."""

from __future__ import annotations

import os
from typing import Any, BinaryIO

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text import jsontext
from memkit.text.clock import Deadline
from memkit.text.digests import digest_bytes
from memkit.transcripts.recorder import Recorder

MAX_LINE_BYTES = 32_000_000
BATCH_BYTES = 16_000_000
_EDGE = 512
# What a record of an unexpected shape can raise. It is counted, and reading goes on.
ODD_RECORD = (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError, RecursionError)


class Source:
    """A JSON Lines transcript. A reader adds `record`, and may add `skim` and `begin`."""

    host = ""
    envelope = 150  # the bytes of a record that are not conversation

    def __init__(self, path: str, session: str, status: os.stat_result) -> None:
        self.path = self.key = path
        self.session = session
        self.signature = files.signature_of(status)
        self.size = status.st_size
        self.modified = status.st_mtime
        self.warnings: list[str] = []

    def begin(self, recorder: Recorder) -> None:
        """Read what is kept beside the transcript."""

    def skim(self, line: bytes, recorder: Recorder) -> bool:
        """Deal with a line without parsing it, if that can safely be done."""
        return False

    def record(self, record: dict[str, Any], recorder: Recorder) -> bool | None:
        """Returns True for a piece of conversation, None for bookkeeping, and False for something unknown."""
        raise NotImplementedError

    def continues(self, state: dict[str, Any]) -> bool:
        """Whether the file is what was read before, with lines added."""
        offset = state.get("offset", 0)
        if not offset:
            return True
        with open(self.path, "rb") as file:
            status = os.fstat(file.fileno())
            touched = status.st_size == state["size"] and status.st_mtime_ns != state["mtime"]
            return not touched and status.st_ino == state["inode"] and _edges(file, offset) == state["edges"]

    def read(self, recorder: Recorder, deadline: Deadline) -> tuple[int, bool]:
        """Read a batch of complete lines. Returns the bytes read, and whether that was all."""
        state = recorder.state
        start = offset = state.get("offset", 0)
        finished, checked = False, start
        self.begin(recorder)
        with open(self.path, "rb", buffering=1 << 18) as file:
            status = os.fstat(file.fileno())
            file.seek(offset)
            while offset - start < BATCH_BYTES:
                line = file.readline(MAX_LINE_BYTES)
                if not line.endswith(b"\n"):
                    skipped = _rest_of_line(file) if len(line) == MAX_LINE_BYTES else 0
                    if not skipped:
                        finished = True
                        break
                    self.warnings.append(f"{display_path(self.path)}: skipped a line of over {MAX_LINE_BYTES:,} bytes")
                    offset += skipped
                elif not self.skim(line, recorder):
                    self._parse(line, recorder)
                offset += len(line)
                if offset - checked > 200_000:
                    checked = offset
                    if deadline.passed():
                        break
            recorder.settle()
            state.update(offset=offset, edges=_edges(file, offset), inode=status.st_ino)
            state.update(size=status.st_size, mtime=status.st_mtime_ns)
        return offset - start, finished

    def _parse(self, line: bytes, recorder: Recorder) -> None:
        try:
            known = self.record(jsontext.loads(line.decode("utf-8", "replace")), recorder)
        except ODD_RECORD:
            known = False if line.strip() else None
        tally(recorder.state, known)
        if known:
            self.weigh(line, recorder)

    def weigh(self, line: bytes, recorder: Recorder) -> None:
        """Keep a rough count of the characters that the model has seen."""
        recorder.state["chars"] = recorder.state.get("chars", 0) + max(len(line) - self.envelope, 0)


def tally(state: dict[str, Any], known: bool | None) -> None:
    if known:
        state["known"] = 1
        state["odd"] = 0
    elif known is False:
        state["odd"] = state.get("odd", 0) + 1


def understood(state: dict[str, Any]) -> bool | None:
    """False if a transcript ends in a long run of records that mean nothing here; None if it is too early to say."""
    if state.get("odd", 0) >= (30 if state.get("known") else 4):
        return False
    return True if state.get("known") else None


def text_of(content: Any) -> str:
    """The text of a message, given as a string or as a list of blocks."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text")) if content.get("type", "text") == "text" else ""
    return content if isinstance(content, str) else ""


def _edges(file: BinaryIO, offset: int) -> str:
    file.seek(0)
    head = file.read(min(_EDGE, offset))
    file.seek(max(offset - _EDGE, 0))
    return digest_bytes(head + file.read(min(_EDGE, offset)))


def _rest_of_line(file: BinaryIO) -> int:
    """Pass over the rest of a line. Returns its length, or 0 if it has no end yet."""
    length = 0
    while piece := file.readline(1 << 20):
        length += len(piece)
        if piece.endswith(b"\n"):
            return length
    return 0
