"""Codex: hooks.json, a section of AGENTS.md, a writable root in config.toml, and rules, agents and skills."""

import codecs
import hashlib
import json
import os
import re
import shutil
import subprocess

from memkit.commands import PERSONS, SAFE
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.codex import HOST, PATCH_TOOL, SHELL_TOOL
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from .. import launcher, powershell, shipped
from ..edits import hook_groups, json_settings, jsonedit, sections, toml_lists
from ..edits.hook_groups import Registration
from ..plan import Plan
from . import HookCommand, Installer, Obstacle, Options, Trial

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
_HOOKS = "hooks.json"
_HOOKS_KEYS = {"hooks", "description"}
_CONFIG = "config.toml"
_STEERING = "AGENTS.md"
_OVERRIDE = "AGENTS.override.md"
_RULES = "rules/memkit.rules"
_DRAFTS_REMARK = "lets the agent write drafts"
_TRUST = 'Start `codex` and choose "Trust all and continue" under "Hooks need review", or review them in `/hooks`.'
_DEFAULT_TIMEOUT_SECONDS = 600
_LOGIN_SECONDS = 10
_LOGIN_PROFILES = {"zsh": "~/.zprofile", "fish": "~/.config/fish/config.fish"}


def _command(memory: Memory, arguments: str) -> str:
    if os.name == "nt":
        return launcher.sh_or_powershell_command(memory, arguments)
    return launcher.sh_command(memory, arguments)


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


# What keeps memkit from working


def fingerprint(event: str, group: JsonObject, hook: JsonObject) -> str:
    """What Codex records of a hook that the person trusts."""
    identity: JsonObject = {"event_name": event}
    identity["hooks"] = [{"async": False, "timeout": _DEFAULT_TIMEOUT_SECONDS, **hook}]
    if "matcher" in group:
        identity["matcher"] = group["matcher"]
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"


def _table(settings: JsonObject, *keys: str) -> JsonObject:
    for key in keys:
        inner = settings.get(key)
        if not isinstance(inner, dict):
            return {}
        settings = inner
    return settings


def _trust_obstacles(folder: str, config: JsonObject) -> list[Obstacle]:
    """Codex knows a hook by its file and its position there."""
    path = os.path.join(folder, _HOOKS)
    real_path = os.path.join(os.path.realpath(folder), _HOOKS)
    hooks = _table(jsonedit.read(path), "hooks")
    untrusted = []
    disabled = []
    for trigger in EVENTS:
        event = re.sub(r"\B(?=[A-Z])", "_", trigger).lower()
        for found in hook_groups.find_ours(hooks.get(trigger)):
            group = hooks[trigger][found.group_position]
            position = f"{event}:{found.group_position}:{found.hook_position}"
            states = _table(config, "hooks", "state")
            state = _table(states, f"{path}:{position}") or _table(states, f"{real_path}:{position}")
            if state.get("enabled") is False:
                disabled.append(trigger)
            elif state.get("trusted_hash") != fingerprint(event, group, group["hooks"][found.hook_position]):
                untrusted.append(trigger)
    obstacles = []
    if untrusted:
        obstacles.append(Obstacle(f"these hooks do not run until you trust them: {', '.join(untrusted)}", _TRUST))
    if disabled:
        problem = f"these hooks are switched off: {', '.join(disabled)}"
        obstacles.append(Obstacle(problem, "Switch them on in Codex's `/hooks`."))
    return obstacles


def _file_obstacles(folder: str, config: JsonObject) -> list[Obstacle]:
    found = []
    features = _table(config, "features")
    switch = "hooks"
    if switch not in features:
        switch = "codex_hooks"  # its earlier name, which Codex still obeys
    if features.get(switch) is False:
        problem = f"{display_path(os.path.join(folder, _CONFIG))} has `{switch} = false` under [features]"
        found.append(Obstacle(problem, "Remove that line."))
    hooks_path = os.path.join(folder, _HOOKS)
    if strays := sorted(jsonedit.read(hooks_path).keys() - _HOOKS_KEYS):
        problem = f"Codex ignores all of {display_path(hooks_path)}, because of the key `{strays[0]}`"
        found.append(Obstacle(problem, "Remove that key."))
    if (files.read(hooks_path) or b"").startswith(codecs.BOM_UTF8):
        problem = f"Codex ignores all of {display_path(hooks_path)}, because of its byte order mark"
        found.append(Obstacle(problem, "Save it as UTF-8 without one."))
    override = os.path.join(folder, _OVERRIDE)
    overriding = files.read(override) or b""
    if overriding.strip() and sections.START not in overriding:
        problem = f"{display_path(override)} replaces {_STEERING}, so the agent is not told to save anything"
        found.append(Obstacle(problem, f"Move its text to {_STEERING}, or copy memkit's section of that into it."))
    return found


