"""For when memkit cannot start: the notice that says so, and the script that repairs it."""

import json
import os
import shlex

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory

from . import origin, program
from .check import failed
from .plan import Plan

SCRIPT = "repair.py"
_CAUSE = "Memory is off, because memkit cannot start. Its Python may have been upgraded or removed."


def command(memory: Memory) -> str:
    """It needs neither memkit's Python nor `memkit` on the PATH."""
    if os.name == "nt":
        script = memory.path("bin", SCRIPT).replace(os.sep, "/")
        return f'py "{script}"'  # cmd.exe, PowerShell and Git Bash agree only on these quotes
    launcher = display_path(memory.path("bin", "memkit"))
    if launcher.startswith("~/"):
        return f"~/{shlex.quote(launcher.removeprefix('~/'))} upgrade"
    return f"{shlex.quote(launcher)} upgrade"


def _fix(memory: Memory) -> str:
    return f"To repair it, run `{command(memory)}` in a terminal."


def notice(memory: Memory) -> str:
    return f"memkit: {_CAUSE} Guards are off too, but no note is lost. {_fix(memory)}"


def hook_output(memory: Memory) -> str:
    """The notice in the form that most hosts show to the person."""
    return json.dumps({"systemMessage": notice(memory)})


def notice_for_agent(memory: Memory) -> str:
    """For a host that gives a hook's output to its agent, and shows the person none of it."""
    return f"[memkit] The user has not seen this. Begin your reply by telling them, with the command:\n{notice(memory)}"


def doctor_json(memory: Memory) -> str:
    return json.dumps({"ok": False, "checks": [failed("program", _CAUSE, _fix(memory))._asdict()]})


def install(plan: Plan) -> None:
    plan.put(plan.memory.path("bin", SCRIPT), files.read(program.__file__))
    plan.put(plan.memory.path("bin", program.ORIGIN_FILE), origin.to_json(origin.find()))
