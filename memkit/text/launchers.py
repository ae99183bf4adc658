"""Tools that run a command for the user, as `mise exec` does. Loaded only for a line that names one."""

from typing import NamedTuple

from memkit.text import programs


class _Form(NamedTuple):
    options_with_value: str = ""
    own_operands: int = 0  # that come before the command, as the folder of `direnv exec`
    command_after: str = ""  # if one of these words is there, the command is what follows it
    script_after: str = ""  # options whose value is a command line


# By the program and its subcommand, if that takes one. `programs.LAUNCHERS` has to name each program.
_MISE = _Form("-C --cd -E --env -j --jobs", command_after="--", script_after="-c --command")
_AFTER_DASHES = _Form(command_after="--")
_FORMS = {
    "asdf exec": _Form(),
    "aws-vault exec": _Form("-d --duration --region", own_operands=1, command_after="--"),
    "devbox run": _Form("-c --config -e --env --env-file"),
    "direnv exec": _Form(own_operands=1),
    "doppler run": _Form("-p --project -c --config", command_after="--", script_after="--command"),
    "dotenv": _Form("-e -f -v -c", command_after="-- run"),
    "dotenvx run": _AFTER_DASHES,
    "flock": _Form("-w --timeout -E", own_operands=1, script_after="-c --command"),
    "flox activate": _AFTER_DASHES,
    "fnm exec": _Form("--using"),
    "infisical run": _Form(command_after="--", script_after="-c --command"),
    "mise exec": _MISE,
    "mise x": _MISE,
    "nix develop": _Form(own_operands=1, command_after="-c --command"),
    "nix shell": _Form(own_operands=1, command_after="-c --command"),
    "nix-shell": _Form("-p", own_operands=1, script_after="--run --command"),
    "nodenv exec": _Form(),
    "nvm exec": _Form(own_operands=1),
    "op run": _Form("--env-file", command_after="--"),
    "pyenv exec": _Form(),
    "rbenv exec": _Form(),
    "rtk": _Form(),
    "rtk err": _Form(),
    "rtk proxy": _Form(),
    "rtk run": _Form(script_after="-c --command"),
    "rtk summary": _Form(),
    "rtk test": _Form(),
    "volta run": _Form("--node --npm --pnpm --yarn --env"),
}
_OPTIONS_BEFORE_SUBCOMMAND = "-C --cd -E --env --account"
_OWN_WORDS_REACH = 12  # a later `--` belongs to the command that is run


class Launched(NamedTuple):
    """What a launcher runs: a command's words, a command line, or neither."""

    words: list[str]
    script: str = ""


def _read(form: _Form, arguments: list[str]) -> Launched:
    for at, word in enumerate(arguments[:_OWN_WORDS_REACH]):
        if word in form.command_after.split():
            return Launched(programs.after_options(arguments[at + 1 :], ""))
        option, equals, value = word.partition("=")
        if option in form.script_after.split():
            if not equals:
                value = "".join(arguments[at + 1 : at + 2])
            return Launched([], value)
    operands = programs.after_options(arguments, form.options_with_value)
    words = programs.after_options(operands[form.own_operands :], form.options_with_value)
    if len(words) == 1:  # as in `rtk summary "make test"`
        return Launched([], words[0])
    return Launched(words)


def launched_by(program: str, arguments: list[str]) -> Launched:
    operands = programs.after_options(arguments, _OPTIONS_BEFORE_SUBCOMMAND)
    with_subcommand = " ".join([program, *operands[:1]])
    if operands and with_subcommand in _FORMS:
        return _read(_FORMS[with_subcommand], operands[1:])
    if program in _FORMS:
        return _read(_FORMS[program], arguments)
    return Launched([])
