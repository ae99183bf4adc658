"""Kiro: standalone hooks, permissions, steering and skills for the V3 engine, and a custom agent for V2."""

from __future__ import annotations

import json
import os
import shutil
from typing import Any

from memkit.commands import PERSONS, SAFE
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.kiro import HOST, usual_folder
from memkit.store.memory import Memory

from . import editable, jsonedit, launcher, settings, yamlrules
from .plan import Plan

NAME = "kiro"
TITLE = "Kiro"
NEXT = "Start a new Kiro session. On the V2 engine (CLI 2.x, or --v2), start it with `kiro-cli chat --agent memkit`."
SHELL_TOOL = "execute_bash"
RECALLING = ("session-start", "prompt")
# memkit's event: V3's trigger and V2's, where it has one.
EVENTS = {
    "session-start": ("SessionStart", "agentSpawn"),
    "prompt": ("UserPromptSubmit", "userPromptSubmit"),
    "pre-tool": ("PreToolUse", "preToolUse"),
    "post-tool": ("PostToolUse", "postToolUse"),
    "compacted": ("PostCompact", ""),
    "stop": ("Stop", "stop"),
    "session-end": ("SessionEnd", ""),
}
TIMEOUT_SECONDS = 15
_DEFAULT_AGENT = ("chat.defaultAgent",)


def root() -> str:
    return HOST.folders()[0]


def present() -> bool:
    return os.path.isdir(root()) or shutil.which("kiro-cli") is not None


def shipped(memory: Memory) -> dict[str, str]:
    steering = editable.render(memory, "steering", "memkit.md", host=NAME, own_memory="Kiro's own memory")
    return {"steering/memkit.md": steering, **editable.skills(memory)}


def command(memory: Memory, event: str, *, agent: bool, windows: bool = os.name == "nt") -> str:
    arguments = f"{NAME} {event}{' agent' if agent else ''}"
    if not windows:
        return launcher.sh_command(memory, arguments, blocks=event == "pre-tool")
    return (launcher.powershell_command if agent else launcher.cmd_command)(
        memory.path("bin", "memkit-hook.cmd"), arguments
    )


def _hooks_file(memory: Memory) -> dict[str, Any]:
    hooks = [
        {
            "name": f"memkit-{event}",
            "trigger": trigger,
            "timeout": TIMEOUT_SECONDS,
            "action": {"type": "command", "command": command(memory, event, agent=False)},
        }
        for event, (trigger, _) in EVENTS.items()
    ]
    return {"version": "v1", "hooks": hooks}


def _inside(memory: Memory, inner: str) -> str:
    return f"{memory.root.replace(os.sep, '/')}/{inner}"


def _agent_file(memory: Memory, folder: str) -> dict[str, Any]:
    limits = {"timeout_ms": TIMEOUT_SECONDS * 1000, "max_output_size": 10_240}
    drafts = {"allowedPaths": [_inside(memory, "drafts/**")]}
    return {
        "name": "memkit",
        "description": "Kiro with memkit's hooks, for the V2 engine",
        "tools": ["*"],
        "includeMcpJson": True,
        "resources": [f"file://{folder.replace(os.sep, '/')}/steering/memkit.md"],
        "hooks": {
            trigger: [{"command": command(memory, event, agent=True), **limits}]
            for event, (_, trigger) in EVENTS.items()
            if trigger
        },
        "toolsSettings": {
            # One command alone: outside quotes there is no operator, and nowhere a substitution.
            "shell": {
                "allowedCommands": [f"""memkit ({"|".join(SAFE)})( ([^;&|<>$`'"\\\\\\n]|"[^"$`\\\\]*"|'[^']*')*)?"""]
            },
            "read": drafts,
            "write": drafts,
        },
    }


def rules(memory: Memory) -> list[dict[str, Any]]:
    drafts = _inside(memory, "drafts/**")
    return [
        {"capability": "shell", "match": [f"memkit {name} *" for name in SAFE], "effect": "allow"},
        {"capability": "shell", "match": [f"memkit {name} *" for name in PERSONS], "effect": "ask"},
        {"capability": "fs_read", "match": [drafts], "effect": "allow"},
        {"capability": "fs_write", "match": [drafts], "effect": "allow"},
        {"capability": "fs_write", "match": [_inside(memory, inner) for inner in launcher.PROTECTED], "effect": "ask"},
    ]


