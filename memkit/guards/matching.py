"""Whether a command, a write or a branch is one that a guard names."""

from __future__ import annotations

import sys
from typing import Any

from memkit.errors import MemkitError
from memkit.knowledge.note import guard_values
from memkit.text import globs, shell

PATTERN_SECONDS = 0.2
MAX_CONTENT_CHARS = 2_000_000
_MESSAGE_FLAGS = ("--message", "--grep", "--title", "--body")  # their values are mentions
_ONE_DASH_WORDS = ("find", "go", "java", "terraform", "tofu", "xcodebuild", "ffmpeg", "openssl", "powershell", "pwsh")
_SEARCH = """import re, sys
pattern, _, text = sys.stdin.buffer.read().decode().partition("\\0")
sys.exit(3 if re.search(pattern, text, re.MULTILINE) else 0)"""


class PatternError(MemkitError):
    """A guard's regular expression is invalid, or ran away."""


def _arguments(command: list[str]) -> set[str]:
    """A command's arguments, with bundled short flags taken apart and `--name=value` both whole and in parts."""
    program, found, skip, options = command[0], set(), False, True
    for word in command[1:]:
        if skip:
            skip = False
        elif not options or not word.startswith("-") or word == "-":
            found.add(word if options or not word.startswith("-") else f"./{word}")
        elif word.startswith("--") or program in _ONE_DASH_WORDS:
            name, equals, value = word.partition("=")
            found.update([name, value] if equals and name not in _MESSAGE_FLAGS else [name])
            skip, options = word in _MESSAGE_FLAGS, word != "--"
        else:
            for at, letter in enumerate(word[1:], 2):
                found.add(f"-{letter}")
                if program == "git" and letter == "m":
                    skip = at == len(word)
                    break
    return found


def runs(pattern: str, commands: list[list[str]]) -> bool:
    """Whether one of these runs the pattern's program with all of its arguments, in any order."""
    for wanted in shell.commands(pattern)[:1]:
        arguments = _arguments(wanted)
        return any(wanted[0] in names(command[0]) and arguments <= _arguments(command) for command in commands)
    return False


def names(program: str) -> list[str]:
    """`pip3` is also `pip`."""
    return [program, program.rstrip("0123456789.")]


def _interrupt(*_: object) -> None:
    raise TimeoutError


def _search_apart(pattern: str, text: str) -> bool:
    import subprocess

    try:
        given = f"{pattern}\0{text}".encode("utf-8", "replace")
        return (
            subprocess.run(
                [sys.executable, "-I", "-c", _SEARCH], input=given, capture_output=True, timeout=1
            ).returncode
            == 3
        )
    except subprocess.TimeoutExpired as error:
        raise TimeoutError from error


def finds(pattern: str, text: str) -> bool:
    """Search with a time limit: by a timer signal, or where there is none, in another process."""
    import re
    import signal

    try:
        compiled = re.compile(pattern, re.MULTILINE)
        if not hasattr(signal, "setitimer"):
            return _search_apart(pattern, text[:MAX_CONTENT_CHARS])
        before = signal.signal(signal.SIGALRM, _interrupt)
        signal.setitimer(signal.ITIMER_REAL, PATTERN_SECONDS)
        try:
            return compiled.search(text, 0, MAX_CONTENT_CHARS) is not None
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)
    except TimeoutError as error:
        raise PatternError("runs away on some text") from error
    except (re.error, OverflowError, RecursionError) as error:
        raise PatternError(f"is not a regular expression ({error})") from error


def on_branch(guard: dict[str, Any], branch: str) -> bool:
    return "branch" not in guard or any(
        globs.name_matches(pattern, branch) for pattern in guard_values(guard, "branch")
    )


def by_command(guard: dict[str, Any], commands: list[list[str]]) -> bool:
    return any(runs(pattern, commands) for pattern in guard_values(guard, "command"))


def covers(guard: dict[str, Any], path: str) -> bool:
    """`path` is relative to the project. A file outside it is matched only by an absolute glob, or by no glob."""
    outside = path.startswith("/") or path[1:2] == ":"
    patterns = [
        one for one in guard_values(guard, "path") if not outside or one.startswith(("/", "**/")) or one[1:2] == ":"
    ]
    return any(globs.path_matches(pattern, path) for pattern in patterns) if "path" in guard else True


def by_write(guard: dict[str, Any], path: str, text: str) -> bool:
    if "requires" in guard or not guard.keys() & {"path", "content"} or not covers(guard, path):
        return False
    return "content" not in guard or any(finds(pattern, text) for pattern in guard_values(guard, "content"))


def satisfies(guard: dict[str, Any], command: str) -> bool:
    commands = shell.through_runners(shell.commands(command))
    return any(runs(pattern, commands) for pattern in guard_values(guard, "requires"))
