"""The scripts in `bin/`: the one place that knows where this machine's memkit is installed."""

import os
import re
import shlex
import shutil
import sys
import sysconfig

from memkit.errors import BLOCK_STATUS
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.moved_home import moved
from memkit.store.memory import DEFAULT_ROOT, Memory

from . import origin, powershell, program, repair, shipped
from .plan import EXECUTABLE, Plan

HOOK_SCRIPT = "memkit-hook"
WINDOWS_HOOK_SCRIPT = "memkit-hook.cmd"
# The parts of the memory folder that a host must ask about before its agent writes there.
PROTECTED = ("knowledge/**", "sessions/**", "journal/**", "bin/**", "installed/**", "config.yaml", "signals.yaml")
_MARK = b"Written by `memkit install`"


def forward_slashes(path: str) -> str:
    return path.replace(os.sep, "/")


def _escape_for_double_quotes(text: str) -> str:
    return re.sub(r'["$`\\]', r"\\\g<0>", text)


def portable_path(path: str) -> str:
    """A path for double quotes in `sh`, from $HOME where it can be, so that it holds on another machine."""
    escaped = _escape_for_double_quotes(forward_slashes(display_path(path)))
    if escaped.startswith("~"):
        return "$HOME" + escaped.removeprefix("~")
    return escaped


def _escape_for_echo(text: str) -> str:
    """For a line of a batch file."""
    return re.sub(r'["^&|<>()]', r"^\g<0>", text).replace("%", "%%")


def _find_python_in_batch(python: str, folder: str) -> str:
    """Lines that find this Python, for a batch file in this folder.

    A relative path leaves out the user's name. Without a console `chcp` fails, and a name such as Zoë is misread.
    """
    as_installed = f'set "MEMKIT_PYTHON={python.replace("%", "%%")}"'
    if not (files.inside(python, files.home()) and files.inside(folder, files.home())):
        return as_installed
    relative = os.path.relpath(python, folder).replace("%", "%%")
    return f'set "MEMKIT_PYTHON=%~dp0{relative}"\nif not exist "%MEMKIT_PYTHON%" {as_installed}'


def batch_file(memory: Memory, template: str, python: str, folder: str) -> bytes:
    root = display_path(memory.root).replace("%", "%%")
    if root.startswith("~"):
        root = "%USERPROFILE%" + root.removeprefix("~")
    values = {
        "find_python": _find_python_in_batch(python, folder),
        "root": root,
        "block": BLOCK_STATUS,
        "off_notice": _escape_for_echo(repair.hook_output(memory)),
        "cannot_start": _escape_for_echo(repair.notice(memory)),
    }
    text = shipped.render(memory, "templates", f"hosts/{template}", **values)
    return text.replace("\n", "\r\n").encode()


def _find_python(memory: Memory) -> str:
    """Lines of `sh` that find this Python, by a path from $HOME if it is in the home.

    In a home that has moved, they also export MEMKIT_MOVED_PYTHON and MEMKIT_MOVED_PACKAGES for the next install.
    """
    executable = origin.python()
    packages = os.environ.get("MEMKIT_MOVED_PACKAGES") or sysconfig.get_path("purelib")
    python = shlex.quote(forward_slashes(executable))
    as_installed = ""
    if files.inside(executable, files.home()):
        as_installed = python
        python = f'"{portable_path(executable)}"'
    base = os.path.realpath(sys.executable)
    real_home = os.path.realpath(files.home())
    base_in_home = ""
    if base != executable and files.inside(base, real_home):
        base_in_home = portable_path(moved(base, real_home, files.home()))
    values = {"python": python, "as_installed": as_installed, "base": base_in_home}
    lines = shipped.render(memory, "templates", "hosts/python.sh.j2", packages=portable_path(packages), **values)
    return lines.strip()


def _root_for_python(memory: Memory) -> str:
    """Git Bash's $HOME is /c/Users/..., which it fails to translate for Python if the name has an apostrophe."""
    root = portable_path(memory.root)
    if os.name == "nt" and root.startswith("$HOME"):
        return "$USERPROFILE" + root.removeprefix("$HOME")
    return root


