"""Kiro: standalone hooks, permissions, steering and skills for the V3 engine, and a custom agent for V2."""

import json
import os
from typing import NamedTuple

from memkit.commands import SAFE
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.host import EventName
from memkit.hosts.kiro import ASKS, HOST, OUTPUT_BYTES, usual_folder
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from .. import hook_lines, launcher, owned, repair, shipped
from ..edits import json_settings, jsonedit
from ..plan import Plan
from ..record import Original
from . import HookCommand, Installer, Obstacle, Options, Trial, kiro_permissions


class Triggers(NamedTuple):
    v3: str
    v2: str  # empty if that engine has none


EVENTS: dict[EventName, Triggers] = {
    "session-start": Triggers("SessionStart", "agentSpawn"),
    "prompt": Triggers("UserPromptSubmit", "userPromptSubmit"),
    "pre-tool": Triggers("PreToolUse", "preToolUse"),
    "post-tool": Triggers("PostToolUse", "postToolUse"),
    "compacted": Triggers("PostCompact", ""),
    "stop": Triggers("Stop", "stop"),
    "session-end": Triggers("SessionEnd", ""),
}
_TIMEOUT_SECONDS = 15
_TIMEOUT_MS = _TIMEOUT_SECONDS * 1000

_HOOKS = "hooks/memkit.json"
_AGENT = "agents/memkit.json"
_STEERING = "steering/memkit.md"
_CLI_SETTINGS = "settings/cli.json"

_AGENT_NAME = "memkit"
_DEFAULT_AGENT = ("chat.defaultAgent",)
_STEERING_HEADER = "---\ninclusion: always\n---\n"
# The arguments of one command alone: outside quotes there is no operator, and nowhere a substitution.
_PLAIN_ARGUMENTS = r"""( ([^;&|<>$`'"\\\n]|"[^"$`\\]*"|'[^']*')*)?"""


def command(memory: Memory, event: EventName, *, agent: bool) -> str:
    """A hook's command line, for the V2 agent or as a standalone hook."""
    arguments = f"{HOST.name} {event}"
    if agent:
        arguments += " agent"
    if os.name == "nt":
        script = memory.path("bin", launcher.WINDOWS_HOOK_SCRIPT)
        if agent:
            return hook_lines.powershell_command(script, arguments)
        return hook_lines.cmd_command(script, arguments)
    if event == "pre-tool" and not agent:
        return hook_lines.sh_command(memory, f"{arguments} {ASKS}", blocks=True, asks=True)
    line = hook_lines.sh_command(memory, arguments, blocks=event == "pre-tool")
    if event == "session-start":
        return hook_lines.with_own_notice(line, repair.notice_for_agent(memory))
    return line


def _hooks_file(memory: Memory) -> JsonObject:
    hooks = []
    for event, triggers in EVENTS.items():
        action = {"type": "command", "command": command(memory, event, agent=False)}
        hooks.append({"name": f"memkit-{event}", "trigger": triggers.v3, "timeout": _TIMEOUT_SECONDS, "action": action})
    return {"version": "v1", "hooks": hooks}


def _agent_file(memory: Memory, folder: str) -> JsonObject:
    hooks = {}
    for event, triggers in EVENTS.items():
        if triggers.v2:
            line = command(memory, event, agent=True)
            hooks[triggers.v2] = [{"command": line, "timeout_ms": _TIMEOUT_MS, "max_output_size": OUTPUT_BYTES}]
    safe_command = f"memkit ({'|'.join(SAFE)}){_PLAIN_ARGUMENTS}"
    drafts = {"allowedPaths": [f"{launcher.forward_slashes(memory.root)}/drafts/**"]}
    return {
        "name": _AGENT_NAME,
        "description": "Kiro with memkit's hooks, for the V2 engine",
        "tools": ["*"],
        "includeMcpJson": True,
        "resources": [f"file://{launcher.forward_slashes(folder)}/{_STEERING}"],
        "hooks": hooks,
        "toolsSettings": {"shell": {"allowedCommands": [safe_command]}, "read": drafts, "write": drafts},
    }


def _set_default_agent(plan: Plan) -> None:
    with json_settings.editing(plan, plan.path(_CLI_SETTINGS), "the default agent", removing=False) as settings:
        current = settings.document.get(_DEFAULT_AGENT)
        if current != _AGENT_NAME:
            settings.edits.previous = Original(current)
            settings.document.set(_DEFAULT_AGENT, _AGENT_NAME)


