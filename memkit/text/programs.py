"""What the words of one shell command mean: which is the program, and what that program runs in turn."""

SHELLS = frozenset("sh bash zsh dash ksh fish".split())

# Programs that run their arguments, with those of their options that take a value.
WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "command": "",
    "builtin": "",
    "exec": "-a",
    "nohup": "",
    "setsid": "",
    "time": "-f -o",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-n -I -P -L -d -s -a -E",
    "watch": "-n --interval",
    "npx": "-p --package",
    "bunx": "",
    "uvx": "--from --with",
    "pnpx": "",
    "corepack": "",
    "cross-env": "",
    "busybox": "",
    "caffeinate": "-t -w",
    "chronic": "",
    "unbuffer": "",
    "winpty": "",
    "wsl": "-d --distribution -u --user --cd",
    "xcrun": "--sdk --toolchain",
    "xvfb-run": "-n -s --server-args",
}
# These too may run a command, in ways that `launchers` knows.
LAUNCHERS = frozenset(
    """asdf aws-vault devbox direnv doppler dotenv dotenvx flock flox fnm infisical mise nix nix-shell nodenv nvm op
    pyenv rbenv rtk volta""".split()
)
WINDOWS_SHELLS = frozenset("pwsh powershell cmd".split())

_KEYWORDS = frozenset("if then elif else fi do done while until ! { } time coproc".split())
_KEYWORDS_WITHOUT_COMMAND = frozenset("for case select esac".split())
_MODULE_OPTION_REACH = 4  # a later `-m` belongs to the script, and not to Python


def name_of(word: str) -> str:
    """A program's name, without its folder or `.exe`."""
    file_name = word.replace("\\", "/").rpartition("/")[-1]
    return file_name.removesuffix(".exe")


def without_prefix(words: list[str]) -> list[str]:
    """A command from its program on, without the keywords and assignments before it. Empty if it runs nothing."""
    for at, word in enumerate(words):
        if word in _KEYWORDS_WITHOUT_COMMAND:
            return []
        is_option_of_time = at > 0 and word == "-p"
        if not (word in _KEYWORDS or is_option_of_time or is_assignment(word)):
            return words[at:]
    return []


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.rstrip("+").isidentifier()


def after_options(arguments: list[str], options_with_value: str) -> list[str]:
    """The arguments from the first operand on. The options that take a value are given with spaces between them."""
    takes_value = options_with_value.split()
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        if arguments[at] in takes_value:
            at += 1
        at += 1
    return arguments[at:]


def reads_script(words: list[str]) -> bool:
    """Whether this is a shell that runs what it is given as input."""
    operands = [word for word in words if not word.startswith("-") and word != "sudo"]
    return len(operands) == 1 and name_of(operands[0]) in SHELLS


def wrapped_command(wrapper: str, arguments: list[str]) -> list[str]:
    """What one of the `WRAPPERS` runs."""
    if wrapper == "command" and arguments[:1] in (["-v"], ["-V"]):  # only looks the program up
        return []
    operands = after_options(arguments, WRAPPERS[wrapper])
    if wrapper == "timeout":  # the duration comes first
        return operands[1:]
    return operands


def module_command(arguments: list[str]) -> list[str]:
    """What `python -m` runs. Empty for any other use of Python."""
    if "-m" not in arguments[:_MODULE_OPTION_REACH] or not arguments[0].startswith("-"):
        return []
    return arguments[arguments.index("-m") + 1 :]


def inline_script(arguments: list[str]) -> str:
    """The script that a shell is given with `-c`, or with a cluster such as `-lc`. Empty if there is none."""
    for at, word in enumerate(arguments):
        if word.startswith("-") and not word.startswith("--") and "c" in word:
            operands = after_options(arguments[at:], "-o")
            if operands:
                return operands[0]
            break
    return ""
