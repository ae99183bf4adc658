"""Claude Code: hooks and permissions in settings.json, and a rule, agents and skills beside it."""

from __future__ import annotations

import json
import os
import shutil
from typing import Any

from memkit.commands import PERSONS, SAFE
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.claude_code import HOST
from memkit.store.memory import Memory

from . import editable, jsonedit, launcher, settings
from .plan import Plan

NAME = "claude-code"
TITLE = "Claude Code"
NEXT = "Start a new Claude Code session and state a preference; it will be known in the sessions after."
# The host's event: memkit's, and the seconds after which the host gives up on it.
EVENTS = {
    "SessionStart": ("session-start", 15),
    "SubagentStart": ("subagent-start", 5),
    "UserPromptSubmit": ("prompt", 5),
    "PreToolUse": ("pre-tool", 5),
    "PostToolUse": ("post-tool", 5),
    "PostToolUseFailure": ("post-tool", 5),  # a command that fails has still run
    "Stop": ("stop", 10),
    "SessionEnd": ("session-end", 5),
}
RECALLING = ("session-start", "subagent-start", "prompt", "pre-tool")  # these can put a note before the model
SHELL_TOOL = "Bash"


def root() -> str:
    return HOST.folders()[0]


def present() -> bool:
    return os.path.isdir(root()) or shutil.which("claude") is not None


def shipped(memory: Memory) -> dict[str, str]:
    steering = editable.render(memory, "steering", "memkit.md", host=NAME, own_memory="Claude Code's auto memory")
    return {
        "rules/memkit.md": steering,
        "agents/memkit-learner.md": editable.render(memory, "templates", "hosts/learner.md.j2"),
        "agents/memkit-dreamer.md": editable.render(memory, "templates", "hosts/dreamer.md.j2"),
        **editable.skills(memory),
    }


def _rule_path(memory: Memory, inner: str) -> str:
    shown = display_path(memory.root).replace(os.sep, "/")
    return f"{shown}/{inner}" if shown.startswith("~") else f"//{shown.lstrip('/')}/{inner}"


def rules(memory: Memory) -> dict[str, list[str]]:
    return {
        "allow": [*(f"Bash(memkit {name} *)" for name in SAFE), f"Edit({_rule_path(memory, 'drafts/**')})"],
        "ask": [
            *(f"Bash(memkit {name} *)" for name in PERSONS),
            *(f"Edit({_rule_path(memory, inner)})" for inner in launcher.PROTECTED),
        ],
    }


def _groups(memory: Memory) -> dict[str, dict[str, Any]]:
    groups = {}
    for event, (name, seconds) in EVENTS.items():
        hook = {"type": "command", "command": launcher.sh_command(memory, f"{NAME} {name}"), "timeout": seconds}
        tools = HOST.shell_tools if event == "PostToolUseFailure" else HOST.shell_tools + HOST.editing_tools
        matcher = (
            {"matcher": "|".join([*tools, *["ExitPlanMode"] * (name == "pre-tool")])} if name.endswith("-tool") else {}
        )
        groups[event] = {**matcher, "hooks": [hook]}
    return groups


def _our_hooks(groups: Any) -> list[tuple[int, int]]:
    return [
        (outer, inner)
        for outer, group in enumerate(groups if isinstance(groups, list) else [])
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for inner, hook in enumerate(group["hooks"])
        if isinstance(hook, dict) and launcher.is_ours(hook.get("command"))
    ]


def _hold_hooks(document: jsonedit.Document, wanted: dict[str, dict[str, Any]]) -> None:
    hooks = document.get(("hooks",))
    for event in dict.fromkeys([*wanted, *(hooks if isinstance(hooks, dict) else [])]):
        groups = document.get(("hooks", event))
        ours = _our_hooks(groups)
        found = [groups[outer]["hooks"][inner]["command"] for outer, inner in ours]
        if event in wanted and found == [wanted[event]["hooks"][0]["command"]]:
            continue  # with whatever timeout the user has given it
        for outer, inner in reversed(ours):
            alone = len(document.items(("hooks", event, outer, "hooks"))) == 1
            document.delete(("hooks", event, outer) if alone else ("hooks", event, outer, "hooks", inner))
        if event in wanted:
            document.append(("hooks", event), wanted[event])


def _edit_settings(plan: Plan, *, removing: bool) -> None:
    memory, path = plan.memory, os.path.join(plan.root, "settings.json")
    with settings.editing(plan, path, "hooks and permissions", removing=removing) as (document, record):
        if "added" not in record and _our_hooks(document.get(("hooks", "SessionStart"))):
            # Installed from another machine, or the record was lost: memkit's rules are known by their text.
            record["added"] = {f"permissions.{effect}": listed for effect, listed in rules(memory).items()}
        _hold_hooks(document, {} if removing else _groups(memory))
        for effect, listed in rules(memory).items():
            settings.hold(document, record, ("permissions", effect), [] if removing else listed)
        if isinstance(document.get(("sandbox",)), dict):
            writable = [] if removing else [display_path(memory.root)]
            settings.hold(document, record, ("sandbox", "filesystem", "allowWrite"), writable)
        if document.get(("disableAllHooks",)) and not removing:
            plan.advice.append(
                f"`disableAllHooks` is set in {display_path(path)}: memkit does nothing until you remove it."
            )


def install(plan: Plan, **_: bool) -> None:
    editable.install(plan, shipped(plan.memory))
    _edit_settings(plan, removing=False)


def uninstall(plan: Plan) -> None:
    _edit_settings(plan, removing=True)
    editable.uninstall(plan, shipped(plan.memory))


def hook_commands(folder: str) -> dict[str, str]:
    """The installed command for each of memkit's events; empty where there is none."""
    path = os.path.join(folder, "settings.json")
    hooks = jsonedit.parse(files.read(path) or b"", display_path(path))[1].get("hooks")
    return {
        name: next((groups[outer]["hooks"][inner]["command"] for outer, inner in _our_hooks(groups)), "")
        for event, (name, _) in EVENTS.items()
        for groups in [hooks.get(event, []) if isinstance(hooks, dict) else []]
    }


def obstacles(folder: str) -> list[tuple[str, str]]:
    """Settings of the user's that keep memkit from working, each with its fix."""
    found = []
    for path in (os.path.join(folder, "settings.json"), ".claude/settings.json", ".claude/settings.local.json"):
        values = jsonedit.parse(files.read(path) or b"", display_path(path))[1]
        if values.get("disableAllHooks"):
            found.append((f"{display_path(path)} sets disableAllHooks", "Remove that setting."))
        if values.get("cleanupPeriodDays") == 0:
            found.append(
                (
                    f"{display_path(path)} has cleanupPeriodDays 0, which voids the whole file",
                    "Set it to 1 or more.",
                )
            )
    return found


def shell(command: str) -> list[str] | str:
    return [shutil.which("sh") or "/bin/sh", "-c", command]


def sample_transcript(folder: str, session: str, cwd: str, words: str) -> None:
    """Write a conversation of one message, for `doctor` to have captured."""
    record = {"type": "user", "uuid": session + words, "cwd": cwd, "message": {"role": "user", "content": words}}
    files.append_line(os.path.join(folder, "projects", "doctor", f"{session}.jsonl"), json.dumps(record))
