"""A place where a host keeps one conversation."""

import os
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from memkit.folder import files
from memkit.text.clock import Deadline

if TYPE_CHECKING:  # a session start lists every source, and usually reads none
    from memkit.transcripts.progress import Progress
    from memkit.transcripts.recorder import Recorder

MAX_RECORD_BYTES = 32_000_000
# What a record of an unexpected shape can raise. It is counted, and reading goes on.
ODD_RECORD = (ValueError, TypeError, KeyError, IndexError, AttributeError, OverflowError, RecursionError)


class Batch(NamedTuple):
    size: int  # the bytes read
    finished: bool  # whether that was all


class Source(ABC):
    """For a JSON Lines file, extend `jsonlines.LineSource`."""

    host: str

    def __init__(self, path: str, session: str, status: os.stat_result) -> None:
        self.path = path
        self.session = session
        self.key = path  # tells it from every other source
        self.signature = files.signature_of(status)  # changes when there is something new
        self.size = status.st_size
        self.modified = status.st_mtime
        self.warnings: list[str] = []

    @abstractmethod
    def continues(self, progress: "Progress") -> bool:
        """Whether this is what was read before, with more added. If not, it is read from its start."""

    @abstractmethod
    def read(self, recorder: "Recorder", deadline: Deadline) -> Batch:
        """Report what is new, or the next part of it, and leave the recorder settled."""

    def warn(self, message: str) -> None:
        self.warnings.append(f"{files.display_path(self.key)}: {message}")


def text_of(content: object) -> str:
    """The text of a message, given as a string or as a list of blocks."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        texts = [text_of(block) for block in content]
        return "\n".join(filter(None, texts))
    if isinstance(content, dict) and content.get("type", "text") == "text":
        return text_of(content.get("text"))
    return ""
