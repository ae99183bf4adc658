"""What the reader of Codex's sessions carries from one record to the next."""

from memkit.text import jsontext
from memkit.transcripts.items import Sender
from memkit.transcripts.progress import Progress


class State:
    def __init__(self, session: str) -> None:
        self.origin = session  # the session that these records were first written in
        self.sender: Sender = "person"  # of a turn that does not say what started it
        self.branch = ""
        self.has_items = False  # if so, the model's own calls only repeat the items and are skipped
        self.rewound_to = ""  # the position of the turn that this file's first one replaces

        # The turn under way
        self.turn = ""  # the same in every copy of it
        self.trigger = ""
        self.messages = 0
        self.last_message = ""  # a digest, as some versions record a message in two ways
        self.is_open = False
        self.in_review = False
        self.plan = ""  # the last one that was proposed

    def save(self, progress: Progress) -> None:
        progress.reader_state = jsontext.dumps({**vars(self), "plan": ""})
        progress.reader_words = self.plan


def load_state(session: str, progress: Progress) -> State:
    state = State(session)
    if progress.reader_state:
        vars(state).update(jsontext.loads(progress.reader_state))
    state.plan = progress.reader_words
    return state