def _own_file(plan: Plan, name: str, value: dict[str, Any] | None) -> None:
    """A file that is wholly memkit's. It is known by its hook commands, since Kiro may rewrite it."""
    path = os.path.join(plan.root, *name.split("/"))
    wanted = None if value is None else (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
    written = plan.record.setdefault("own", {})
    found = files.read(path)
    if found is not None and b"memkit-hook" not in found:
        if wanted:
            raise MemkitError(f"{display_path(path)} exists and is not memkit's. Rename it.")
    elif found in (None, wanted, written.get(name, "").encode()):
        plan.put(path, wanted)
        written[name] = (wanted or b"").decode()
    elif wanted and set(_commands_in(value)) <= set(_commands_in(_parsed(path))):
        plan.keep(path, "changed by you or by Kiro, and its hooks are in order")
    else:
        plan.put(path, wanted, f"the changed file is kept in {display_path(plan.set_aside(path))}")
        written[name] = (wanted or b"").decode()


def _parsed(path: str) -> Any:
    try:
        return json.loads(files.read(path) or b"{}")
    except (ValueError, RecursionError):
        return {}


def _commands_in(value: Any) -> list[str]:
    """memkit's hook commands, in whichever layout the file has."""
    if isinstance(value, (dict, list)):
        return [
            found for item in (value.values() if isinstance(value, dict) else value) for found in _commands_in(item)
        ]
    return [value] if launcher.is_ours(value) else []


def _permissions(plan: Plan, wanted: list[dict[str, Any]]) -> None:
    path = os.path.join(plan.root, "settings", "permissions.yaml")
    before = files.read(path)
    try:
        text = (before or b"").decode()
    except UnicodeDecodeError as error:
        raise MemkitError(f"{display_path(path)} is not UTF-8 (line 1). Save it as UTF-8.") from error
    records = plan.record.setdefault("settings", {})
    record = records.setdefault("permissions.yaml", {"created": before is None})
    if not wanted:
        record.setdefault("rules", rules(plan.memory))
        del records["permissions.yaml"]
    text = yamlrules.hold(text, display_path(path), record, wanted)
    gone = record["created"] and text.strip() in ("", "rules:") and not os.path.islink(path)
    plan.put(path, None if gone else text.encode(), "permissions", mode=0o600)


def _default_agent(plan: Plan, *, removing: bool) -> None:
    path = os.path.join(plan.root, "settings", "cli.json")
    with settings.editing(plan, path, "the default agent", removing=removing) as (document, record):
        current = document.get(_DEFAULT_AGENT)
        if not removing and current != "memkit":
            record["previous"] = current
            document.set(_DEFAULT_AGENT, "memkit")
        elif removing and current == "memkit" and record.get("previous"):
            document.set(_DEFAULT_AGENT, record["previous"])
        elif removing and current == "memkit":
            document.delete(_DEFAULT_AGENT)


def install(plan: Plan, *, default_agent: bool = False) -> None:
    memory = plan.memory
    editable.install(plan, shipped(memory))
    _own_file(plan, "hooks/memkit.json", _hooks_file(memory))
    _own_file(plan, "agents/memkit.json", _agent_file(memory, plan.root))
    _permissions(plan, rules(memory))
    if default_agent:
        _default_agent(plan, removing=False)
    if plan.root != usual_folder():
        plan.advice.append(
            "Kiro before CLI 2.31, and perhaps the IDE, ignores KIRO_HOME. For those, also install with it unset."
        )


def uninstall(plan: Plan) -> None:
    copies = [
        entry.name
        for entry in files.entries(os.path.join(plan.root, "agents"))
        if entry.name.startswith("memkit.json.bak")
    ]
    for name in ("hooks/memkit.json", "agents/memkit.json", *(f"agents/{copy}" for copy in copies)):
        _own_file(plan, name, None)
    _permissions(plan, [])
    if b'"memkit"' in (files.read(os.path.join(plan.root, "settings", "cli.json")) or b""):
        _default_agent(plan, removing=True)
    editable.uninstall(plan, shipped(plan.memory))


def hook_commands(folder: str) -> dict[str, str]:
    found = {}
    for engine, name in (("V3", "hooks"), ("V2", "agents")):
        path = os.path.join(folder, name, "memkit.json")
        commands = _commands_in(jsonedit.parse(files.read(path) or b"", display_path(path))[1])
        for event in [event for event, triggers in EVENTS.items() if triggers[engine == "V2"]]:
            found[f"{engine} {event}"] = next((one for one in commands if f"{NAME} {event}" in one), "")
    return found


def obstacles(folder: str) -> list[tuple[str, str]]:
    paths = [
        os.path.join(folder, "hooks", "memkit.json"),
        *(entry.path for entry in files.entries(os.path.join(folder, "skills"))),
    ]
    links = [path for path in paths if os.path.islink(path) and os.path.basename(path).startswith("memkit")]
    return [(f"{display_path(path)} is a symlink, which Kiro skips", "Replace it with a copy.") for path in links]


def shell(line: str) -> list[str] | str:
    if os.name != "nt":
        return ["/bin/sh", "-c", line]
    return ["powershell", "-NoProfile", "-Command", line] if "Test-Path" in line else f'cmd /d /s /c "{line}"'


def sample_transcript(folder: str, session: str, cwd: str, words: str) -> None:
    """Write a conversation of one message, for `doctor` to have captured."""
    row = {"id": session, "payload": {"type": "user", "content": words}}
    files.append_line(os.path.join(folder, "sessions", "doctor", session, "messages.jsonl"), json.dumps(row))
