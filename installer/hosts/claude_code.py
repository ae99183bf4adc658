"""Claude Code: hooks and permissions in settings.json, and a rule, agents and skills beside it."""

import json
import os
import shutil

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.claude_code import EDITING_TOOLS, HOST, PLAN_TOOL, SHELL_TOOLS
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from .. import hook_lines, powershell, shipped
from ..edits import hook_groups, json_settings, jsonedit
from ..plan import Plan
from . import (
    HookCommand,
    Installer,
    Obstacle,
    Options,
    Registration,
    Trial,
    claude_code_permissions,
    claude_code_settings,
)

# By the host's name for the event.
EVENTS = {
    "SessionStart": Registration("session-start", timeout_seconds=15),
    "SubagentStart": Registration("subagent-start", timeout_seconds=5),
    "UserPromptSubmit": Registration("prompt", timeout_seconds=5),
    "PreToolUse": Registration("pre-tool", timeout_seconds=5, tools=(*SHELL_TOOLS, *EDITING_TOOLS, PLAN_TOOL)),
    "PostToolUse": Registration("post-tool", timeout_seconds=5, tools=(*SHELL_TOOLS, *EDITING_TOOLS)),
    # A command that fails has still run.
    "PostToolUseFailure": Registration("post-tool", timeout_seconds=5, tools=SHELL_TOOLS),
    "Stop": Registration("stop", timeout_seconds=10),
    "SessionEnd": Registration("session-end", timeout_seconds=5),
}
_SETTINGS = "settings.json"


def _hooks(memory: Memory) -> dict[str, hook_groups.Hook]:
    hooks = {}
    for trigger, registration in EVENTS.items():
        command = hook_lines.sh_or_powershell_command(memory, f"{HOST.name} {registration.event}")
        hooks[trigger] = hook_groups.Hook(command, registration.timeout_seconds, registration.tools)
    return hooks


def _has_auto_memory(projects: str) -> bool:
    return any(files.signatures(os.path.join(entry.path, "memory"), (".md",)) for entry in files.entries(projects))


def _git_bash() -> str:
    """Claude Code runs hooks in it on Windows. Empty if it is not installed, and then they run in PowerShell."""
    candidates = [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", "")]
    if git := shutil.which("git"):
        installation = os.path.dirname(os.path.dirname(git))
        candidates.append(os.path.join(installation, "bin", "bash.exe"))
    candidates.append(shutil.which("sh") or "")
    return next((path for path in candidates if os.path.isfile(path)), "")


class ClaudeCode:
    host = HOST
    next_step = "Start a new Claude Code session and state a preference; it will be known in the sessions after."
    default_agent_help = ""

    def editable_files(self, memory: Memory) -> list[shipped.Shipped]:
        return [shipped.steering(memory, HOST, "rules/memkit.md"), *shipped.agents(memory), *shipped.skills(memory)]

    def install(self, plan: Plan, options: Options) -> None:
        path = plan.path(_SETTINGS)
        with json_settings.editing(plan, path, "hooks and permissions", removing=False) as settings:
            claude_code_permissions.adopt_unrecorded(settings, plan.memory)
            hook_groups.sync_owned_hooks(settings.document, _hooks(plan.memory))
            claude_code_permissions.add(settings, plan.memory)
        plan.advice += claude_code_settings.warnings(plan.root)

    def uninstall(self, plan: Plan) -> None:
        with json_settings.editing(plan, plan.path(_SETTINGS), "hooks and permissions", removing=True) as settings:
            claude_code_permissions.adopt_unrecorded(settings, plan.memory)
            hook_groups.sync_owned_hooks(settings.document, {})
            claude_code_permissions.remove(settings, plan.memory)

    def import_advice(self, folders: list[str]) -> list[str]:
        advice = []
        for folder in folders:
            projects = os.path.join(folder, "projects")
            if _has_auto_memory(projects):
                command = f"memkit import {display_path(projects)}"
                advice.append(f"Claude Code's auto memory has notes. To bring them in, as unconfirmed: {command}")
        return advice

    def hook_commands(self, folder: str) -> list[HookCommand]:
        """Two triggers that share an event share a command too, so it is listed once."""
        settings = jsonedit.read(os.path.join(folder, _SETTINGS))
        lines = {}
        for trigger, registration in EVENTS.items():
            lines[registration.event] = hook_groups.installed_command(settings, trigger)
        return [HookCommand(event, event, line) for event, line in lines.items()]

    def obstacles(self, folder: str) -> list[Obstacle]:
        return claude_code_settings.obstacles(folder)

    def shell_arguments(self, line: str) -> list[str] | str:
        if os.name != "nt":
            return ["/bin/sh", "-c", line]
        if bash := _git_bash():
            return [bash, "-c", line]
        return powershell.shell_arguments(line)

    def write_transcript(self, trial: Trial) -> None:
        message = {"role": "user", "content": trial.said}
        row = {"type": "user", "uuid": f"{trial.session} {trial.said}", "cwd": trial.cwd, "message": message}
        path = os.path.join(trial.home, ".claude", "projects", "doctor", f"{trial.session}.jsonl")
        files.append_line(path, json.dumps(row))

    def payload(self, trial: Trial) -> JsonObject:
        call = {"tool_name": "Bash", "tool_input": {"command": trial.command}}
        return {"session_id": trial.session, "cwd": trial.cwd, "prompt": trial.prompt, **call}


INSTALLER: Installer = ClaudeCode()