def _sh_script(memory: Memory, template: str) -> bytes:
    values = {
        "home": _escape_for_double_quotes(forward_slashes(files.home())),
        "root": _root_for_python(memory),
        "find_python": _find_python(memory),
        "notice": shlex.quote(repair.notice(memory)),
        "off_notice": shlex.quote(repair.hook_output(memory)),
        "doctor_json": shlex.quote(repair.doctor_json(memory)),
        "soundness_test": program.SOUNDNESS_TEST,
        "repair_script": repair.SCRIPT,
        "oldest_python": program.OLDEST_PYTHON,
    }
    return shipped.render(memory, "templates", f"hosts/{template}", **values).encode()


def _user_bin() -> str:
    return os.path.join(files.home(), ".local", "bin")


def _found_by_name() -> bool:
    """Whether a shell will find `memkit`, other than through a virtual environment that happens to be active."""
    for folder in os.get_exec_path():
        if os.path.normcase(os.path.normpath(folder)) == os.path.normcase(_user_bin()):
            return True
        in_virtual_environment = os.path.exists(os.path.join(folder, "..", "pyvenv.cfg"))
        if not in_virtual_environment and shutil.which("memkit", path=folder):
            return True
    return False


def path_line() -> str:
    """The line for a shell's profile that puts `memkit` on the PATH."""
    return f'export PATH="{portable_path(_user_bin())}:$PATH"'


def path_advice() -> str:
    if os.name == "nt":
        return f"add {_user_bin()} to your Path in the system's environment variables."
    return f"add this to your shell's profile: {path_line()}"


def _install_user_command(plan: Plan, name: str, script: bytes) -> None:
    """A `memkit` that something else put there is left alone."""
    path = os.path.join(_user_bin(), name)
    if any(os.path.realpath(step.path) == os.path.realpath(path) for step in plan.steps):
        return  # a link to a script that is already planned
    present = files.read(path) or b""
    if _MARK in present or not os.path.lexists(path):
        plan.put(path, script, "so that `memkit` runs by name", mode=EXECUTABLE)


def _install_for_windows(plan: Plan) -> None:
    """Some hosts run hooks in Git Bash there, and others in cmd.exe or PowerShell."""
    memory = plan.memory
    hook = batch_file(memory, "hook.cmd.j2", sys.executable, memory.path("bin"))
    plan.put(memory.path("bin", WINDOWS_HOOK_SCRIPT), hook)
    _install_user_command(plan, "memkit.cmd", batch_file(memory, "memkit.cmd.j2", sys.executable, _user_bin()))
    command = os.path.join(_user_bin(), "memkit.cmd")
    # A batch file cuts an argument at a line's end, and acts on & and % in it. pip's memkit.exe does not, and Windows
    # prefers it. But it knows only the default memory folder, and it cannot be replaced while it runs.
    executable = files.read(os.path.join(sysconfig.get_path("scripts"), "memkit.exe"))
    if executable and memory.root == files.absolute(DEFAULT_ROOT):
        command = os.path.join(_user_bin(), "memkit.exe")
        _install_user_command(plan, "memkit.exe", executable)
    if not _found_by_name():
        powershell.install_module(plan, command)


def _replace_entry_point(plan: Plan, script: bytes) -> None:
    """pipx and uv link `memkit` to a Python script in its environment, which could not say that Python has gone."""
    found = origin.find()
    path = str(found.environment / "bin" / "memkit")
    if found.manager in ("pipx", "uv") and files.inside(path, files.home()):
        plan.put(path, script, "so that `memkit` can say when its Python has gone", mode=EXECUTABLE)


def install(plan: Plan) -> None:
    memory = plan.memory
    command = _sh_script(memory, "memkit.sh.j2")
    plan.put(memory.path("bin", HOOK_SCRIPT), _sh_script(memory, "hook.sh.j2"), mode=EXECUTABLE)
    plan.put(memory.path("bin", "memkit"), command, mode=EXECUTABLE)
    if os.name == "nt":
        _install_for_windows(plan)
    else:
        _replace_entry_point(plan, command)
        _install_user_command(plan, "memkit", command)
        powershell.install_module(plan, memory.path("bin", "memkit"))
    if not _found_by_name():
        plan.advice.append(f"`memkit` is not on your PATH. To run it by name, {path_advice()}")
