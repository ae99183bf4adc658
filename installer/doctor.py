"""Checking each link of the loop. The installed hook commands are really run, on a throwaway memory."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

from memkit import __version__
from memkit.access.view import View
from memkit.capture import catch_up
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.guards import backtest
from memkit.knowledge import index, notefile
from memkit.recall import standing
from memkit.store import journal, problems
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.clip import count

from . import launcher, setup
from .plan import Plan

_NOTE = (
    "---\ncues: [feeding the okapi, okapi feed]\nguard: {command: okapi feed}\n---\n# Feed the okapi acacia leaves\n"
)


@dataclass
class Check:
    name: str
    ok: bool
    detail: str = ""
    fix: str = ""


def _memory(memory: Memory) -> Iterator[Check]:
    try:
        memory.require_writable()
        journal.refresh(memory)
        view = View(memory, os.getcwd(), unrestricted=True)
        index.refresh(memory)
        catch_up.everything(view, clock.Deadline(20))
    except MemkitError as error:
        yield Check("memory folder", False, str(error))
        return
    sessions, notes = (
        memory.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("sessions", "contents")
    )
    yield Check(
        "memory folder",
        True,
        f"{display_path(memory.root)}: {count(notes, 'note')}, {count(sessions, 'session')}",
    )
    if os.name == "posix" and os.stat(memory.root).st_mode & 0o077:
        yield Check(
            "privacy",
            False,
            "other users can read the memory folder",
            f"Run `chmod 700 {display_path(memory.root)}`.",
        )
    for trouble in [*standing.troubles(view), *index.problems(view)[1:]]:
        yield Check(
            "memory",
            False,
            trouble,
            f"The log is {display_path(problems.log_path(memory))}." if "failing" in trouble else "",
        )
    for note in index.notes(memory, "origin = ''"):
        for key, meant in notefile.misspelt(note.meta).items():
            yield Check(
                "memory",
                False,
                f"{display_path(note.path)} has the key `{key}`, which does nothing",
                f"Did you mean `{meant}`?",
            )
    for trouble in backtest.broken(view):
        yield Check("guards", False, trouble, "Mend the pattern in the note's file, which `memkit show` names.")
    if os.environ.get("MEMKIT_OFF", "0") not in ("", "0"):
        yield Check("hooks", False, "MEMKIT_OFF is set", "Unset it.")


def _command(memory: Memory, hosts: list[str]) -> Check:
    """Claude Code's agent gets `bin/` on its PATH from the session-start hook. Other hosts' use the user's PATH."""
    path = os.pathsep.join([*([memory.path("bin")] if hosts == ["claude-code"] else []), *os.get_exec_path()])
    program = shutil.which("memkit", path=path)
    if not program:
        return Check(
            "`memkit` by name", False, "the agent cannot find it", f"Run `memkit install`, and {launcher.path_advice()}"
        )
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=30).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        said = ""
    if said != f"memkit {__version__}":
        return Check(
            "`memkit` by name",
            False,
            f"{display_path(program)} is not this memkit",
            "Remove it, then run `memkit install`.",
        )
    return Check("`memkit` by name", True, display_path(program))


def _run_hooks(plan: Plan, commands: dict[str, str], again: str) -> Iterator[Check]:
    host = setup.HOSTS[plan.host]
    with tempfile.TemporaryDirectory() as scratch:
        trial, folder = Memory(os.path.join(scratch, "memory")), os.path.join(scratch, "host")
        files.write(trial.path("knowledge", "preferences", "okapi.md"), _NOTE.encode())
        files.write(trial.path("config.yaml"), f"hosts: [{plan.host}]\n".encode())
        kept = {name: os.environ[name] for name in ("HOME", "USERPROFILE", "SYSTEMROOT") if name in os.environ}
        environment = {**kept, "MEMKIT_HOME": trial.root, "CLAUDE_CONFIG_DIR": folder, "KIRO_HOME": folder}
        for number, (label, command) in enumerate(commands.items()):
            event, name = label.split()[-1], f"{host.TITLE}: {label} hook"
            if not command:
                yield Check(name, False, "not registered", again)
                continue
            session, words = f"doctor-{number}", f"A message for the {label} hook"
            host.sample_transcript(folder, session, scratch, words)
            payload = {"session_id": session, "cwd": scratch, "prompt": "We are feeding the okapi acacia leaves"}
            payload |= {"tool_name": host.SHELL_TOOL}
            try:
                done = subprocess.run(
                    host.shell(command),
                    input=json.dumps({**payload, "tool_input": {"command": "okapi feed"}}).encode(),
                    env=environment,
                    capture_output=True,
                    timeout=30,
                )
            except (OSError, subprocess.TimeoutExpired) as error:
                yield Check(name, False, f"could not be run: {error}", again)
                continue
            summaries = b"".join(files.read(path) or b"" for path in files.signatures(trial.path("sessions"), (".md",)))
            faults = [
                f"exited {done.returncode}" if done.returncode else "",
                "captured nothing"
                if event in ("session-start", "stop", "session-end") and words.encode() not in summaries
                else "",
                "recalled nothing" if event in host.RECALLING and b"okapi" not in done.stdout else "",
            ]
            logged = (files.read(problems.log_path(trial)) or b"").decode().strip().split("\n")[-1]
            yield (
                Check(name, False, ", ".join(filter(None, [*faults, logged])), again)
                if any(faults)
                else Check(name, True, "ran")
            )


def _host(plan: Plan) -> Iterator[Check]:
    host = setup.HOSTS[plan.host]
    again = f"Run `memkit install --target {plan.host}`."
    try:
        commands, obstacles = host.hook_commands(plan.root), host.obstacles(plan.root)
        afresh = setup.plan_host(plan.memory, host, "install", plan.root)
    except MemkitError as error:
        yield Check(f"{host.TITLE}: settings", False, str(error).split("\n")[0])
        return
    for obstacle, fix in obstacles:
        yield Check(f"{host.TITLE}: settings", False, obstacle, fix)
    stale = [display_path(step.path) for step in afresh.changes]
    name = f"{host.TITLE}: settings, steering and skills"
    yield (
        Check(name, False, f"missing or outdated: {', '.join(stale)}", again)
        if stale
        else Check(name, True, display_path(plan.root))
    )
    for step in afresh.steps:
        if step.verdict == "conflict":
            yield Check(
                name,
                False,
                f"{display_path(step.path)}: {step.remark}",
                "Merge by hand, or `memkit skills reset NAME`.",
            )
    yield from _run_hooks(plan, commands, again)


def examine(memory: Memory) -> list[Check]:
    checks = list(_memory(memory))
    plans = setup.installed(memory)
    if not plans:
        return [*checks, Check("hosts", False, "memkit is not installed in any host", "Run `memkit install`.")]
    checks.append(_command(memory, sorted({plan.host for plan in plans})))
    return [*checks, *(check for plan in plans for check in _host(plan))]
