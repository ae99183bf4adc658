"""What the guards make of a tool call. Most calls trigger none, so the rest is imported only when one does."""

from typing import TYPE_CHECKING

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.guards import MAX_CONTENT_CHARS, program_names
from memkit.guards.verdict import MOST_RULES, Stop, Verdict, quote_rule
from memkit.knowledge import building
from memkit.text import globs, jsontext, shell
from memkit.text.clock import Deadline
from memkit.transcripts.action import Action

if TYPE_CHECKING:
    from memkit.store.session_state import SessionState

_STRICTEST_FIRST: tuple[Stop, ...] = ("block", "ask")
_NEXT_STEP: dict[Stop, str] = {
    "block": "Do what the rule says instead, without working around it. If it does not fit this case, tell the user.",
    "ask": "It needs the user's approval.",
}
_ASK_IN_CHAT = "Ask them, and end your turn. If they agree, the same call will pass once."


def _log_if_too_long(view: View, action: Action) -> None:
    long_write = any(len(write.text) > MAX_CONTENT_CHARS for write in action.writes)
    if long_write or len(action.command) > shell.MAX_CHARS:
        from memkit.store import problems

        problems.log(view.memory, "a tool call was too long for guards to check to its end")


def _triggered(view: View, action: Action, commands: list[list[str]]) -> dict[Heading, str]:
    """The notes whose guard names one of the call's programs or may cover one of its files, with the guard as JSON."""
    found: dict[Heading, str] = {}
    if commands:
        programs = [name for command in commands for name in program_names(command[0])]
        found.update(view.headings.triggered("command", programs))
    if action.writes:
        paths = [view.relative(write.path, action.cwd) for write in action.writes]
        keys = [key for path in paths for key in globs.keys_of_path(path)]
        found.update(view.headings.triggered("write", keys))
    return found


def _fire_guards(view: View, action: Action, commands: list[list[str]], deadline: Deadline) -> Verdict:
    """Records the firing of the strictest guards that match, and returns their verdict."""
    triggered = _triggered(view, action, commands)
    if not triggered:
        return Verdict()
    from memkit.guards import calls
    from memkit.store import usage

    matched = calls.check(view, action, triggered, deadline)
    for stop in _STRICTEST_FIRST:
        if stopping := matched[stop]:
            usage.record_firing(view.memory, [heading.id for heading in stopping], stop)
            rules = " ".join(quote_rule(view, heading) for heading in stopping[:MOST_RULES])
            return Verdict(stop, f"[memkit] The user's rule covers this call: {rules} {_NEXT_STEP[stop]}")
    usage.record_firing(view.memory, [heading.id for heading in matched["remind"]], "remind")
    return Verdict(notes=matched["remind"])


def _fire_guards_from_files(view: View, action: Action, commands: list[list[str]], deadline: Deadline) -> Verdict:
    """While the index is half built. The time that reading the notes takes is not taken from matching."""
    from memkit.guards import from_files

    seconds_left = deadline.left()
    words = [name for command in commands for name in program_names(command[0])]
    if action.writes:
        words += ["path", "content"]
    verdict = _fire_guards(from_files.view_of_guards(view, words), action, commands, Deadline(seconds_left))
    indexed = view.headings.with_ids([note.id for note in verdict.notes])
    return verdict._replace(notes=[note for note in indexed if view.headings.applies(note)])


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


def before(
    view: View, action: Action, commands: list[list[str]], deadline: Deadline, *, host_asks_if_plain: bool
) -> Verdict:
    """The strictest verdict of the guards that match. None of them ever approves a call.

    `commands` is `shell.commands(action.command, action.syntax)`.
    """
    _log_if_too_long(view, action)
    if building.is_complete(view):
        verdict = _fire_guards(view, action, commands, deadline)
    else:
        verdict = _fire_guards_from_files(view, action, commands, deadline)
    if verdict.stop:
        return verdict
    name = _persons_command(commands)
    if not name:
        return verdict
    # The host's own `ask` rules see only the plain form, not `/path/to/memkit confirm` or `python -m memkit confirm`.
    if host_asks_if_plain and action.command.lstrip().startswith(f"memkit {name}"):
        return verdict
    return Verdict("ask", f"[memkit] `memkit {name}` is the user's to decide. {_NEXT_STEP['ask']}")


def ask_in_chat(state: "SessionState", action: Action, verdict: Verdict) -> Verdict:
    """For a host that cannot ask: block, and let the same call pass once after the person's next message."""
    if verdict.stop != "ask":
        return verdict
    from memkit.text.digests import digest

    call = digest(jsontext.dumps(action))
    if state.use_answer(call):
        return Verdict()
    state.record_question(call)
    return Verdict("block", f"{verdict.reason} {_ASK_IN_CHAT}")