def _restore_default_agent(plan: Plan) -> None:
    path = plan.path(_CLI_SETTINGS)
    content = files.read(path) or b""
    if f'"{_AGENT_NAME}"'.encode() not in content:
        return  # the file need not even be valid
    with json_settings.editing(plan, path, "the default agent", removing=True) as settings:
        previous = settings.edits.previous
        if settings.document.get(_DEFAULT_AGENT) == _AGENT_NAME:
            if previous is not None and previous.value:
                settings.document.set(_DEFAULT_AGENT, previous.value)
            else:
                settings.document.delete(_DEFAULT_AGENT)


def _command_for(event: EventName, lines: list[str]) -> str:
    for line in lines:
        if f"{HOST.name} {event}" in line:
            return line
    return ""


class Kiro:
    host = HOST
    next_step = (
        "Start a new Kiro session. On the V2 engine (CLI 2.x, or --v2), start it with `kiro-cli chat --agent memkit`."
    )
    default_agent_help = "Make `memkit` Kiro's default agent, for the V2 engine."

    def editable_files(self, memory: Memory) -> list[shipped.Shipped]:
        return [shipped.steering(memory, HOST, _STEERING, _STEERING_HEADER), *shipped.skills(memory)]

    def install(self, plan: Plan, options: Options) -> None:
        owned.install(plan, _HOOKS, _hooks_file(plan.memory))
        owned.install(plan, _AGENT, _agent_file(plan.memory, plan.root))
        kiro_permissions.install(plan)
        if options.default_agent:
            _set_default_agent(plan)
        if plan.root != usual_folder():
            plan.install_advice.append(
                "Kiro before CLI 2.31, and perhaps the IDE, ignores KIRO_HOME. For those, also install with it unset."
            )

    def uninstall(self, plan: Plan) -> None:
        owned.uninstall(plan, _HOOKS)
        owned.uninstall(plan, _AGENT)
        for entry in files.entries(plan.path("agents")):
            if entry.name.startswith("memkit.json.bak"):  # Kiro leaves these when it rewrites the agent
                owned.uninstall(plan, f"agents/{entry.name}")
        kiro_permissions.uninstall(plan)
        _restore_default_agent(plan)

    def import_advice(self, folders: list[str]) -> list[str]:
        return []

    def hook_commands(self, folder: str) -> list[HookCommand]:
        standalone = owned.commands_in(jsonedit.read(os.path.join(folder, _HOOKS)))
        in_agent = owned.commands_in(jsonedit.read(os.path.join(folder, _AGENT)))
        found = [HookCommand(f"V3 {event}", event, _command_for(event, standalone)) for event in EVENTS]
        for event, triggers in EVENTS.items():
            if triggers.v2:
                found.append(HookCommand(f"V2 {event}", event, _command_for(event, in_agent)))
        return found

    def obstacles(self, folder: str) -> list[Obstacle]:
        skills = files.entries(os.path.join(folder, "skills"))
        paths = [os.path.join(folder, _HOOKS)]
        paths += [entry.path for entry in skills if entry.name.startswith("memkit")]
        links = [
            Obstacle(f"{display_path(path)} is a symlink, which Kiro skips", "Replace it with a copy.")
            for path in paths
            if os.path.islink(path)
        ]
        return [*links, *kiro_permissions.obstacles(Plan(Memory(), HOST.name, folder))]

    def shell_arguments(self, line: str) -> list[str] | str:
        if os.name != "nt":
            return ["/bin/sh", "-c", line]
        if "Test-Path" in line:
            return ["powershell", "-NoProfile", "-Command", line]
        return f'cmd /d /s /c "{line}"'

    def write_transcript(self, trial: Trial) -> None:
        row = {"id": trial.session, "payload": {"type": "user", "content": trial.said}}
        path = os.path.join(trial.home, ".kiro", "sessions", "doctor", trial.session, "messages.jsonl")
        files.append_line(path, json.dumps(row))

    def payload(self, trial: Trial) -> JsonObject:
        call = {"tool_name": "execute_bash", "tool_input": {"command": trial.command}}
        return {"session_id": trial.session, "cwd": trial.cwd, "prompt": trial.prompt, **call}


INSTALLER: Installer = Kiro()
