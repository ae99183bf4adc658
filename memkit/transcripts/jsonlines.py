"""Reading what is new in a JSON Lines transcript."""

from __future__ import annotations

import os
from abc import abstractmethod
from typing import TYPE_CHECKING, BinaryIO, Protocol

from memkit.text import jsontext
from memkit.text.clock import Deadline
from memkit.text.digests import digest_bytes
from memkit.transcripts.source import MAX_RECORD_BYTES, ODD_RECORD, Batch, Source

if TYPE_CHECKING:  # a session start lists every source, and usually reads none
    from memkit.transcripts.progress import Position, Progress, RecordKind
    from memkit.transcripts.recorder import Recorder

BATCH_BYTES = 16_000_000
_BUFFER_BYTES = 256 * 1024
_BYTES_BETWEEN_DEADLINE_CHECKS = 200_000
_EDGE_BYTES = 512


class RecordReader(Protocol):
    """Reports a host's records to a recorder, for the length of one batch."""

    def read(self, record: jsontext.JsonObject) -> RecordKind:
        """It may raise any of `ODD_RECORD`, which counts as an unknown record."""

    def save(self) -> None:
        """Put what the next batch needs in the progress's `reader_state` and `reader_words`."""


class LineSource(Source):
    """A host's subclass adds `begin`, and may add `skim`."""

    envelope = 150  # the bytes of a record that are not conversation

    @abstractmethod
    def begin(self, recorder: Recorder) -> RecordReader:
        """Start a batch, and report anything that is kept beside the transcript."""

    def skim(self, line: bytes, recorder: Recorder) -> bool:
        """Deal with a line without parsing it, if that can safely be done. Returns whether it was."""
        return False

    def continues(self, progress: Progress) -> bool:
        before = progress.position
        if not before or not before.offset:
            return True
        with open(self.path, "rb") as file:
            now = _position(file, before.offset, os.fstat(file.fileno()))
        if now.size == before.size and now.modified_ns != before.modified_ns:
            return False  # rewritten in place
        return now.inode == before.inode and now.edges == before.edges

    def read(self, recorder: Recorder, deadline: Deadline) -> Batch:
        progress = recorder.progress
        start = 0
        if progress.position:
            start = progress.position.offset
        reader = self.begin(recorder)
        with open(self.path, "rb", buffering=_BUFFER_BYTES) as file:
            status = os.fstat(file.fileno())
            file.seek(start)
            batch = self._read_lines(file, reader, recorder, deadline)
            progress.position = _position(file, start + batch.size, status)
        reader.save()
        recorder.settle()
        return batch

    def _read_lines(self, file: BinaryIO, reader: RecordReader, recorder: Recorder, deadline: Deadline) -> Batch:
        """A last line that has no end yet is left for next time."""
        size = 0
        next_check = _BYTES_BETWEEN_DEADLINE_CHECKS
        while size < BATCH_BYTES:
            line = file.readline(MAX_RECORD_BYTES)
            if line.endswith(b"\n"):
                if not self.skim(line, recorder):
                    self._parse(line, reader, recorder.progress)
            elif len(line) < MAX_RECORD_BYTES:
                return Batch(size, finished=True)
            else:
                skipped = _skip_rest_of_line(file)
                if not skipped:
                    return Batch(size, finished=True)
                self.warn(f"skipped a line of over {MAX_RECORD_BYTES:,} bytes")
                size += skipped
            size += len(line)
            if size > next_check:
                if deadline.passed():
                    break
                next_check = size + _BYTES_BETWEEN_DEADLINE_CHECKS
        return Batch(size, finished=False)

    def _parse(self, line: bytes, reader: RecordReader, progress: Progress) -> None:
        try:
            kind = reader.read(jsontext.loads(line.decode("utf-8", "replace")))
        except ODD_RECORD:
            if line.isspace():
                return
            kind = "unknown"
        progress.count_record(kind)
        if kind == "conversation" and len(line) > self.envelope:
            progress.chars += len(line) - self.envelope


def _position(file: BinaryIO, offset: int, status: os.stat_result) -> Position:
    from memkit.transcripts.progress import Position

    length = min(_EDGE_BYTES, offset)
    file.seek(0)
    head = file.read(length)
    file.seek(offset - length)
    tail = file.read(length)
    return Position(offset, digest_bytes(head + tail), status.st_ino, status.st_size, status.st_mtime_ns)


def _skip_rest_of_line(file: BinaryIO) -> int:
    """Returns the bytes skipped, or 0 if the line has no end yet."""
    length = 0
    while piece := file.readline(_BUFFER_BYTES):
        length += len(piece)
        if piece.endswith(b"\n"):
            return length
    return 0
