"""Whether a command, a write or a branch is one that a guard names."""

from memkit.folder.guard import Guard
from memkit.guards import content, program_names
from memkit.text import globs, shell

_MESSAGE_FLAGS = ("--message", "--grep", "--title", "--body")  # their values are mentions
_ONE_DASH_WORDS = ("find", "go", "java", "terraform", "tofu", "xcodebuild", "ffmpeg", "openssl", "powershell", "pwsh")


def _long_flag(word: str) -> list[str]:
    """`--name=value` is the same as `--name value`."""
    name, equals, value = word.partition("=")
    if equals and name not in _MESSAGE_FLAGS:
        return [name, value]
    return [name]


def _arguments(command: list[str]) -> set[str]:
    """A command's arguments, with flags taken apart and messages left out."""
    program = command[0]
    remaining = iter(command[1:])
    found: set[str] = set()
    for word in remaining:
        if word == "-" or not word.startswith("-"):
            found.add(word)
        elif word == "--":
            found.add(word)
            found.update(_as_operand(operand) for operand in remaining)
        elif word.startswith("--") or program in _ONE_DASH_WORDS:
            found.update(_long_flag(word))
            if word in _MESSAGE_FLAGS:
                next(remaining, None)
        elif program == "git" and "m" in word:
            flags, _, message = word[1:].partition("m")
            found.update(f"-{letter}" for letter in f"{flags}m")
            if not message:
                next(remaining, None)
        else:
            found.update(f"-{letter}" for letter in word[1:])
    return found


def _as_operand(word: str) -> str:
    """After `--`, a word that looks like a flag is a file's name."""
    if word.startswith("-"):
        return f"./{word}"
    return word


def runs(pattern: str, commands: list[list[str]]) -> bool:
    """Whether one of these runs the pattern's program with all of its arguments, in any order."""
    parsed = shell.commands(pattern)
    if not parsed:
        return False
    wanted = parsed[0]
    arguments = _arguments(wanted)
    return any(wanted[0] in program_names(command[0]) and arguments <= _arguments(command) for command in commands)


def on_branch(guard: Guard, branch: str) -> bool:
    return not guard.branch or any(globs.name_matches(pattern, branch) for pattern in guard.branch)


def by_command(guard: Guard, commands: list[list[str]]) -> bool:
    return any(runs(pattern, commands) for pattern in guard.command)


def _is_absolute(path: str) -> bool:
    has_drive = path[1:2] == ":"
    return has_drive or path.startswith("/")


def covers(guard: Guard, path: str) -> bool:
    """`path` is relative to the project. A file outside it is matched only by an absolute glob, or by no glob."""
    if not guard.path:
        return True
    patterns = guard.path
    if _is_absolute(path):
        patterns = [pattern for pattern in patterns if _is_absolute(pattern) or pattern.startswith("**/")]
    return any(globs.path_matches(pattern, path) for pattern in patterns)


def by_write(guard: Guard, path: str, text: str) -> bool:
    watches_writes = bool(guard.path or guard.content) and not guard.requires
    if not watches_writes or not covers(guard, path):
        return False
    return not guard.content or any(content.finds(pattern, text) for pattern in guard.content)


def satisfies(guard: Guard, command_line: str) -> bool:
    """Whether the line runs a command that the guard requires."""
    commands = shell.through_runners(shell.commands(command_line))
    return any(runs(pattern, commands) for pattern in guard.requires)
