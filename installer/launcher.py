"""The scripts in `bin/`: the one place that knows where this machine's memkit is installed."""

from __future__ import annotations

import os
import shlex
import shutil
import sys

from memkit.folder import files
from memkit.folder.memory import Memory

from . import editable
from .plan import Plan

MARK = b"Written by `memkit install`"


def _in_double_quotes(text: str) -> str:
    return "".join(f"\\{character}" if character in '"$`\\' else character for character in text)


def portable(path: str) -> str:
    """A path for double quotes in `sh`, from $HOME where it can be, so that it holds on another machine."""
    shown = files.shown(path).replace(os.sep, "/")
    return "$HOME" + _in_double_quotes(shown[1:]) if shown.startswith("~") else _in_double_quotes(shown)


def sh_command(memory: Memory, host: str, event: str) -> str:
    """Does nothing on a machine that shares the settings but has no memkit."""
    return f'f="{portable(memory.path("bin", "memkit-hook"))}"; [ ! -r "$f" ] || {{ set -- {host} {event}; . "$f"; }}'


def is_ours(command: object) -> bool:
    return isinstance(command, str) and ("/bin/memkit-hook" in command.replace("\\", "/"))


def _script(memory: Memory, template: str) -> bytes:
    python, root = shlex.quote(sys.executable.replace(os.sep, "/")), _in_double_quotes(memory.root.replace(os.sep, "/"))
    return editable.render(memory, "templates", f"hosts/{template}", python=python, root=root).encode()


def user_command() -> str:
    return os.path.join(files.home(), ".local", "bin", "memkit")


def on_path() -> bool:
    """Whether `memkit` is found by name, other than through a virtual environment that happens to be active."""
    active = os.environ.get("VIRTUAL_ENV")
    folders = [folder for folder in os.get_exec_path() if not (active and files.inside(folder, active))]
    return shutil.which("memkit", path=os.pathsep.join(folders)) is not None


def path_advice() -> str:
    return f'add this to your shell\'s profile: export PATH="{portable(os.path.dirname(user_command()))}:$PATH"'


def install(plan: Plan) -> None:
    memory = plan.memory
    command = _script(memory, "memkit.sh.j2")
    plan.put(memory.path("bin", "memkit-hook"), _script(memory, "hook.sh.j2"), mode=0o755)
    plan.put(memory.path("bin", "memkit"), command, mode=0o755)
    present = files.read(user_command())
    if (present and MARK in present) or not (os.path.lexists(user_command()) or on_path()):
        plan.put(user_command(), command, "so that `memkit` runs by name", mode=0o755)
    if not on_path() and os.path.dirname(user_command()) not in os.get_exec_path():
        plan.advice.append(f"`memkit` is not on your PATH. To run it by name, {path_advice()}")
