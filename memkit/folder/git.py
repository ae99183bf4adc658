"""The one way in which memkit runs git."""

import os
import subprocess
from typing import NamedTuple

from memkit.errors import MemkitError

# Set when memkit runs inside a git hook, where they would point every command at that repository.
_OUTER_REPOSITORY = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
# A repository's own settings must not change the output's form, or start a program of theirs.
_PLAIN_READING = ("-c", "core.quotePath=false", "-c", "log.showSignature=false", "-c", "core.fsmonitor=")


class GitError(MemkitError):
    """git could not be started, or did not finish in time."""


class Result(NamedTuple):
    ok: bool
    output: bytes
    errors: str


def run(*arguments: str, seconds: float, given: bytes = b"") -> Result:
    environment = {name: value for name, value in os.environ.items() if name not in _OUTER_REPOSITORY}
    try:
        done = subprocess.run(["git", *arguments], input=given, capture_output=True, env=environment, timeout=seconds)
    except OSError as error:
        raise GitError(f"git could not be run ({error.strerror}). Install it. Nothing was changed.") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git took more than {seconds:.0f} seconds. Nothing was changed.") from error
    return Result(done.returncode == 0, done.stdout, done.stderr.decode("utf-8", "replace"))


def ask(folder: str, *arguments: str, seconds: float, given: bytes = b"") -> str | None:
    """What a command that only reads prints in this checkout, or None if it fails."""
    try:
        result = run(*_PLAIN_READING, "-C", folder, *arguments, seconds=seconds, given=given)
    except GitError:
        return None
    if not result.ok:
        return None
    return result.output.decode("utf-8", "replace").removesuffix("\n")
