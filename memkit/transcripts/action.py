"""A tool call, in the same terms for every host."""

from typing import Literal, NamedTuple

MAX_PATH_CHARS = 4096


class Write(NamedTuple):
    path: str  # as the agent gave it
    text: str  # what is being written there


class Action(NamedTuple):
    """A shell command, a plan, or writes to files. Any other tool call is an empty action."""

    command: str = ""
    plan: str = ""
    writes: tuple[Write, ...] = ()
    cwd: str = ""  # the folder that the call itself names, where that may differ from the session's
    syntax: Literal["sh", "powershell"] = "sh"  # of the command


def text_in(values: object, *keys: str) -> str:
    """The text under the first of these keys that has any. `values` is JSON from a host, of any shape."""
    if not isinstance(values, dict):
        return ""
    for key in keys:
        value = values.get(key)
        if value and isinstance(value, str):
            return value.encode("utf-8", "replace").decode()  # JSON can hold half of a surrogate pair
    return ""


def path_in(values: object, *keys: str) -> str:
    """Like `text_in`, for a value that will be given to the file system."""
    return usable_path(text_in(values, *keys))


def usable_path(path: str) -> str:
    """Without the null characters and the excess length that the file system would refuse."""
    return path.replace("\0", "")[:MAX_PATH_CHARS]
