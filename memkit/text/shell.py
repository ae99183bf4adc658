"""What a shell command line does: which programs it runs, and with what arguments."""

from typing import Literal

from memkit.text import programs, scanner

Syntax = Literal["sh", "powershell"]

MAX_CHARS = scanner.MAX_CHARS  # the rest of a longer line is not read

_RUNNERS = frozenset(
    ("uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "pnpm exec", "pnpm dlx", "npm exec", "yarn dlx")
)
_RUNNER_WORDS = 2
_RUNNER_OPTIONS_WITH_VALUE = "--with --python --project --group --extra"

_READING_PROGRAMS = frozenset(
    """cd ls cat head tail grep rg find echo printf pwd wc sort uniq cut tr which test [ [[ true false sleep jq diff
    file stat tree date ps lsof du df nl xxd basename dirname type memkit""".split()
)
_READING_VERBS = frozenset("status diff log show branch rev-parse ls-files grep blame view list remote api".split())
# These may change something, but they are used in work of every kind.
_EVERYDAY_PROGRAMS = frozenset(
    """sed awk tee export set source . read mkdir rm cp mv touch chmod kill pkill open exit break continue
    sh bash zsh""".split()
)
_NOT_STEPS = _READING_PROGRAMS.union(_EVERYDAY_PROGRAMS, programs.WRAPPERS, ["rtk"])

# A step is named by one verb, or by two as in "gh pr create" and "npm run build".
_MAX_VERBS = 2
_PROGRAMS_WITH_TWO_VERBS = frozenset("gh aws az gcloud".split())
_VERBS_THAT_NEED_ANOTHER = frozenset("run exec compose mod pip tool git".split())


def scan(line: str, syntax: Syntax = "sh") -> list[scanner.Step]:
    found = scanner.Found()
    if syntax == "powershell":
        from memkit.text import powershell

        powershell.add_script(line, depth=0, found=found)
    else:
        scanner.add_script(line, depth=0, found=found)
    return found.steps


def commands(line: str, syntax: Syntax = "sh") -> list[list[str]]:
    """Each command that the line would run, as its program's bare name and its arguments.

    A wrapper such as `sudo` is listed, and so is the command that it wraps.
    """
    return [step.words for step in scan(line, syntax) if step.words]


def is_simple(line: str) -> bool:
    """Whether a line is one command and its arguments: no operator, redirection, expansion or comment."""
    open_quote = ""
    escaped = False
    for previous, character in zip(f" {line.strip()}", line.strip(), strict=False):
        if escaped:
            escaped = False
        elif character == open_quote:
            open_quote = ""
        elif open_quote == "'":
            continue
        elif character in "$`":
            return False
        elif character == "\\":
            escaped = True
        elif not open_quote and character in "\n;&|()<>":
            return False
        elif not open_quote and character == "#" and previous.isspace():
            return False  # a quote in a comment opens nothing, so it could hide the next line
        elif not open_quote and character in "'\"":
            open_quote = character
    return not open_quote


def through_runners(found: list[list[str]]) -> list[list[str]]:
    """These commands, and those that they start through `uv run` and the like.

    They are kept apart because a rule against bare `pytest` usually asks for `uv run pytest`.
    """
    started = scanner.Found()
    for command in found:
        if " ".join(command[:_RUNNER_WORDS]) in _RUNNERS:
            words = programs.after_options(command[_RUNNER_WORDS:], _RUNNER_OPTIONS_WITH_VALUE)
            scanner.add_command(words, depth=0, found=started)
    return [*found, *(step.words for step in started.steps if step.words)]


def only_reads(command: list[str]) -> bool:
    """Whether a command reads and changes nothing, so that no rule is likely to be about it."""
    program, *arguments = command
    if program not in ("git", "gh"):
        return program in _READING_PROGRAMS
    verbs = programs.after_options(arguments, "-C -c")[:_MAX_VERBS]
    if program == "git":
        verbs = verbs[:1]
    return any(verb in _READING_VERBS for verb in verbs)


def _is_verb(word: str) -> bool:
    letters = word.replace("-", "").replace(":", "")
    return letters.isalpha() and word.islower() and not word.startswith("-")


def _verbs(program: str, arguments: list[str]) -> list[str]:
    """The subcommands that say what a program is asked to do."""
    operands = programs.after_options(arguments, "-C -c --filter --prefix --dir")
    verbs = []
    for word in operands[:_MAX_VERBS]:
        if not _is_verb(word):
            break
        verbs.append(word)
        if program not in _PROGRAMS_WITH_TWO_VERBS and word not in _VERBS_THAT_NEED_ANOTHER:
            break
    return verbs


def steps(line: str) -> list[str]:
    """What a line does, as "git push" or "npm run build", leaving out commands that only look around."""
    found = []
    for program, *arguments in through_runners(commands(line)):
        if program in _NOT_STEPS or not program[:1].isalpha():
            continue
        verbs = _verbs(program, arguments)
        has_reading_verb = any(verb in _READING_VERBS for verb in verbs)
        runs_some_script = program.startswith(("python", "node")) and not verbs
        if not has_reading_verb and not runs_some_script:
            found.append(" ".join([program, *verbs]))
    return found
