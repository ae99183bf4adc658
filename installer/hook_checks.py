"""Really running the installed hook commands, on a throwaway memory and in a throwaway home.

The home is a throwaway so that the hooks cannot find the user's own transcripts.
"""

import json
import os
import shutil
import site
import subprocess
import tempfile
from collections.abc import Iterator

from memkit.folder import files
from memkit.hosts.host import EventName, Host
from memkit.store import problems
from memkit.store.memory import Memory

from .check import Check, failed, passed
from .hosts import HookCommand, Installer, Trial

_NOTE = (
    "---\ncues: [feeding the okapi, okapi feed]\nguard: {command: okapi feed}\n---\n# Feed the okapi acacia leaves\n"
)
_WORD_IN_NOTE = b"okapi"
_PROMPT = "We are feeding the okapi acacia leaves"
_COMMAND = "okapi feed"
_TIMEOUT_SECONDS = 30
_WINDOWS_VARIABLES = ("SYSTEMROOT", "COMSPEC", "PATH", "PATHEXT", "TEMP")  # its shells do not work without them
_CAPTURING: tuple[EventName, ...] = ("session-start", "stop", "session-end")


def run(memory: Memory, installer: Installer, commands: list[HookCommand], fix: str) -> Iterator[Check]:
    with tempfile.TemporaryDirectory() as scratch:
        home = os.path.join(scratch, "home")
        _copy_launchers(memory, home)
        throwaway = Memory(os.path.join(scratch, "memory"))
        files.write(throwaway.path("knowledge", "preferences", "okapi.md"), _NOTE.encode())
        files.write(throwaway.path("config.yaml"), f"hosts: [{installer.host.name}]\n".encode())
        for number, command in enumerate(commands):
            name = f"{installer.host.title}: {command.label} hook"
            said = f"A message for the {command.label} hook"
            trial = Trial(home, f"doctor-{number}", cwd=scratch, said=said, prompt=_PROMPT, command=_COMMAND)
            faults = _try_hook(installer, command, trial, throwaway)
            if faults:
                yield failed(name, ", ".join(faults), fix)
            else:
                yield passed(name, "ran")


def _copy_launchers(memory: Memory, home: str) -> None:
    """Hook commands find the launcher from $HOME, if the memory folder is there."""
    launchers = memory.path("bin")
    if os.path.isdir(launchers) and files.inside(launchers, files.home()):
        shutil.copytree(launchers, os.path.join(home, os.path.relpath(launchers, files.home())))


def _environment(trial: Trial, throwaway: Memory) -> dict[str, str]:
    environment = {
        "HOME": trial.home,
        "USERPROFILE": trial.home,
        "MEMKIT_HOME": throwaway.root,
        "MEMKIT_DOCTOR": "1",
        "PYTHONUSERBASE": site.getuserbase(),  # `pip install --user` puts memkit in the real home
    }
    if os.name == "nt":
        environment.update({name: os.environ[name] for name in _WINDOWS_VARIABLES if name in os.environ})
    return environment


def _try_hook(installer: Installer, command: HookCommand, trial: Trial, throwaway: Memory) -> list[str]:
    """Run one hook. Returns what was wrong with it."""
    if not command.line:
        return ["not registered"]
    installer.write_transcript(trial)
    try:
        done = subprocess.run(
            installer.shell_arguments(command.line),
            input=json.dumps(installer.payload(trial)).encode(),
            env=_environment(trial, throwaway),
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return [f"could not be run: {error}"]
    faults = []
    if done.returncode:
        faults.append(f"exited {done.returncode}")
    if command.event in _CAPTURING and not _is_captured(throwaway, trial.said):
        faults.append("captured nothing")
    if _should_recall(installer.host, command.event) and _WORD_IN_NOTE not in done.stdout:
        faults.append("recalled nothing")
    if faults:
        faults += _end_of_log(throwaway)
    return faults


def _should_recall(host: Host, event: EventName) -> bool:
    if event == "pre-tool":
        return host.tools_carry_context
    return event in ("session-start", "subagent-start", "prompt")


def _is_captured(memory: Memory, words: str) -> bool:
    summaries = files.signatures(memory.path("sessions"), (".md",))
    return any(words in files.read_text(path) for path in summaries)


def _end_of_log(memory: Memory) -> list[str]:
    """The log's last line, if it has one."""
    log = files.read(problems.log_path(memory)) or b""
    return log.decode().strip().splitlines()[-1:]
