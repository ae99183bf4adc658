"""The command lines that a host's settings hold for its hooks. Each starts a launcher in `bin/`.

Released lines stay in users' settings, and some hosts ask for trust again if one changes.
"""

import shlex

from memkit.errors import ASK_STATUS, BLOCK_STATUS
from memkit.store.memory import Memory

from . import powershell
from .launcher import HOOK_SCRIPT, portable_path


def sh_command(memory: Memory, arguments: str, *, blocks: bool = False, asks: bool = False) -> str:
    """Exits 0 in silence whatever goes wrong, so it does nothing on a machine that shares settings but lacks memkit.

    With `blocks`, memkit's own status for a block becomes 2, with the reason on standard error.
    With `asks` as well, a question for the person is passed on.
    """
    script = portable_path(memory.path("bin", HOOK_SCRIPT))
    run = f'(set -- {arguments}; . "{script}") 2>/dev/null'
    block = 'printf "%s" "$m" >&2; exit 2'
    if asks:
        return f'm=$( {run}); case $? in {ASK_STATUS}) printf "%s" "$m";; {BLOCK_STATUS}) {block};; esac; exit 0'
    if blocks:
        return f"m=$( {run}); [ $? -eq {BLOCK_STATUS} ] || exit 0; {block}"
    return f"{run}; exit 0"


def with_own_notice(command: str, output: str) -> str:
    """A session start's `sh` command that prints this, in its host's form, if memkit cannot start."""
    return f"MEMKIT_CANNOT_START={shlex.quote(output)}; {command}"


def with_own_notice_in_powershell(command: str, output: str) -> str:
    return f"$env:MEMKIT_CANNOT_START = {powershell.quote(output)}; {command}"


def cmd_command(script: str, arguments: str) -> str:
    """For cmd.exe, where a percent sign can be escaped only outside quotes."""
    escaped = script.replace("%", '"^%"')
    return f'if exist "{escaped}" ("{escaped}" {arguments}) else (exit 0)'


def powershell_command(script: str, arguments: str, *, blocks: bool = True) -> str:
    """Without `blocks` it always exits 0, and all that memkit prints goes to standard output."""
    quoted = powershell.quote(script)
    if not blocks:
        return f'try {{ & {quoted} {arguments} 2>&1 | ForEach-Object {{ "$_" }} }} catch {{ }}; exit 0'
    return f"if (Test-Path -LiteralPath {quoted}) {{ & {quoted} {arguments}; exit $LASTEXITCODE }} else {{ exit 0 }}"


def sh_or_powershell_command(memory: Memory, arguments: str) -> str:
    return powershell.or_sh(sh_command(memory, arguments), memory.path("bin", HOOK_SCRIPT), arguments)


def is_hook_command(command: object) -> bool:
    return isinstance(command, str) and f"/bin/{HOOK_SCRIPT}" in command.replace("\\", "/")
