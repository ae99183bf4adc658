"""Copilot CLI: a file of hooks that is wholly memkit's, with instructions, agents and skills beside it."""

import codecs
import json
import os
import re
import shutil

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.copilot_cli import AGENT_TOOLS, EDITING_TOOLS, HOST, PLAN_TOOL, PRE_APPROVES, SHELL_TOOLS
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from .. import hook_lines, launcher, owned, powershell, repair, shipped
from ..edits import jsonedit
from ..plan import Plan
from . import HookCommand, Installer, Obstacle, Options, Registration, Trial

# By the host's name for the event.
EVENTS = {
    "sessionStart": Registration("session-start", timeout_seconds=15),
    "subagentStart": Registration("subagent-start", timeout_seconds=5),
    "userPromptSubmitted": Registration("prompt", timeout_seconds=5),
    "preToolUse": Registration("pre-tool", timeout_seconds=5, tools=(*SHELL_TOOLS, *EDITING_TOOLS, PLAN_TOOL)),
    "postToolUse": Registration("post-tool", timeout_seconds=5, tools=(*SHELL_TOOLS, *EDITING_TOOLS)),
    "preCompact": Registration("compacted", timeout_seconds=10),
    "agentStop": Registration("stop", timeout_seconds=10),
    "sessionEnd": Registration("session-end", timeout_seconds=5),
}
_HOOKS = "hooks/memkit.json"
_VERSION = 1  # of the format of a file of hooks
_STEERING = "instructions/memkit.instructions.md"
_SETTINGS = ("settings.json", "config.json")
_PROJECT_SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)

_ANSWER_ONCE = (
    "Copilot CLI will ask before the first `memkit` command in each folder. Answer \"Yes, and don't ask again for "
    '`memkit`". Your own commands, such as `memkit confirm`, still always ask. To be asked in no folder, run '
    f"`memkit install --target {HOST.name} --pre-approve`, which overrides your own deny rules for the safe commands."
)
_PRE_APPROVED = (
    "In Copilot CLI, memkit's hook pre-approves a line that is exactly one safe `memkit` command. That overrides your "
    f"own deny rules for those commands. To stop it, run `memkit install --target {HOST.name} --no-pre-approve`."
)


def _hook(memory: Memory, registration: Registration, *, pre_approve: bool) -> JsonObject:
    arguments = f"{HOST.name} {registration.event}"
    if pre_approve and registration.event == "pre-tool":
        arguments += f" {PRE_APPROVES}"
    in_bash = hook_lines.sh_command(memory, arguments)
    batch_file = memory.path("bin", launcher.WINDOWS_HOOK_SCRIPT)
    in_powershell = hook_lines.powershell_command(batch_file, arguments, blocks=False)
    if registration.event == "session-start":
        notice = json.dumps({"type": "progress", "message": repair.notice(memory)})
        in_bash = hook_lines.with_own_notice(in_bash, notice)
        in_powershell = hook_lines.with_own_notice_in_powershell(in_powershell, notice)
    hook: JsonObject = {"type": "command", "bash": in_bash, "timeoutSec": registration.timeout_seconds}
    if os.name == "nt":
        hook["powershell"] = in_powershell
    if registration.tools:
        hook["matcher"] = "|".join(registration.tools)
    return hook


def _hooks_file(memory: Memory, *, pre_approve: bool) -> JsonObject:
    hooks = {trigger: [_hook(memory, one, pre_approve=pre_approve)] for trigger, one in EVENTS.items()}
    return {"version": _VERSION, "hooks": hooks}


def _host_reads(content: bytes) -> bool:
    """It passes over a file with a byte order mark or another version in silence."""
    if content.startswith(codecs.BOM_UTF8):
        return False
    version: object = jsonedit.parse(content, _HOOKS).get("version", _VERSION)
    return version == _VERSION


def _as_agent(agent: shipped.Shipped) -> shipped.Shipped:
    """The host has its own ending for the file, and its own names for the tools."""
    lines = agent.text.split("\n")
    number = next(number for number, line in enumerate(lines) if line.startswith("tools:"))
    lines[number] = f"tools: [{', '.join(AGENT_TOOLS)}, skill]"
    lines.remove("background: true")  # the agent that launches it chooses that
    return agent._replace(file=f"agents/{agent.name}.agent.md", text="\n".join(lines))


