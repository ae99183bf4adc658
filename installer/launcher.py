"""The scripts in `bin/`: the one place that knows where this machine's memkit is installed."""

from __future__ import annotations

import os
import shlex
import shutil
import sys

from memkit.errors import BLOCK_STATUS
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory

from . import editable
from .plan import Plan

MARK = b"Written by `memkit install`"
# The parts of the memory folder that a host must ask about before its agent writes there.
PROTECTED = ("knowledge/**", "sessions/**", "journal/**", "bin/**", "installed/**", "config.yaml", "signals.yaml")


def _in_double_quotes(text: str) -> str:
    return "".join(f"\\{character}" if character in '"$`\\' else character for character in text)


def portable(path: str) -> str:
    """A path for double quotes in `sh`, from $HOME where it can be, so that it holds on another machine."""
    shown = display_path(path).replace(os.sep, "/")
    return "$HOME" + _in_double_quotes(shown[1:]) if shown.startswith("~") else _in_double_quotes(shown)


def sh_command(memory: Memory, arguments: str, *, blocks: bool = False) -> str:
    """Exits 0 in silence whatever goes wrong, so it does nothing on a machine that shares settings but lacks memkit."""
    run = f'(set -- {arguments}; . "{portable(memory.path("bin", "memkit-hook"))}") 2>/dev/null'
    if blocks:
        return f'm=$( {run}); [ $? -eq {BLOCK_STATUS} ] || exit 0; printf "%s" "$m" >&2; exit 2'
    return f"{run}; exit 0"


def cmd_command(script: str, arguments: str) -> str:
    """For cmd.exe, where a percent sign can be escaped only outside quotes."""
    quoted = '"{}"'.format(script.replace("%", '"^%"'))
    return f"if exist {quoted} ({quoted} {arguments}) else (exit 0)"


def powershell_command(script: str, arguments: str) -> str:
    quoted = "'{}'".format("".join(character * 2 if character in "'‘’" else character for character in script))
    return f"if (Test-Path -LiteralPath {quoted}) {{ & {quoted} {arguments}; exit $LASTEXITCODE }} else {{ exit 0 }}"


def batch_file(memory: Memory, template: str, python: str) -> bytes:
    values = {"python": python.replace("%", "%%"), "root": memory.root.replace("%", "%%"), "block": BLOCK_STATUS}
    return editable.render(memory, "templates", f"hosts/{template}", **values).replace("\n", "\r\n").encode()


def is_ours(command: object) -> bool:
    return isinstance(command, str) and ("/bin/memkit-hook" in command.replace("\\", "/"))


def _script(memory: Memory, template: str) -> bytes:
    python, root = shlex.quote(sys.executable.replace(os.sep, "/")), _in_double_quotes(memory.root.replace(os.sep, "/"))
    return editable.render(memory, "templates", f"hosts/{template}", python=python, root=root).encode()


def user_command() -> str:
    return os.path.join(files.home(), ".local", "bin", "memkit.cmd" if os.name == "nt" else "memkit")


def _found_by_name() -> bool:
    """Whether a shell will find `memkit`, other than through a virtual environment that happens to be active."""
    for folder in os.get_exec_path():
        fleeting = os.path.exists(os.path.join(folder, "..", "pyvenv.cfg"))
        if folder == os.path.dirname(user_command()) or (not fleeting and shutil.which("memkit", path=folder)):
            return True
    return False


def path_advice() -> str:
    if os.name == "nt":
        return f"add {os.path.dirname(user_command())} to your Path in the system's environment variables."
    return f'add this to your shell\'s profile: export PATH="{portable(os.path.dirname(user_command()))}:$PATH"'


def install(plan: Plan) -> None:
    memory = plan.memory
    command = _script(memory, "memkit.sh.j2")
    plan.put(memory.path("bin", "memkit-hook"), _script(memory, "hook.sh.j2"), mode=0o755)
    plan.put(memory.path("bin", "memkit"), command, mode=0o755)
    if os.name == "nt":  # Claude Code runs hooks in Git Bash there, and Kiro in cmd.exe or PowerShell
        command = batch_file(memory, "memkit.cmd.j2", sys.executable)
        plan.put(memory.path("bin", "memkit-hook.cmd"), batch_file(memory, "hook.cmd.j2", sys.executable))
    present = files.read(user_command())
    if (present and MARK in present) or not os.path.lexists(user_command()):
        plan.put(user_command(), command, "so that `memkit` runs by name", mode=0o755)
    if not _found_by_name():
        plan.advice.append(f"`memkit` is not on your PATH. To run it by name, {path_advice()}")
