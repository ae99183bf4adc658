"""Following a failed command until something puts it right."""

import re

from memkit.text.clip import clip, line
from memkit.text.redact import clean
from memkit.transcripts import stored_commands
from memkit.transcripts.progress import Failure, OpenCall

ERROR_CHARS = 240
FIX_WINDOW = 20  # tool calls after which a success no longer counts as a failure's fix
_SWAP_WINDOW = 2  # the same, for a success of another program
_OUTPUT_CHARS = 6000
_GIST_LINES = 3
_MAX_FAILURES = 5
_MAX_CHANGES = 4
_CHANGE_CHARS = 80
_COMMAND_CHARS = 160
_ERROR_SIGNS = ("error", "fail", "fatal", "not found", "no such", "denied", "cannot", "unknown", "invalid", "panic")
_PASSING_OPENINGS = ("ok ", "ok\t", "pass", "--- pass", "(pass)", "✓", "✔")
_NONE_FAILED = r"\b(?:0|no) (?:tests? )?(?:fail|error)\w*|\b(?:fail|error)\w*[:=] ?0\b"


def _sounds_like_error(lowered: str) -> bool:
    """A passing test may have "error" in its name, and a summary may count no failures."""
    if not any(sign in lowered for sign in _ERROR_SIGNS) or lowered.startswith(_PASSING_OPENINGS):
        return False
    rest = re.sub(_NONE_FAILED, "", lowered)
    return any(sign in rest for sign in _ERROR_SIGNS)


def reports_passing_tests(gist: str) -> bool:
    """Whether the output is of tests that passed, although something else on the line made the command fail."""
    lines = gist.lower().split(" | ")
    if any(map(_sounds_like_error, lines)):
        return False
    return any(
        text.startswith(_PASSING_OPENINGS) or " passed" in text or re.search(_NONE_FAILED, text) for text in lines
    )


def error_gist(output: str) -> str:
    """The first lines that sound like an error, or else the last lines."""
    lines = []
    error_lines = []
    for raw in clean(output, _OUTPUT_CHARS).split("\n"):
        text = raw.strip()
        lowered = text.lower()
        if not text or lowered.startswith("exit code"):
            continue
        lines.append(text)
        if _sounds_like_error(lowered):
            error_lines.append(text)
            if len(error_lines) == _GIST_LINES:
                break
    return line(" | ".join(error_lines or lines[-_GIST_LINES:]), ERROR_CHARS)


def with_failure(failures: list[Failure], command: str, error: str) -> list[Failure]:
    steps = stored_commands.steps(command)
    if not steps or not error or reports_passing_tests(error):
        return failures
    if any(failure.steps == steps for failure in failures):
        return failures
    added = Failure(command, steps, error, changes=[], age=0)
    return [*failures, added][-_MAX_FAILURES:]


def after_success(failures: list[Failure], call: OpenCall) -> tuple[list[Failure], list[Failure]]:
    """The failures that are still open after this command or edit, and those that it fixed."""
    steps = []
    if call.kind == "command":
        steps = stored_commands.steps(call.text)
    change = _describe_change(call, steps)
    still_open = []
    fixed = []
    for failure in failures:
        if _is_retry(failure, steps):
            if failure.changes or call.text != failure.command:  # otherwise it was only flaky
                fixed.append(failure)
        elif failure.age < FIX_WINDOW:
            still_open.append(_one_call_older(failure, change))
    return still_open, fixed


def describe_fix(failure: Failure, command: str) -> str:
    lines = [f"failed: {line(failure.command, _COMMAND_CHARS)}", f"error: {failure.error}"]
    if failure.changes:
        lines.append(f"then: {'; '.join(failure.changes)}")
    if command == failure.command:
        lines.append("worked: the same command")
    else:
        lines.append(f"worked: {line(command, _COMMAND_CHARS)}")
    return "\n".join(lines)


def _is_retry(failure: Failure, steps: list[str]) -> bool:
    """The same step again, or the same verb from another program: `npm install`, then `pnpm install`."""
    if not set(steps).isdisjoint(failure.steps):
        return True
    if failure.age >= _SWAP_WINDOW:
        return False
    verbs = {step.split()[-1] for step in failure.steps if " " in step}
    return any(step.split()[-1] in verbs for step in steps)


def _describe_change(call: OpenCall, steps: list[str]) -> str:
    if call.kind == "edit":
        return f"edited {clip(', '.join(call.paths), _CHANGE_CHARS)}"
    if steps:
        return f"ran {line(call.text, _CHANGE_CHARS)}"
    return ""


def _one_call_older(failure: Failure, change: str) -> Failure:
    changes = failure.changes
    if change and change not in changes:
        changes = [*changes, change][-_MAX_CHANGES:]
    return failure._replace(changes=changes, age=failure.age + 1)
