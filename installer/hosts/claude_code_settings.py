"""The settings, the user's or an administrator's, under which Claude Code does not use what memkit installed."""

import os
import plistlib
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text.jsontext import JsonObject

from .. import owned
from ..edits import jsonedit
from . import Obstacle

_PROJECT_SETTINGS = (".claude/settings.local.json", ".claude/settings.json")
_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
_USUAL_MANAGED_FOLDER = "/etc/claude-code"
_STAND_IN_VARIABLE = "MEMKIT_MANAGED_SETTINGS"  # a folder to read in place of all the machine's policies
_PROFILES = "/Library/Managed Preferences"
_PROFILE = "com.anthropic.claudecode.plist"
_REGISTRY_KEY = r"SOFTWARE\Policies\ClaudeCode"
_HOST_SWITCHES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")  # what --bare and --safe-mode set
_ON = ("1", "true", "yes", "on")
_ASK_FOR_HOOKS = "Ask your administrator to lift that, or to add memkit's hooks to the managed settings."
_ASK_TO_LIFT = "Ask your administrator to lift that."


class _Layer(NamedTuple):
    name: str
    settings: JsonObject
    is_managed: bool


class _Setting(NamedTuple):
    value: Any
    layer: _Layer

    @property
    def fix(self) -> str:
        if self.layer.is_managed:
            return _ASK_TO_LIFT
        return "Remove that setting."


def _file(path: str, *, is_managed: bool) -> _Layer:
    return _Layer(display_path(path), jsonedit.read(path), is_managed)


def _managed_files(folder: str) -> list[_Layer]:
    """Of the drop-in files, the last by name counts most."""
    entries = files.entries(os.path.join(folder, "managed-settings.d"))
    drop_ins = sorted((entry.path for entry in entries if entry.name.endswith(".json")), reverse=True)
    return [_file(path, is_managed=True) for path in (*drop_ins, os.path.join(folder, "managed-settings.json"))]


def _profiles(folder: str) -> Iterator[list[_Layer]]:
    """What device management has set on macOS, for this user and for the machine."""
    for path in (os.path.join(folder, os.path.basename(files.home()), _PROFILE), os.path.join(folder, _PROFILE)):
        if content := files.read(path):
            yield [_Layer(path, plistlib.loads(content), is_managed=True)]


def _registry(hive: str) -> list[_Layer]:
    if sys.platform == "win32":
        import winreg

        name = f"{hive}\\{_REGISTRY_KEY}"
        try:
            with winreg.OpenKey(getattr(winreg, hive), _REGISTRY_KEY) as key:
                text, _ = winreg.QueryValueEx(key, "Settings")
        except FileNotFoundError:
            return []
        return [_Layer(name, jsonedit.parse(str(text).encode(), name), is_managed=True)]
    return []


def _managed_sources(folder: str) -> Iterator[list[_Layer]]:
    """Each way to deliver a policy, the strongest first. The first is the host's copy of the organization's."""
    yield [_file(os.path.join(folder, "remote-settings.json"), is_managed=True)]
    if stand_in := os.environ.get(_STAND_IN_VARIABLE):
        yield from _profiles(stand_in)
        yield _managed_files(stand_in)
        return
    yield from _profiles(_PROFILES)
    yield _registry("HKEY_LOCAL_MACHINE")
    yield _managed_files(_MANAGED_FOLDERS.get(sys.platform, _USUAL_MANAGED_FOLDER))
    yield _registry("HKEY_CURRENT_USER")


def _policy(folder: str) -> list[_Layer]:
    """Only the strongest source that sets anything counts, unless it asks for the others to be merged in."""
    layers: list[_Layer] = []
    for source in _managed_sources(folder):
        layers += [layer for layer in source if layer.settings]
        if layers and not any(layer.settings.get("managedSourcesBehavior") == "merge" for layer in layers):
            break
    return layers


def _in_force(layers: list[_Layer], *keys: str) -> _Setting | None:
    """A setting from the first layer that has it, unless it is switched off there."""
    for layer in layers:
        value: Any = layer.settings
        for key in keys:
            if not isinstance(value, dict):
                value = {}
            value = value.get(key)
        if value is not None:
            if value:
                return _Setting(value, layer)
            return None
    return None


