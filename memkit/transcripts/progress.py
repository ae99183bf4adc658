"""All that is carried from one record of a transcript to the next.

Its text is already redacted. It is stored in the cache, so reading can stop after any line and go on later with the
same result. A change to its fields needs a new `cache.FILE`.
"""

from typing import Literal, NamedTuple

from memkit.text import jsontext

# So many unknown records in a row mean an unknown format: before any conversation, and after some.
_ODD_RUN_AT_START = 4
_ODD_RUN_LATER = 30

CallKind = Literal["command", "edit", "plan", "question"]
RecordKind = Literal["conversation", "bookkeeping", "unknown"]
Understanding = Literal["understood", "not understood", "too early"]


class Position(NamedTuple):
    """How far a file was read, and what it was like then."""

    offset: int
    edges: str  # a digest of the first and last bytes read
    inode: int
    size: int
    modified_ns: int


class OpenCall(NamedTuple):
    """A tool call whose result is still to come."""

    kind: CallKind
    key: str
    text: str
    paths: list[str]  # of an edit


class Failure(NamedTuple):
    """A command that failed and has not been put right."""

    command: str
    steps: list[str]
    error: str
    changes: list[str]  # the last things done since
    age: int  # in commands and edits


class HeldReply(NamedTuple):
    """The agent's latest words, until it is known whether they end the turn."""

    key: str
    text: str


class HeldPlace(NamedTuple):
    """A working folder, until the session has a summary to put it in."""

    ref: str
    time: str
    text: str
    branch: str


class Progress:
    def __init__(self) -> None:
        self.session = ""
        self.position: Position | None = None

        # Where and when
        self.time = ""
        self.first_cwd: str | None = None
        self.cwd = ""
        self.branch: str | None = None
        self.held_places: list[HeldPlace] = []

        # The turn under way
        self.held_reply: HeldReply | None = None
        self.calls: dict[str, OpenCall] = {}
        self.failures: list[Failure] = []
        self.last_edited: str | None = None
        self.after: Literal["", "interrupt", "rejection"] = ""  # what the person's next words follow

        # What is kept
        self.ignored = False  # the whole session: a subagent's, or one of memkit's own
        self.in_excluded_folder = False
        self.has_summary = False

        # Counts
        self.places = 0
        self.tool_calls = 0
        self.chars = 0  # that the model has seen, roughly
        self.odd_run = 0  # unknown records since the last piece of conversation
        self.has_conversation = False
        self.has_messages = False  # to the agent, from a person or a script

        # What the host's reader carries for itself, in a form that only it knows
        self.reader_state = ""
        self.reader_words = ""  # anything that quotes the conversation, so that it can be dropped

    def count_record(self, kind: RecordKind) -> None:
        if kind == "conversation":
            self.has_conversation = True
            self.odd_run = 0
        elif kind == "unknown":
            self.odd_run += 1

    def understanding(self) -> Understanding:
        """A transcript is not understood if it ends in a long run of unknown records."""
        if self.has_conversation and self.odd_run < _ODD_RUN_LATER:
            return "understood"
        if self.odd_run < _ODD_RUN_AT_START:
            return "too early"
        return "not understood"

    def drop_words(self) -> None:
        """Let go of the conversation's text, because it is excluded or forgotten."""
        self.held_reply = None
        self.calls = {}
        self.failures = []
        self.last_edited = None
        self.reader_words = ""

    def drop_places(self) -> None:
        """Let go of the branches that the session was on. Its first folder stays, to check for exclusion."""
        self.held_places = []
        self.branch = None

    def dumps(self) -> str:
        return jsontext.dumps(vars(self))


def load_progress(text: str) -> Progress:
    """The reverse of `dumps`."""
    stored = jsontext.loads(text)
    progress = Progress()
    if not stored:
        return progress
    vars(progress).update(stored)
    # JSON has made a list of each record.
    if stored["position"]:
        progress.position = Position(*stored["position"])
    if stored["held_reply"]:
        progress.held_reply = HeldReply(*stored["held_reply"])
    progress.held_places = [HeldPlace(*place) for place in stored["held_places"]]
    progress.calls = {call_id: OpenCall(*call) for call_id, call in stored["calls"].items()}
    progress.failures = [Failure(*failure) for failure in stored["failures"]]
    return progress