def _login_profile(shell: str) -> str:
    """The file that this shell reads at login."""
    name = os.path.basename(shell)
    if name == "bash":
        for profile in ("~/.bash_profile", "~/.bash_login"):  # either one hides ~/.profile
            if os.path.exists(files.absolute(profile)):
                return profile
    return _LOGIN_PROFILES.get(name, "~/.profile")


def _path_obstacles(config: JsonObject) -> list[Obstacle]:
    """Codex runs commands in a login shell, whose profile may drop the PATH that it was given."""
    if os.name == "nt":
        return []  # it uses PowerShell there, even if Git has brought an `sh`
    shell = shutil.which(os.environ.get("SHELL") or "sh")
    if not shell or config.get("allow_login_shell") is False:
        return []
    if "PATH" in _table(config, "shell_environment_policy", "set"):
        return []
    command = [shell, "-lc", "command -v memkit"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LOGIN_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return [Obstacle(f"your login shell, in which Codex runs commands, failed: {error}", "Check its profile.")]
    if not done.returncode:
        return []
    problem = "Codex runs commands in your login shell, which cannot find `memkit`"
    return [Obstacle(problem, f"Add this line to {_login_profile(shell)}: {launcher.path_line()}")]


def _has_hooks_after_ours(groups: object) -> bool:
    ours = hook_groups.find_ours(groups)
    return bool(ours) and isinstance(groups, list) and ours[0].group_position < len(groups) - 1


def _trial_path(trial: Trial) -> str:
    return os.path.join(trial.home, ".codex", "sessions", f"rollout-2026-01-01T00-00-00-{trial.session}.jsonl")


class Codex:
    host = HOST
    next_step = f"Codex runs no hook until you trust it. {_TRUST} Then state a preference."
    default_agent_help = ""

    def editable_files(self, memory: Memory) -> list[shipped.Shipped]:
        steering = shipped.steering(memory, HOST, _STEERING)._replace(is_section=True)
        return [steering, _rules(memory), *map(_as_toml, shipped.agents(memory)), *shipped.skills(memory)]

    def install(self, plan: Plan, options: Options) -> None:
        with json_settings.editing(plan, plan.path(_HOOKS), "hooks", removing=False) as settings:
            hook_groups.sync_owned_hooks(settings.document, _hooks(plan.memory))
        toml_lists.install(plan, _CONFIG, _drafts_entry(plan.memory), _DRAFTS_REMARK)
        config = toml_lists.read(plan.path(_CONFIG))
        plan.advice += [obstacle.warning for obstacle in _file_obstacles(plan.root, config)]
        plan.final_checks.append(lambda: [obstacle.warning for obstacle in _path_obstacles(config)])

    def uninstall(self, plan: Plan) -> None:
        with json_settings.editing(plan, plan.path(_HOOKS), "hooks", removing=True) as settings:
            if any(_has_hooks_after_ours(settings.document.get(("hooks", trigger))) for trigger in EVENTS):
                plan.advice.append(f"Hooks that came after memkit's move up, and so need your trust again. {_TRUST}")
            hook_groups.sync_owned_hooks(settings.document, {})
        toml_lists.uninstall(plan, _CONFIG, _drafts_entry(plan.memory), "the writable drafts")

    def import_advice(self, folders: list[str]) -> list[str]:
        return []

    def hook_commands(self, folder: str) -> list[HookCommand]:
        settings = jsonedit.read(os.path.join(folder, _HOOKS))
        return [
            HookCommand(one.event, one.event, hook_groups.installed_command(settings, trigger))
            for trigger, one in EVENTS.items()
        ]

    def obstacles(self, folder: str) -> list[Obstacle]:
        config = toml_lists.read(os.path.join(folder, _CONFIG))
        return [*_file_obstacles(folder, config), *_trust_obstacles(folder, config), *_path_obstacles(config)]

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
