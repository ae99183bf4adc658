"""`memkit run`: the host's own command line, learning and dreaming with nobody watching."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
from dataclasses import dataclass

from memkit.access.view import View
from memkit.capture import catch_up, queue, schedule
from memkit.commands import SAFE
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.store import installs
from memkit.text import clock
from memkit.text.redact import clean
from memkit.transcripts.recorder import RUN_MARK
from memkit.upkeep import dreams, worklist

_PROGRAMS = {"claude-code": "claude", "kiro": "kiro-cli"}


@dataclass
class Run:
    id: str
    tasks: list[str]
    output: str = ""
    failure: str = ""


def tasks(view: View, *, history: bool) -> list[str]:
    """What there is to do. With nothing, the host is not started and no token is spent."""
    catch_up.everything(view)
    waiting = queue.unclaimed(view, queue.waiting(view, "" if history else schedule.history_ends(view.memory)))
    rested = dreams.last(view) < clock.ago(view.config["dream_after_hours"] * clock.HOUR)
    to_judge = rested and any(found for kind, found in worklist.find(view).items() if kind not in worklist.MECHANICAL)
    return ["learn"] * bool(queue.worth_judging(view, waiting)) + ["dream"] * to_judge


def _prompt(view: View, host: str, chosen: list[str], batches: int, history: bool) -> str:
    pending = "memkit pending" if history else "memkit pending --auto"
    asks = {
        "learn": f"Follow this skill for at most {batches} batches, taking each with `{pending}`.",
        "dream": "Follow this skill once, yourself: you are already apart from any conversation.",
    }
    parts = [f"{RUN_MARK} Nobody is watching, and only `memkit` commands will run. End with a short report."]
    for task in chosen:
        paths = [
            os.path.join(root, "skills", f"memkit-{task}", "SKILL.md")
            for root in installs.host_folders(view.memory, host)
        ]
        skill = next(filter(os.path.isfile, paths), files.packaged("skills", f"memkit-{task}", "SKILL.md"))
        parts += [asks[task], files.read_text(skill)]
    return "\n\n".join(parts)


def _command(view: View, target: str | None) -> tuple[str, list[str]]:
    """The pre-tool hook is what holds the run to safe commands, so only a host that memkit is installed in will do."""
    installed = [host for host in _PROGRAMS if target in (None, host) and installs.is_installed(view.memory, host)]
    if not installed:
        raise MemkitError(f"memkit is not installed for {target or 'any host'}. Run `memkit install` first.")
    path = os.pathsep.join([*os.get_exec_path(), os.path.join(files.home(), ".local", "bin")])
    for host in installed:
        if program := shutil.which(_PROGRAMS[host], path=path):
            allowed = [f"Bash(memkit {name} *)" for name in SAFE]
            claude = [
                "--no-session-persistence",
                "--strict-mcp-config",
                "--permission-mode",
                "dontAsk",
                "--tools",
                "Bash,Write",
            ]
            flags = (
                ["chat", "--no-interactive", "--agent", "memkit"]
                if host == "kiro"
                else [*claude, "--allowedTools", *allowed, "-p"]
            )
            return host, [program, *flags]
    raise MemkitError(
        f"`{_PROGRAMS[installed[0]]}` is not on PATH. Add its folder to the PATH that your scheduler gives."
    )


def _start(view: View, run: Run, command: list[str], seconds: float) -> None:
    environment = {name: value for name, value in os.environ.items() if name not in ("MEMKIT_OFF", "CLAUDECODE")}
    environment.update(MEMKIT_RUN=run.id, MEMKIT_HOME=view.memory.root)
    environment["PATH"] = os.pathsep.join([view.memory.path("bin"), *os.get_exec_path()])
    with subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            run.output = clean(process.communicate(timeout=seconds)[0].decode("utf-8", "replace"), 4000)
            run.failure = f"The host exited with status {process.returncode}." if process.returncode else ""
        except subprocess.TimeoutExpired:
            run.failure = "The time limit was reached, and the host was stopped. What it had saved is kept."
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()


def run(view: View, target: str | None, *, seconds: int, batches: int, history: bool) -> Run:
    if dreams.running():
        raise MemkitError("`memkit run` cannot be started from inside a run.")
    host, command = _command(view, target)
    chosen = tasks(view, history=history)
    if not chosen:
        return Run("", [])
    started = Run(dreams.begin(view, seconds // 60 + 2), chosen)
    try:
        _start(view, started, [*command, _prompt(view, host, chosen, batches, history)], seconds)
    finally:
        dreams.end(view, started.id)
    return started