def _sets(path: str, key: str, value: str) -> bool:
    """Whether a file of the user's has this key, with a value that matches the pattern. It may hold comments."""
    if not os.path.isfile(path):
        return False
    text = files.read_utf8(path)
    without_comments = _STRING_OR_COMMENT.sub(r"\1", text)
    return re.search(rf'"{key}"\s*:\s*{value}', without_comments) is not None


def _hooks_in(document: JsonObject, trigger: str) -> object:
    hooks = document.get("hooks")
    if isinstance(hooks, dict):
        return hooks.get(trigger)
    return None


def _other_prompt_hooks(plan: Plan) -> list[str]:
    paths = [entry.path for entry in files.entries(plan.path("hooks")) if entry.name.endswith(".json")]
    paths += [plan.path(name) for name in _SETTINGS]
    others = [path for path in sorted(paths) if path != plan.path(_HOOKS)]
    return [display_path(path) for path in others if _sets(path, "userPromptSubmitted", r"\[\s*\{")]


class CopilotCli:
    host = HOST
    next_step = "Start a new Copilot CLI session and state a preference; it will be known in the sessions after."
    default_agent_help = ""

    def editable_files(self, memory: Memory) -> list[shipped.Shipped]:
        agents = map(_as_agent, shipped.agents(memory))
        return [shipped.steering(memory, HOST, _STEERING), *agents, *shipped.skills(memory)]

    def install(self, plan: Plan, options: Options) -> None:
        pre_approve = options.pre_approve
        if pre_approve is None:
            pre_approve = PRE_APPROVES in plan.record.owned.get(_HOOKS, "")
        owned.install(plan, _HOOKS, _hooks_file(plan.memory, pre_approve=pre_approve), host_reads=_host_reads)
        if pre_approve:
            plan.install_advice.append(_PRE_APPROVED)
        else:
            plan.install_advice.append(_ANSWER_ONCE)
        if others := _other_prompt_hooks(plan):
            plan.advice.append(
                f"You have a `userPromptSubmitted` hook in {', '.join(others)}. If both it and memkit's add context "
                "to a prompt, Copilot CLI keeps only one of the two."
            )
        plan.advice += [obstacle.warning for obstacle in self.obstacles(plan.root)]

    def uninstall(self, plan: Plan) -> None:
        owned.uninstall(plan, _HOOKS)

    def import_advice(self, folders: list[str]) -> list[str]:
        return []  # Copilot Memory is kept on GitHub

    def hook_commands(self, folder: str) -> list[HookCommand]:
        document = jsonedit.read(os.path.join(folder, _HOOKS))
        found = []
        for trigger, registration in EVENTS.items():
            lines = owned.commands_in(_hooks_in(document, trigger)) or [""]
            line = lines[0]
            if os.name == "nt":
                line = lines[-1]
            found.append(HookCommand(registration.event, registration.event, line))
        return found

    def obstacles(self, folder: str) -> list[Obstacle]:
        found = []
        for path in (*(os.path.join(folder, name) for name in (*_SETTINGS, _HOOKS)), *_PROJECT_SETTINGS):
            if _sets(path, "disableAllHooks", "true"):
                found.append(Obstacle(f"{display_path(path)} sets disableAllHooks", "Remove that setting."))
        return found

    def shell_arguments(self, line: str) -> list[str] | str:
        if os.name == "nt":
            return powershell.shell_arguments(line)
        return [shutil.which("bash") or "/bin/bash", "--noprofile", "--norc", "-c", line]

    def write_transcript(self, trial: Trial) -> None:
        path = os.path.join(trial.home, ".copilot", "session-state", trial.session, "events.jsonl")
        events = {
            "session.start": {"context": {"cwd": trial.cwd}},
            "user.message": {"content": trial.said},
            "assistant.turn_start": {},
        }
        for kind, data in events.items():
            files.append_line(
                path, json.dumps({"type": kind, "data": data, "id": f"{trial.session} {trial.said} {kind}"})
            )

    def payload(self, trial: Trial) -> JsonObject:
        call = {"toolName": "bash", "toolArgs": {"command": trial.command}}
        return {"sessionId": trial.session, "cwd": trial.cwd, "prompt": trial.prompt, **call}


INSTALLER: Installer = CopilotCli()
