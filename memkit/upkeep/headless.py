"""`memkit run`: the host's own command line, learning and dreaming with nobody watching."""

import os
import shutil
import signal
import subprocess
from typing import Literal, NamedTuple

from memkit import hosts
from memkit.access.view import View
from memkit.capture import catch_up, queue, schedule
from memkit.commands import RUN_FOLDER_VARIABLE, SAFE
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.hosts import plugins
from memkit.hosts.host import Host
from memkit.store import installs, journal
from memkit.text import clock
from memkit.text.redact import clean
from memkit.transcripts.recorder import RUN_MARK
from memkit.upkeep import dreams, worklist

Task = Literal["learn", "dream"]

_OUTPUT_CHARS = 4000
_SPARE_MINUTES = 2  # by which the dream's hold outlasts the time limit


class Run(NamedTuple):
    """The fields' names are keys in `run --json`."""

    id: str  # empty if there was nothing to do
    tasks: list[Task]
    output: str = ""
    failure: str = ""
    changes: int = 0


class _Program(NamedTuple):
    host: Host
    path: str


class _Ending(NamedTuple):
    output: str
    failure: str = ""


def _can_learn(view: View, *, history: bool) -> bool:
    since = ""
    if not history:
        since = schedule.history_ends(view.memory)
    waiting = queue.unclaimed(view, queue.waiting(view, since))
    return bool(queue.worth_judging(view, waiting))


def _can_dream(view: View) -> bool:
    if dreams.last_report_time(view) >= clock.ago(view.settings.dream_after_hours * clock.HOUR):
        return False
    return any(findings for kind, findings in worklist.find(view).items() if kind not in worklist.MECHANICAL)


def _tasks(view: View, *, history: bool) -> list[Task]:
    tasks: list[Task] = []
    if _can_learn(view, history=history):
        tasks.append("learn")
    if _can_dream(view):
        tasks.append("dream")
    return tasks


def _skill_text(view: View, host: Host, task: Task) -> str:
    """The installed skill comes first, as the person may have edited it."""
    parts = ("skills", f"memkit-{task}", "SKILL.md")
    for folder in installs.host_folders(view.memory, host.name):
        path = os.path.join(folder, *parts)
        if os.path.isfile(path):
            return files.read_text(path)
    return files.read_text(files.packaged(*parts))


def _prompt(view: View, host: Host, tasks: list[Task], *, batches: int, history: bool) -> str:
    pending = "memkit pending"
    if not history:
        pending += " --auto"
    requests: dict[Task, str] = {
        "learn": f"Follow this skill for at most {batches} batches, taking each with `{pending}`.",
        "dream": "Follow this skill once, yourself: you are already apart from any conversation.",
    }
    parts = [f"{RUN_MARK} Nobody is watching, and only `memkit` commands will run. End with a short report."]
    for task in tasks:
        parts += [requests[task], _skill_text(view, host, task)]
    return "\n\n".join(parts)


def _find_program(view: View, target: str | None) -> _Program:
    """The pre-tool hook is what holds the run to safe commands, so only a host that memkit is installed in will do."""
    wanted = [host for host in hosts.every() if target in (None, host.name)]
    installed = [host for host in wanted if installs.is_installed(view.memory, host.name)]
    if not installed:
        raise MemkitError(f"memkit is not installed for {target or 'any host'}. Run `memkit install` first.")
    lacking = {host.name: plugins.why_hooks_may_not_run(host.name, host.folders()[0]) for host in installed}
    if all(lacking.values()):
        raise MemkitError(lacking[installed[0].name])
    installed = [host for host in installed if not lacking[host.name]]
    search_path = os.pathsep.join([*os.get_exec_path(), os.path.join(files.home(), ".local", "bin")])
    for host in installed:
        if path := shutil.which(host.program, path=search_path):
            return _Program(host, path)
    raise MemkitError(f"`{installed[0].program}` is not on PATH. Add its folder to the PATH that your scheduler gives.")


def _environment(view: View, id: str) -> dict[str, str]:
    """The hooks must be on, and the host must not take itself for another agent's child."""
    dropped = {"MEMKIT_OFF", *(name for host in hosts.every() for name in host.agent_variables)}
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    environment[dreams.RUN_VARIABLE] = id
    environment[RUN_FOLDER_VARIABLE] = view.cwd
    environment["MEMKIT_HOME"] = view.memory.root
    environment["PATH"] = os.pathsep.join([view.memory.path("bin"), *os.get_exec_path()])
    return environment


def _working_folder(view: View, host: Host) -> str:
    if not host.headless_in_drafts:
        return view.cwd
    drafts = view.memory.path("drafts")
    os.makedirs(drafts, exist_ok=True)
    return drafts


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()


def _run_host(command: list[str], environment: dict[str, str], folder: str, seconds: float) -> _Ending:
    with subprocess.Popen(
        command,
        env=environment,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            printed, logged = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            return _Ending("", "The time limit was reached, and the host was stopped. What it had saved is kept.")
        finally:
            if process.poll() is None:
                _kill_with_children(process)
    if process.returncode or not printed.strip():  # otherwise it is only progress, which may repeat the prompt
        printed += logged
    output = clean(printed.decode("utf-8", "replace"), _OUTPUT_CHARS)
    if process.returncode:
        return _Ending(output, f"The host exited with status {process.returncode}.")
    return _Ending(output)


def run(view: View, target: str | None, *, seconds: int, batches: int, history: bool) -> Run:
    """With nothing to do, the host is not started and no token is spent."""
    if dreams.running():
        raise MemkitError("`memkit run` cannot be started from inside a run.")
    program = _find_program(view, target)
    catch_up.everything(view)
    tasks = _tasks(view, history=history)
    if not tasks:
        return Run("", [])
    id = dreams.begin(view, seconds // clock.MINUTE + _SPARE_MINUTES)
    try:
        prompt = _prompt(view, program.host, tasks, batches=batches, history=history)
        drafts = plugins.drafts_arguments(program.host.name, program.host.folders()[0], view.memory.path("drafts"))
        command = [program.path, *drafts, *program.host.headless_arguments(SAFE), prompt]
        ending = _run_host(command, _environment(view, id), _working_folder(view, program.host), seconds)
    finally:
        dreams.end(view, id)
    journal.refresh(view.memory)
    changes = [change for change in view.notes.changes() if change.batch == id]
    return Run(id, tasks, ending.output, ending.failure, len(changes))
