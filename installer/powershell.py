"""Running memkit from PowerShell."""

import codecs
import os
import re
import shutil
import sys

from memkit.folder import files
from memkit.folder.files import display_path

from . import shipped
from .plan import Plan

_SHELL_FOLDERS = r"Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders"
# The programs, newest first, and where each keeps a person's modules in Documents on Windows.
_EDITIONS = {"pwsh": "PowerShell", "powershell": "WindowsPowerShell"}


def quote(text: str) -> str:
    escaped = re.sub("['‘’‚‛]", r"\g<0>\g<0>", text)
    return f"'{escaped}'"


def _portable_path(path: str) -> str:
    """An expression for a path, from $HOME where it can be, so that it holds on another machine."""
    shown = display_path(path).replace(os.sep, "/")
    if shown.startswith("~"):
        return f"$HOME + {quote(shown.removeprefix('~'))}"
    return quote(shown)


def or_sh(sh_command: str, script: str, arguments: str) -> str:
    """One line for a host that may give it to either shell. Each takes the other's half for a comment.

    `sh_command` must end in `exit`. PowerShell runs `script`, or on Windows the batch file beside it, and exits 0.
    """
    program = _portable_path(script) + " + $(if ($env:SystemRoot) { '.cmd' })"
    return f"echo `# <#` >/dev/null; {sh_command} #> >$null; try {{ & ({program}) {arguments} }} catch {{ }}; exit 0"


def shell_arguments(line: str) -> list[str]:
    """For running a hook's command in the newest PowerShell that is installed."""
    program = next((name for name in _EDITIONS if shutil.which(name)), "powershell")
    return [program, "-NoProfile", "-NonInteractive", "-Command", line]


def _module_folders() -> list[str]:
    """Where each PowerShell that is installed looks for a person's modules."""
    installed = [folder for name, folder in _EDITIONS.items() if shutil.which(name)]
    if sys.platform == "win32":
        import winreg

        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _SHELL_FOLDERS) as key:  # OneDrive moves Documents
            documents, _ = winreg.QueryValueEx(key, "Personal")
        return [os.path.join(os.path.expandvars(documents), folder, "Modules") for folder in installed]
    if not installed:
        return []
    data = os.environ.get("XDG_DATA_HOME") or files.absolute("~/.local/share")
    return [os.path.join(data, "powershell", "Modules")]


def install_module(plan: Plan, command: str) -> None:
    """No hook can set the PATH of an agent's PowerShell, and it reads no profile. It does look in modules."""
    for folder in _module_folders():
        for ending in ("psd1", "psm1"):
            text = shipped.render(
                plan.memory, "templates", f"hosts/module.{ending}.j2", program=_portable_path(command)
            )
            content = codecs.BOM_UTF8 + text.encode()  # Windows PowerShell needs the mark
            plan.put(os.path.join(folder, "memkit", f"memkit.{ending}"), content, "so that PowerShell finds `memkit`")
