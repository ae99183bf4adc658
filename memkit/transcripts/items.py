"""The entries of a session's summary."""

from typing import Literal, NamedTuple

ItemKind = Literal[
    "said",  # a person's words
    "script",  # a prompt that a program wrote
    "reply",  # the agent's words at the end of a turn
    "plan",  # a plan that the person approved
    "command",
    "edit",
    "failed",  # a command, and the gist of its error
    "refused",  # a command that never ran
    "fixed",  # a failure, and what put it right
    "place",  # the working folder from here on
    "delivered",  # a second appearance of something that is already kept
    "withdrawn",  # takes the item with this ref out of the summary, and is not kept itself
    "document",  # a passage of an imported instruction file
]

Sender = Literal["person", "script", "app"]  # in an app built on a host's SDK, it may be either of the others


class Details(NamedTuple):
    via: str = ""  # how the words were given: answer, rejection, mid-turn or command
    after: str = ""  # what came just before them: interrupt or rejection
    context: str = ""  # what they answer
    sender: str = ""  # `app`, where a script's prompt may be a person's
    branch: str = ""  # of a place
    project: str = ""  # of a place, as it was settled at capture
    parents: str = ""  # of a place in a submodule: the projects around it, a line each
    of: str = ""  # the ref of the item that was delivered again
    twin: str = ""  # the ref that this marker would have in a copy of the session in another store
    globs: str = ""  # of a document: the files that its rules are for, a line each

    def to_json(self) -> dict[str, str]:
        return {name: value for name, value in zip(self._fields, self, strict=True) if value}


NO_DETAILS = Details()


def details_from_json(parsed: object) -> Details:
    if not isinstance(parsed, dict):
        return NO_DETAILS
    return Details(**{name: str(value) for name, value in parsed.items() if name in Details._fields})


class Item(NamedTuple):
    kind: ItemKind
    ref: str  # the same in every copy of the conversation
    time: str
    text: str
    details: Details = NO_DETAILS

    @property
    def is_message(self) -> bool:
        """Whether it was said to the agent, by a person or by a program."""
        return self.kind in ("said", "script")
