"""What a hook is told and what it answers, in the same terms for every host."""

from typing import Literal, NamedTuple

from memkit.hosts.host import EventName, Host
from memkit.text.clock import Deadline
from memkit.transcripts.action import Action


class Event(NamedTuple):
    host: Host
    name: EventName
    deadline: Deadline  # work that can wait is left for later after this
    cwd: str
    session: str = ""
    source: str = ""  # why a session starts
    transcript: str = ""  # its path, if the host names it
    subagent: str = ""
    prompt: str = ""
    action: Action = Action()
    attended: bool = True  # a person is at the other end
    in_app: bool = False  # it may be a person after all, in an app built on the host's SDK
    continuing: bool = False  # a stop hook has already sent the agent back in this turn
    may_repeat: str = ""  # if this session start can fire twice, a key that is the same both times
    can_ask: bool = False  # this hook can ask the person, on a host where not every hook can
    unchecked: bool = False  # the call has run without the hook before it
    loses_brief: bool = False  # a compaction or a rewind drops the session start's words, and no start follows

    @property
    def session_key(self) -> str:
        """Names the session's state between hooks. Without a session id, the folder has to do."""
        return self.session or f"{self.host.name} {self.cwd}"

    @property
    def context_key(self) -> str:
        """A subagent has a context of its own, and so a state of its own."""
        return f"{self.session_key} {self.subagent}".strip()


class Reply(NamedTuple):
    context: str = ""  # for the model
    notice: str = ""  # for the person, of a problem
    stop: Literal["block", "ask"] | None = None  # how a guard stops the call or the turn's end
    reason: str = ""  # why it is stopped
    start_line: str = ""  # for the person alone: a host that cannot show it drops it

    def for_the_person(self) -> list[str]:
        """The messages for a host that can show the person some."""
        messages = []
        if self.start_line:
            messages.append(self.start_line)
        if self.notice:
            messages.append(f"{self.notice}\nRun `memkit doctor` for the fix.")
        return messages
