"""Checking a tool call against the guards. Most calls trigger none, so the rest is imported only when one does."""

from typing import TYPE_CHECKING

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.guards import MAX_CONTENT_CHARS, program_names
from memkit.guards.verdict import NEEDS_APPROVAL, Verdict
from memkit.knowledge import building
from memkit.text import globs, jsontext, shell
from memkit.text.clock import Deadline
from memkit.transcripts.action import Action

if TYPE_CHECKING:
    from memkit.guards.calls import Matched
    from memkit.store.session_state import SessionState

_ASK_IN_CHAT = "Ask them, and end your turn. If they agree, the same call will pass once."


def _log_if_too_long(view: View, action: Action) -> None:
    long_write = any(len(write.text) > MAX_CONTENT_CHARS for write in action.writes)
    if long_write or len(action.command) > shell.MAX_CHARS:
        from memkit.store import problems

        problems.log(view.memory, "a tool call was too long for guards to check to its end")


def _programs(commands: list[list[str]]) -> list[str]:
    return [name for command in commands for name in program_names(command[0])]


def _triggered(view: View, action: Action, commands: list[list[str]]) -> dict[Heading, str]:
    """The notes whose guard names one of the call's programs or may cover one of its files, with the guard as JSON."""
    found: dict[Heading, str] = {}
    if commands:
        found.update(view.headings.triggered("command", _programs(commands)))
    if action.writes:
        paths = [view.relative(write.path, action.cwd) for write in action.writes]
        keys = [key for path in paths for key in globs.keys_of_path(path)]
        found.update(view.headings.triggered("write", keys))
    return found


def _matching(view: View, action: Action, commands: list[list[str]], deadline: Deadline) -> "Matched | None":
    """None if the call triggers no guard at all."""
    if not building.is_complete(view):
        from memkit.guards import from_files

        seconds_left = deadline.left()  # reading the notes does not count against the deadline
        words = _programs(commands)
        if action.writes:
            words += ["path", "content"]
        view = from_files.view_of_guards(view, words)
        deadline = Deadline(seconds_left)
    triggered = _triggered(view, action, commands)
    if not triggered:
        return None
    from memkit.guards import calls

    return calls.check(view, action, triggered, deadline)


def _persons_command(commands: list[list[str]]) -> str:
    """The first of memkit's commands here that only the person may give."""
    for program, *arguments in shell.through_runners(commands):
        if program != "memkit":
            continue
        from memkit.commands import PERSONS

        name = next((word for word in arguments if not word.startswith("-")), "")
        if name in PERSONS:
            return name
    return ""


def _ask_about(name: str) -> Verdict:
    return Verdict("ask", f"[memkit] `memkit {name}` is the user's to decide. {NEEDS_APPROVAL}")


def without_memory(commands: list[list[str]]) -> Verdict:
    """When the guards cannot be read, the person's commands are still known."""
    if name := _persons_command(commands):
        return _ask_about(name)
    return Verdict()


def before(
    view: View,
    action: Action,
    commands: list[list[str]],
    deadline: Deadline,
    *,
    host_asks_if_plain: bool,
    can_ask: bool = True,
) -> Verdict:
    """The strictest verdict of the guards that match. None of them ever approves a call.

    `commands` is `shell.commands(action.command, action.syntax)`. `host_asks_if_plain` means that the host's own
    rules already ask about a plain `memkit confirm` and the like.
    """
    _log_if_too_long(view, action)
    verdict = Verdict()
    if matched := _matching(view, action, commands, deadline):
        from memkit.guards import firing

        verdict = firing.fire(view, matched, can_ask=can_ask)
    if verdict.stop:
        return verdict
    name = _persons_command(commands)
    if not name:
        return verdict
    # The host's own `ask` rules see only the plain form, not `/path/to/memkit confirm` or `python -m memkit confirm`.
    if host_asks_if_plain and action.command.lstrip().startswith(f"memkit {name}"):
        return verdict
    return _ask_about(name)


def _digest(action: Action) -> str:
    from memkit.text.digests import digest

    return digest(jsontext.dumps(action))


def ask_in_chat(state: "SessionState", action: Action, verdict: Verdict) -> Verdict:
    """For a host that cannot ask: block, and let the same call pass once after the person's next message."""
    if verdict.stop != "ask":
        return verdict
    if state.use_answer(_digest(action)):
        return Verdict()
    state.record_question(_digest(action))
    return Verdict("block", f"{verdict.reason} {_ASK_IN_CHAT}")


def after_unchecked(view: View, state: "SessionState", action: Action, deadline: Deadline) -> list[str]:
    """A call has run that the host did not show to the guards. Returns the ids of those that would have stopped it."""
    matched = _matching(view, action, shell.commands(action.command, action.syntax), deadline)
    if not matched:
        return []
    from memkit.store import allowances

    stopping = matched.to_block
    if not state.use_answer(_digest(action)):
        stopping = [*stopping, *matched.to_ask]
    return [heading.id for heading in allowances.use_each(view.memory, stopping)]
