"""What the reader of Claude Code's transcripts carries from one record to the next."""

from typing import NamedTuple

from memkit.text import jsontext
from memkit.transcripts.items import Sender
from memkit.transcripts.progress import Progress


class Waiting(NamedTuple):
    """A message that is still in the queue."""

    key: str
    words: str
    mid_turn: bool


class Recorded(NamedTuple):
    """A queued message that is recorded, and may appear again."""

    words_digest: str
    ref: str


class State:
    def __init__(self) -> None:
        self.busy = False  # a turn is under way
        self.sender: Sender = "person"  # of the latest prompt
        self.person_seen = False  # someone has done in this app what no script does
        self.waiting: list[Waiting] = []
        self.recorded: list[Recorded] = []

    def set_sender(self, sender: Sender) -> None:
        self.sender = sender
        if sender == "app" and self.person_seen:
            self.sender = "person"

    def see_person(self) -> None:
        """Someone has stopped the agent, refused a call or answered a question."""
        self.person_seen = True
        self.set_sender(self.sender)

    def save(self, progress: Progress) -> None:
        stored = {"busy": self.busy, "sender": self.sender, "person_seen": self.person_seen, "recorded": self.recorded}
        progress.reader_state = jsontext.dumps(stored)
        progress.reader_words = jsontext.dumps(self.waiting)


def load_state(progress: Progress) -> State:
    state = State()
    if progress.reader_state:
        stored = jsontext.loads(progress.reader_state)
        state.busy = stored["busy"]
        state.sender = stored["sender"]
        state.person_seen = stored["person_seen"]
        state.recorded = [Recorded(*message) for message in stored["recorded"]]
    if progress.reader_words:
        state.waiting = [Waiting(*message) for message in jsontext.loads(progress.reader_words)]
    return state
