"""Searching written text for a guard's regular expression, within a time limit."""

import re
import sys

from memkit.errors import MemkitError
from memkit.guards import MAX_CONTENT_CHARS

_PATTERN_SECONDS = 0.2
_PROCESS_SECONDS = 1
_FOUND_STATUS = 3
_SEARCH_SCRIPT = f"""import re, sys
pattern, _, text = sys.stdin.buffer.read().decode().partition("\\0")
sys.exit({_FOUND_STATUS} if re.search(pattern, text, re.MULTILINE) else 0)"""


class PatternError(MemkitError):
    """A guard's regular expression is invalid, or ran away."""


def _interrupt(*_: object) -> None:
    raise TimeoutError


def _search_in_another_process(pattern: re.Pattern[str], text: str) -> bool:
    import subprocess

    command = [sys.executable, "-I", "-c", _SEARCH_SCRIPT]
    given = f"{pattern.pattern}\0{text}".encode("utf-8", "replace")
    try:
        done = subprocess.run(command, input=given, capture_output=True, timeout=_PROCESS_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise TimeoutError from error
    return done.returncode == _FOUND_STATUS


def _search_in_time(pattern: re.Pattern[str], text: str) -> bool:
    import signal

    if not hasattr(signal, "setitimer"):  # as on Windows
        return _search_in_another_process(pattern, text)
    earlier_handler = signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, _PATTERN_SECONDS)
    try:
        return pattern.search(text) is not None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier_handler)


def finds(pattern: str, text: str) -> bool:
    try:
        return _search_in_time(re.compile(pattern, re.MULTILINE), text[:MAX_CONTENT_CHARS])
    except TimeoutError as error:
        raise PatternError("runs away on some text") from error
    except (re.error, OverflowError, RecursionError) as error:
        raise PatternError(f"is not a regular expression ({error})") from error
