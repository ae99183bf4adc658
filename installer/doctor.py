"""Checking each link of the loop."""

import os
import shutil
import subprocess
from collections.abc import Iterator

from memkit import __version__
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts import plugins
from memkit.hosts.plugins import Plugin
from memkit.store.memory import Memory

from . import hook_checks, hosts, launcher, memory_checks, setup
from .check import Check, failed, passed
from .hosts import Options
from .record import Record

_TIMEOUT_SECONDS = 30


def examine(memory: Memory) -> list[Check]:
    checks = list(memory_checks.run(memory))
    if os.environ.get("MEMKIT_OFF", "0") not in ("", "0"):
        checks.append(failed("hooks", "MEMKIT_OFF is set", "Unset it."))
    records = setup.installed(memory)
    if not records:
        checks.append(failed("hosts", "memkit is not installed in any host", "Run `memkit install`."))
        return checks
    checks.append(_check_command(memory, records))
    for record in records:
        checks.extend(_check_host(memory, record))
    return checks


def _version_of(program: str) -> str:
    try:
        done = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=_TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.strip()


def _check_command(memory: Memory, records: list[Record]) -> Check:
    """Whether every host's agent can run `memkit` by name."""
    name = "`memkit` by name"
    folders = os.get_exec_path()
    if all(hosts.load(record.host).host.hook_sets_path for record in records):
        folders.insert(0, memory.path("bin"))
        if os.name == "nt":  # only Git Bash can run the script in bin/, so PowerShell uses this folder
            folders.append(files.absolute("~/.local/bin"))
    program = shutil.which("memkit", path=os.pathsep.join(folders))
    if not program:
        return failed(name, "the agent cannot find it", f"Run `memkit install`, and {launcher.path_advice()}")
    if _version_of(program) != f"memkit {__version__}":
        return failed(name, f"{display_path(program)} is not this memkit", "Remove it, then run `memkit install`.")
    return passed(name, display_path(program))


def _check_plugin(name: str, plugin: Plugin) -> Check:
    if plugin.failure:
        return failed(name, plugin.failure)
    if plugin.state == "idle":
        return passed(name, f"the hooks in the settings are in use, so {plugin.name} does nothing")
    return passed(name, f"the hooks of {plugin.name} are in use")


def _check_host(memory: Memory, record: Record) -> Iterator[Check]:
    installer = hosts.for_folder(record.host, record.root)
    title = installer.host.title
    if plugin := plugins.find(record.host, record.root):
        yield _check_plugin(f"{title}: plugin", plugin)
        if plugin.state == "gone":
            return
    reinstall = f"Run `memkit install --target {record.host}`."
    try:
        commands = installer.hook_commands(record.root)
        obstacles = installer.obstacles(record.root)
        plan = setup.plan_folder(memory, installer, record.root, Options())
    except MemkitError as error:
        first_line, _, _ = str(error).partition("\n")
        yield failed(f"{title}: settings", first_line)
        return
    for obstacle in obstacles:
        yield failed(f"{title}: settings", obstacle.problem, obstacle.fix)

    name = f"{title}: settings, steering and skills"
    stale = [display_path(step.path) for step in plan.changes]
    if stale:
        yield failed(name, f"missing or outdated: {', '.join(stale)}", reinstall)
    else:
        yield passed(name, display_path(record.root))
    for step in plan.steps:
        if step.verdict == "conflict":
            detail = f"{display_path(step.path)}: {step.remark}"
            yield failed(name, detail, "Merge by hand, or run `memkit skills reset NAME`.")

    yield from hook_checks.run(memory, installer, commands, reinstall)
