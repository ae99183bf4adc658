"""The settings under which Codex does not use what memkit installed."""

import codecs
import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text.jsontext import JsonObject

from .. import launcher
from ..edits import hook_groups, jsonedit, sections, toml_lists
from . import Obstacle

HOOKS_FILE = "hooks.json"
CONFIG_FILE = "config.toml"
STEERING_FILE = "AGENTS.md"
HOW_TO_TRUST = (
    'Start `codex` and choose "Trust all and continue" under "Hooks need review", or review them in `/hooks`.'
)
_HOOKS_KEYS = {"hooks", "description"}
_OVERRIDE = "AGENTS.override.md"
_DEFAULT_TIMEOUT_SECONDS = 600
_LOGIN_SECONDS = 10
_LOGIN_PROFILES = {"zsh": "~/.zprofile", "fish": "~/.config/fish/config.fish"}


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


def _trust_obstacles(folder: str, config: JsonObject, triggers: Iterable[str]) -> list[Obstacle]:
    """Codex knows a hook by its file and its position there."""
    path = os.path.join(folder, HOOKS_FILE)
    real_path = os.path.join(os.path.realpath(folder), HOOKS_FILE)
    hooks = _table(jsonedit.read(path), "hooks")
    states = _table(config, "hooks", "state")
    untrusted = []
    disabled = []
    for trigger in triggers:
        event = re.sub(r"\B(?=[A-Z])", "_", trigger).lower()
        for found in hook_groups.find_ours(hooks.get(trigger)):
            group = hooks[trigger][found.group_position]
            position = f"{event}:{found.group_position}:{found.hook_position}"
            state = _table(states, f"{path}:{position}") or _table(states, f"{real_path}:{position}")
            if state.get("enabled") is False:
                disabled.append(trigger)
            elif state.get("trusted_hash") != fingerprint(event, group, group["hooks"][found.hook_position]):
                untrusted.append(trigger)
    obstacles = []
    if untrusted:
        obstacles.append(Obstacle(f"these hooks do not run until you trust them: {', '.join(untrusted)}", HOW_TO_TRUST))
    if disabled:
        problem = f"these hooks are switched off: {', '.join(disabled)}"
        obstacles.append(Obstacle(problem, "Switch them on in Codex's `/hooks`."))
    return obstacles


def file_obstacles(folder: str, config: JsonObject) -> list[Obstacle]:
    found = []
    features = _table(config, "features")
    switch = "hooks"
    if switch not in features:
        switch = "codex_hooks"  # its earlier name, which Codex still obeys
    if features.get(switch) is False:
        problem = f"{display_path(os.path.join(folder, CONFIG_FILE))} has `{switch} = false` under [features]"
        found.append(Obstacle(problem, "Remove that line."))
    hooks_path = os.path.join(folder, HOOKS_FILE)
    if strays := sorted(jsonedit.read(hooks_path).keys() - _HOOKS_KEYS):
        problem = f"Codex ignores all of {display_path(hooks_path)}, because of the key `{strays[0]}`"
        found.append(Obstacle(problem, "Remove that key."))
    if (files.read(hooks_path) or b"").startswith(codecs.BOM_UTF8):
        problem = f"Codex ignores all of {display_path(hooks_path)}, because of its byte order mark"
        found.append(Obstacle(problem, "Save it as UTF-8 without one."))
    override = os.path.join(folder, _OVERRIDE)
    overriding = files.read(override) or b""
    if overriding.strip() and sections.START not in overriding:
        problem = f"{display_path(override)} replaces {STEERING_FILE}, so the agent is not told to save anything"
        fix = f"Move its text to {STEERING_FILE}, or copy memkit's section from {STEERING_FILE} into it."
        found.append(Obstacle(problem, fix))
    return found


def _login_profile(shell: str) -> str:
    """The file that this shell reads at login."""
    name = os.path.basename(shell)
    if name == "bash":
        for profile in ("~/.bash_profile", "~/.bash_login"):  # either one hides ~/.profile
            if os.path.exists(files.absolute(profile)):
                return profile
    return _LOGIN_PROFILES.get(name, "~/.profile")


def login_shell_obstacles(config: JsonObject) -> list[Obstacle]:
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


def obstacles(folder: str, triggers: Iterable[str]) -> list[Obstacle]:
    config = toml_lists.read(os.path.join(folder, CONFIG_FILE))
    return [
        *file_obstacles(folder, config),
        *_trust_obstacles(folder, config, triggers),
        *login_shell_obstacles(config),
    ]