def _provides_hooks(policy: list[_Layer]) -> bool:
    """Whether the administrator has registered memkit's hooks, or required its plugin."""
    for layer in policy:
        plugins = layer.settings.get("enabledPlugins")
        if isinstance(plugins, dict) and any(on and name.startswith("memkit@") for name, on in plugins.items()):
            return True
        if owned.commands_in(layer.settings.get("hooks")):
            return True
    return False


def _restrictions(policy: list[_Layer], *, through_plugin: bool) -> Iterator[Obstacle]:
    """These count only in managed settings. With the plugin too, skills and agents are in the user's folder."""
    needed = ["skills", "agents"]
    if not _provides_hooks(policy):
        if found := _in_force(policy, "allowManagedHooksOnly"):
            problem = f"{found.layer.name} sets allowManagedHooksOnly, so memkit's hooks never run"
            yield Obstacle(problem, _ASK_FOR_HOOKS)
        if not through_plugin:
            needed.insert(0, "hooks")
    if found := _in_force(policy, "strictPluginOnlyCustomization"):
        locked = [part for part in needed if found.value is True or part in str(found.value)]
        if locked:
            problem = f"{found.layer.name} sets strictPluginOnlyCustomization, which switches off memkit's "
            yield Obstacle(problem + ", ".join(locked), _ASK_TO_LIFT)


def _ignored_rules(policy: list[_Layer]) -> Iterator[Obstacle]:
    found = _in_force(policy, "allowManagedPermissionRulesOnly")
    if found and not any("(memkit" in str(layer.settings.get("permissions")) for layer in policy):
        problem = f"{found.layer.name} sets allowManagedPermissionRulesOnly, so memkit's commands are not pre-approved"
        yield Obstacle(problem, "Ask your administrator to add memkit's permission rules to the managed settings.")


def _switches(layers: list[_Layer]) -> Iterator[Obstacle]:
    if found := _in_force(layers, "disableAllHooks"):
        yield Obstacle(f"{found.layer.name} sets disableAllHooks", found.fix)
    found = _in_force(layers, "env", "MEMKIT_OFF")
    if found and str(found.value) != "0":
        yield Obstacle(f"{found.layer.name} sets MEMKIT_OFF in `env`", found.fix)
    for name in _HOST_SWITCHES:
        found = _in_force(layers, "env", name)
        if found and str(found.value).lower() in _ON:
            yield Obstacle(f"{found.layer.name} sets {name} in `env`, which switches hooks off", found.fix)
        if os.environ.get(name, "").lower() in _ON:
            yield Obstacle(f"{name} is set, which switches hooks off", "Unset it.")


def _obstacles(folder: str, project_files: tuple[str, ...], *, through_plugin: bool) -> list[Obstacle]:
    found = []
    try:
        policy = _policy(folder)
    except (MemkitError, OSError, ValueError, ExpatError) as error:
        policy = []
        found.append(Obstacle(f"the managed settings cannot be read: {error}", "Tell your administrator."))
    paths = (*project_files, os.path.join(folder, "settings.json"))
    own = [_file(path, is_managed=False) for path in paths]
    found += [
        *_restrictions(policy, through_plugin=through_plugin),
        *_ignored_rules(policy),
        *_switches([*policy, *own]),
    ]
    for layer in own:
        if layer.settings.get("cleanupPeriodDays") == 0:
            problem = f"{layer.name} has cleanupPeriodDays 0, which voids the whole file"
            found.append(Obstacle(problem, "Set it to 1 or more."))
    return found


def obstacles(folder: str, *, through_plugin: bool = False) -> list[Obstacle]:
    """For a session that is started in the working folder."""
    return _obstacles(folder, _PROJECT_SETTINGS, through_plugin=through_plugin)


def warnings(folder: str) -> list[str]:
    """For an install, which is for every project, so the settings of the one that it is run in do not count."""
    found = _obstacles(folder, (), through_plugin=False)
    return [obstacle.warning for obstacle in found]
