"""What the reader of Claude Code's transcripts carries from one record to the next."""

from typing import NamedTuple

from memkit.text import jsontext
from memkit.transcripts.progress import Progress


class Waiting(NamedTuple):
    """A queued message that is not yet recorded."""

    key: str
    words: str


class Recorded(NamedTuple):
    """A queued message that is recorded, and may appear again."""

    words_digest: str
    ref: str


class State:
    def __init__(self) -> None:
        self.busy = False  # a turn is under way
        self.headless = False  # a script wrote the latest prompt
        self.waiting: list[Waiting] = []
        self.recorded: list[Recorded] = []

    def save(self, progress: Progress) -> None:
        stored = {"busy": self.busy, "headless": self.headless, "recorded": self.recorded}
        progress.reader_state = jsontext.dumps(stored)
        progress.reader_words = jsontext.dumps(self.waiting)


def load_state(progress: Progress) -> State:
    state = State()
    if progress.reader_state:
        stored = jsontext.loads(progress.reader_state)
        state.busy = stored["busy"]
        state.headless = stored["headless"]
        state.recorded = [Recorded(*message) for message in stored["recorded"]]
    if progress.reader_words:
        state.waiting = [Waiting(*message) for message in jsontext.loads(progress.reader_words)]
    return state
