"""Whether a command, a write or a branch is one that a guard names."""

import posixpath
from collections.abc import Sequence

from memkit.folder.guard import Guard
from memkit.guards import content, program_names, subcommands
from memkit.text import globs, shell
from memkit.text.scanner import Step

_MESSAGE_FLAGS = ("--message", "--grep", "--title", "--body")  # their values are prose, not arguments
_ONE_DASH_WORDS = ("find", "go", "java", "terraform", "tofu", "xcodebuild", "ffmpeg", "openssl", "powershell", "pwsh")
_CMDLET_VERBS = frozenset("add clear copy get install invoke move new remove rename restart set start stop".split())
_REMOVERS = ("rm", "rmdir")  # an exception for one file must not cover the others of its command


def _long_flag(word: str) -> list[str]:
    """`--name=value` is the same as `--name value`."""
    name, equals, value = word.partition("=")
    if equals and name not in _MESSAGE_FLAGS:
        return [name, value]
    return [name]


def _is_cmdlet(program: str) -> bool:
    """PowerShell's flags are whole words, in any case."""
    verb, _, noun = program.lower().partition("-")
    return verb in _CMDLET_VERBS and noun.isalpha()


def _arguments(command: list[str]) -> set[str]:
    """A command's arguments, with flags taken apart and messages left out."""
    program = command[0]
    if _is_cmdlet(program):
        return {word.lower() for word in command[1:]}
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


def _parsed(pattern: str) -> list[str]:
    """A pattern's program and arguments, or nothing."""
    return next(iter(shell.commands(pattern)), [])


def _is_same_action(wanted: list[str], command: list[str]) -> bool:
    """Whether the program and the subcommands are the same."""
    if not wanted or wanted[0].lower() not in program_names(command[0]):
        return False
    return subcommands.in_place(program_names(wanted[0])[-1], wanted[1:], command[1:])


def _asks_for_help(wanted: list[str], command: list[str]) -> bool:
    help_flags = subcommands.help_flags(program_names(command[0])[-1])
    flags = help_flags.intersection(command).difference(wanted)
    if not flags:
        return False
    # The word is not a flag where it is a message, or comes after `--`.
    others = [word for word in command if word not in flags]
    return any(word.startswith("-") for word in _arguments(command) - _arguments(others))


def _matches(wanted: list[str], command: list[str]) -> bool:
    if not _is_same_action(wanted, command):
        return False
    return _arguments(wanted) <= _arguments(command) and not _asks_for_help(wanted, command)


def runs(pattern: str, commands: list[list[str]]) -> bool:
    """Whether one of these runs the pattern's program and subcommands, with its other arguments in any order."""
    wanted = _parsed(pattern)
    return any(_matches(wanted, command) for command in commands)


def on_branch(guard: Guard, branch: str) -> bool:
    return not guard.branch or any(globs.name_matches(pattern, branch) for pattern in guard.branch)


def _operands(arguments: set[str]) -> set[str]:
    return {word for word in arguments if not word.startswith("-")}


def _all_under(patterns: Sequence[str], paths: set[str]) -> bool:
    plain_paths = [posixpath.normpath(path.replace("\\", "/")) for path in paths]
    return all(any(globs.path_matches(pattern, path) for pattern in patterns) for path in plain_paths)


def _is_excepted_command(exception: str, command: list[str]) -> bool:
    """An exception is matched like a guard's command, but its words are globs. It may be flags alone."""
    if exception.startswith("-"):
        wanted = [command[0], *_parsed(f"program {exception}")[1:]]
    else:
        wanted = _parsed(exception)
    if not _is_same_action(wanted, command):
        return False
    arguments = _arguments(command)
    needed = _arguments(wanted)
    if command[0] in _REMOVERS and (files := _operands(needed)):
        flags = needed - files
        return flags <= arguments and _all_under(list(files), _operands(arguments))
    return all(any(globs.name_matches(pattern, word) for word in arguments) for pattern in needed)


def _wrappers(steps: list[Step], at: int) -> list[list[str]]:
    """The commands through which this step is run, each without the words that it passes on."""
    found = []
    while at > 0 and steps[at - 1].wrapped_words:
        at -= 1
        found.append(steps[at].words[: -steps[at].wrapped_words])
    return found


def _is_excepted(guard: Guard, wanted: list[str], steps: list[Step], at: int) -> bool:
    if not guard.unless:
        return False
    command = steps[at].words
    for one in [command, *_wrappers(steps, at)]:
        if any(_is_excepted_command(exception, one) for exception in guard.unless):
            return True
    further_operands = _operands(_arguments(command) - _arguments(wanted))
    return bool(further_operands) and _all_under(guard.unless, further_operands)


def _matching_steps(guard: Guard, steps: list[Step]) -> list[int]:
    """The positions of the commands that the guard objects to, whatever their branch."""
    found = []
    for wanted in map(_parsed, guard.command):
        for at, step in enumerate(steps):
            if step.words and _matches(wanted, step.words) and not _is_excepted(guard, wanted, steps, at):
                found.append(at)
    return found


def by_command(guard: Guard, steps: list[Step], folder: str, syntax: shell.Syntax, known: dict[str, str]) -> bool:
    """`steps` are those of a line that starts in `folder`. `known` gives worktrees' branches, in place of the disk."""
    positions = _matching_steps(guard, steps)
    if not positions or not guard.branch:
        return bool(positions)
    from memkit.guards import branches

    found = branches.of_steps(steps, folder, syntax, known)
    return any(on_branch(guard, found[at]) for at in positions)


def _is_absolute(path: str) -> bool:
    has_drive = path[1:2] == ":"
    return has_drive or path.startswith("/")


def _any_covers(patterns: Sequence[str], path: str) -> bool:
    """A file outside the project is matched only by a glob that is absolute, or starts with `**/`."""
    if _is_absolute(path):
        patterns = [pattern for pattern in patterns if _is_absolute(pattern) or pattern.startswith("**/")]
    return any(globs.path_matches(pattern, path) for pattern in patterns)


def covers(guard: Guard, paths: Sequence[str]) -> bool:
    """`paths` are the names of one file."""
    if any(_any_covers(guard.unless, path) for path in paths):
        return False
    return not guard.path or any(_any_covers(guard.path, path) for path in paths)


def watches_writes(guard: Guard) -> bool:
    return bool(guard.path or guard.content) and not guard.requires


def by_content(guard: Guard, text: str) -> bool:
    return not guard.content or any(content.finds(pattern, text) for pattern in guard.content)


def satisfies(guard: Guard, command_line: str, syntax: shell.Syntax = "sh") -> bool:
    """Whether the line runs a command that the guard requires."""
    commands = shell.through_runners(shell.commands(command_line, syntax))
    return any(runs(pattern, commands) for pattern in guard.requires)
