"""Kiro's sandbox, in which a command reaches only the paths that `fs_read` and `fs_write` rules allow.

Such rules also open those paths to the agent's file tools, so they are added only for someone who uses the sandbox.
"""

import os
import sys

import yaml

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.text.jsontext import JsonObject

from .. import launcher
from ..edits import jsonedit
from ..plan import Plan
from . import Obstacle

_SETTINGS = "settings/sandbox.json"
# What the safe commands write. Hooks run `bin/` outside the sandbox, so no command inside may change that.
_WRITTEN = ("knowledge", "journal", "sessions", "cache")
_NOT_ALWAYS_MADE = ("sessions", "drafts")


def _everything_in(folder: str) -> str:
    return f"{launcher.forward_slashes(folder).rstrip('/')}/**"


def _program_folders() -> list[str]:
    """Where Python, memkit and its libraries are. Of a Python in `~` or `~/.local`, only `bin` and `lib` count."""
    folders = []
    for prefix in (sys.prefix, sys.base_prefix):
        if files.inside(os.path.join(files.home(), ".local", "share"), prefix):
            folders += [os.path.join(prefix, "bin"), os.path.join(prefix, "lib")]
        else:
            folders.append(prefix)
    package = os.path.dirname(files.packaged("skills"))
    libraries = os.path.dirname(os.path.dirname(yaml.__file__))
    for folder in (libraries, package, os.path.join(files.home(), ".local", "bin")):
        if not any(files.inside(folder, listed) for listed in folders):
            folders.append(folder)
    return list(dict.fromkeys(folders))


def _write_rule(plan: Plan) -> JsonObject:
    written = [_everything_in(plan.memory.path(name)) for name in _WRITTEN]
    return {"capability": "fs_write", "match": written, "effect": "allow"}


def _cache_rule(plan: Plan) -> JsonObject:
    """The cache says which guards are lifted, so the agent's file tools must ask here as they do for the notes."""
    return {"capability": "fs_write", "match": [_everything_in(plan.memory.path("cache"))], "effect": "ask"}


def rules(plan: Plan) -> list[JsonObject]:
    """Kiro's sessions are read to check a quote against what the person has just said."""
    read = [plan.memory.root, plan.path("sessions"), *_program_folders()]
    read_rule = {"capability": "fs_read", "match": [_everything_in(folder) for folder in read], "effect": "allow"}
    return [read_rule, _write_rule(plan), _cache_rule(plan)]


def _is_on(plan: Plan) -> bool:
    """For every project, or for the one that memkit is run in."""
    for path in dict.fromkeys((plan.path(_SETTINGS), files.absolute(f".kiro/{_SETTINGS}"))):
        try:
            if jsonedit.read(path).get("enabled") is True:
                return True
        except MemkitError as error:  # memkit does not edit this file, so it is no reason to refuse
            plan.advice.append(f"memkit cannot tell whether Kiro's sandbox is on. {error}")
    return False


def obstacles(plan: Plan, installed: list[JsonObject]) -> list[Obstacle]:
    if _write_rule(plan) in installed or not _is_on(plan):
        return []
    problem = "Kiro's sandbox is on, and commands in it cannot reach your memory"
    return [Obstacle(problem, "Run `memkit install --target kiro` in this folder.")]


def provide(plan: Plan, installed: list[JsonObject]) -> list[JsonObject]:
    """The rules to install, if any. Once there they stay, since the sandbox may be on in some other project."""
    if _write_rule(plan) not in installed:
        if not _is_on(plan):
            return []
        plan.advice.append(
            "Kiro's sandbox is on, so Kiro may now read memkit, your memory and its own sessions, and save notes."
        )
    for name in _NOT_ALWAYS_MADE:
        if not os.path.isdir(plan.memory.path(name)):
            plan.put(plan.memory.path(name, ".keep"), b"", "a rule for a missing folder can break the sandbox")
    return rules(plan)
