"""Codex: hooks.json, a section of AGENTS.md, a writable root in config.toml, and rules, agents and skills."""

import json
import os
import shutil

from memkit.commands import PERSONS, SAFE
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.codex import HOST, PATCH_TOOL, SHELL_TOOL
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from .. import hook_lines, launcher, powershell, shipped
from ..edits import hook_groups, json_settings, jsonedit, toml_lists
from ..plan import Plan
from . import HookCommand, Installer, Obstacle, Options, Registration, Trial, codex_settings
from .codex_settings import CONFIG_FILE, HOOKS_FILE, HOW_TO_TRUST, STEERING_FILE

# By the host's name for the event. Codex asks for trust again if any part of an entry changes, so none may.
EVENTS = {
    "SessionStart": Registration("session-start", timeout_seconds=15),
    "SubagentStart": Registration("subagent-start", timeout_seconds=5),
    "UserPromptSubmit": Registration("prompt", timeout_seconds=5),
    "PreToolUse": Registration("pre-tool", timeout_seconds=5, tools=(SHELL_TOOL, PATCH_TOOL)),
    "PostToolUse": Registration("post-tool", timeout_seconds=5, tools=(SHELL_TOOL, PATCH_TOOL)),
    "Stop": Registration("stop", timeout_seconds=10),
    "SessionEnd": Registration("session-end", timeout_seconds=3),  # the most that Codex allows
}
_RULES = "rules/memkit.rules"
_DRAFTS_REMARK = "lets the agent write drafts"


def _command(memory: Memory, arguments: str) -> str:
    if os.name == "nt":
        return hook_lines.sh_or_powershell_command(memory, arguments)
    return hook_lines.sh_command(memory, arguments)


def _hooks(memory: Memory) -> dict[str, hook_groups.Hook]:
    hooks = {}
    for trigger, registration in EVENTS.items():
        command = _command(memory, f"{HOST.name} {registration.event}")
        hooks[trigger] = hook_groups.Hook(command, registration.timeout_seconds, registration.tools)
    return hooks


def _drafts_entry(memory: Memory) -> toml_lists.Entry:
    """With more of the memory writable, a command that slips past the rules could change it unasked."""
    drafts = launcher.forward_slashes(display_path(memory.path("drafts")))
    return toml_lists.Entry("sandbox_workspace_write", "writable_roots", drafts)


def _rules(memory: Memory) -> shipped.Shipped:
    programs = [os.path.join(files.home(), ".local", "bin", "memkit"), memory.path("bin", "memkit")]
    lists = {"safe": SAFE, "persons": PERSONS, "programs": programs}
    values = {name: json.dumps(entries, ensure_ascii=False) for name, entries in lists.items()}
    text = shipped.render(memory, "templates", "hosts/codex.rules.j2", **values)
    return shipped.Shipped("rules", _RULES, _RULES, text)


def _as_toml(agent: shipped.Shipped) -> shipped.Shipped:
    """Codex does not load an agent's skill for it."""
    import frontmatter
    import tomlkit

    about, body = frontmatter.parse(agent.text)
    instructions = f"\nFirst read your skill's SKILL.md. That is the one other command that you may run.\n\n{body}\n"
    values = {
        "name": about["name"],
        "description": about["description"],
        "developer_instructions": tomlkit.string(instructions, multiline=True),
    }
    file = f"agents/{agent.name}.toml"
    return shipped.Shipped(agent.name, file, file, tomlkit.dumps(values))


def _has_hooks_after_ours(groups: object) -> bool:
    ours = hook_groups.find_ours(groups)
    return bool(ours) and isinstance(groups, list) and ours[0].group_position < len(groups) - 1


def _trial_path(trial: Trial) -> str:
    return os.path.join(trial.home, ".codex", "sessions", f"rollout-2026-01-01T00-00-00-{trial.session}.jsonl")


class Codex:
    host = HOST
    next_step = f"Codex runs no hook until you trust it. {HOW_TO_TRUST} Then state a preference."
    default_agent_help = ""

    def editable_files(self, memory: Memory) -> list[shipped.Shipped]:
        steering = shipped.steering(memory, HOST, STEERING_FILE)._replace(is_section=True)
        return [steering, _rules(memory), *map(_as_toml, shipped.agents(memory)), *shipped.skills(memory)]

    def install(self, plan: Plan, options: Options) -> None:
        with json_settings.editing(plan, plan.path(HOOKS_FILE), "hooks", removing=False) as settings:
            hook_groups.sync_owned_hooks(settings.document, _hooks(plan.memory))
        toml_lists.install(plan, CONFIG_FILE, _drafts_entry(plan.memory), _DRAFTS_REMARK)
        config = toml_lists.read(plan.path(CONFIG_FILE))
        plan.advice += [obstacle.warning for obstacle in codex_settings.file_obstacles(plan.root, config)]
        plan.final_checks.append(
            lambda: [obstacle.warning for obstacle in codex_settings.login_shell_obstacles(config)]
        )

    def uninstall(self, plan: Plan) -> None:
        with json_settings.editing(plan, plan.path(HOOKS_FILE), "hooks", removing=True) as settings:
            if any(_has_hooks_after_ours(settings.document.get(("hooks", trigger))) for trigger in EVENTS):
                plan.advice.append(
                    f"Hooks that came after memkit's move up, and so need your trust again. {HOW_TO_TRUST}"
                )
            hook_groups.sync_owned_hooks(settings.document, {})
        toml_lists.uninstall(plan, CONFIG_FILE, _drafts_entry(plan.memory), "the writable drafts")

    def import_advice(self, folders: list[str]) -> list[str]:
        return []

    def hook_commands(self, folder: str) -> list[HookCommand]:
        settings = jsonedit.read(os.path.join(folder, HOOKS_FILE))
        return [
            HookCommand(one.event, one.event, hook_groups.installed_command(settings, trigger))
            for trigger, one in EVENTS.items()
        ]

    def obstacles(self, folder: str) -> list[Obstacle]:
        return codex_settings.obstacles(folder, EVENTS)

    def shell_arguments(self, line: str) -> list[str] | str:
        if os.name == "nt":
            return powershell.shell_arguments(line)
        return [shutil.which("bash") or "/bin/sh", "-c", line]

    def write_transcript(self, trial: Trial) -> None:
        item = {"type": "UserMessage", "id": "1", "content": [{"type": "text", "text": trial.said}]}
        rows = [
            {"type": "session_meta", "payload": {"id": trial.session, "cwd": trial.cwd, "source": "cli"}},
            {"type": "event_msg", "payload": {"type": "item_completed", "item": item}},
        ]
        for row in rows:
            files.append_line(_trial_path(trial), json.dumps(row))

    def payload(self, trial: Trial) -> JsonObject:
        call = {"tool_name": SHELL_TOOL, "tool_input": {"command": trial.command}}
        session = {"session_id": trial.session, "transcript_path": _trial_path(trial)}
        return {**session, "cwd": trial.cwd, "prompt": trial.prompt, **call}


INSTALLER: Installer = Codex()
