"""Claude Code with memkit's plugin, which brings the hooks and sends the steering.

The skills and agents are installed as they are without it. In the plugin's own folder an update would discard the
user's edits, and the host would list them a second time beside an install in the settings.
"""

import json
import os
import shlex

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.claude_code import HOST
from memkit.hosts.claude_code.plugin import NOT_PRE_APPROVED, ON_FILE, STEERING_FILE
from memkit.hosts.plugins import Plugin
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from .. import launcher, shipped
from ..edits import json_settings, jsonedit
from ..plan import Plan
from . import HookCommand, Installer, Obstacle, Options, claude_code_permissions, claude_code_settings
from .claude_code import EVENTS, ClaudeCode

_HOOKS_FILE = "plugin/hooks.json"
_SCRIPT = 'sh "$CLAUDE_PLUGIN_ROOT/plugin/hook.sh"'
_HAS_NEWS = '[ -s "$CLAUDE_PLUGIN_DATA/news" ] && [ "$CLAUDE_CODE_SESSION_ATTENDED" != 0 ]'
_SET_UP_SECONDS = 900
_SETTINGS = "settings.json"
_RULE_FILE = "rules/memkit.md"
# A model is wary of orders in a hook's output, so it is told whose these are.
_STEERING_HEADER = "The user installed the memkit plugin. These are its standing instructions, from their own file.\n\n"


def _command(trigger: str) -> str:
    """On its usual path this starts no more processes than the hook in the settings does."""
    event = EVENTS[trigger].event
    arguments = f"{HOST.name} {event}"
    if event == "session-start":
        return f"{_SCRIPT} brief {arguments}"
    launch = f'. "$CLAUDE_PLUGIN_DATA/{ON_FILE}" && . "$memkit_bin/{launcher.HOOK_SCRIPT}"'
    command = f"(set -- {arguments}; {launch}) 2>/dev/null; exit 0"
    if event == "prompt":
        return f"{_HAS_NEWS} && exec {_SCRIPT} news {arguments}; {command}"
    return command


def _entry(command: str, timeout_seconds: int) -> JsonObject:
    return {"type": "command", "command": command, "timeout": timeout_seconds}


def hooks_file() -> str:
    """The steering has hooks of its own, since the host's limit is for each hook and the brief needs all of one."""
    groups: dict[str, JsonObject] = {}
    for trigger, registration in EVENTS.items():
        groups[trigger] = {}
        if registration.tools:
            groups[trigger]["matcher"] = "|".join(registration.tools)
        groups[trigger]["hooks"] = [_entry(_command(trigger), registration.timeout_seconds)]
    for trigger, step in (("SessionStart", "begin"), ("SubagentStart", "subagent")):
        groups[trigger]["hooks"].append(_entry(f"{_SCRIPT} {step}", EVENTS[trigger].timeout_seconds))
    groups["SessionStart"]["hooks"].append({**_entry(f"{_SCRIPT} follow", _SET_UP_SECONDS), "async": True})
    document = {
        "description": "Written by scripts/plugin_hooks.py from the installer's table.",
        "hooks": {trigger: [group] for trigger, group in groups.items()},
    }
    return json.dumps(document, indent=2) + "\n"


class BesidePlugin(ClaudeCode):
    """The plugin is present, but memkit's hooks go into the settings."""

    def __init__(self, plugin: Plugin, folder: str) -> None:
        self.plugin = plugin
        self.folder = folder

    def _put_switch_files(self, plan: Plan, *, on: bytes | None, off: bytes | None) -> None:
        """The content of the two files that plugin/hook.sh looks for. None removes a file."""
        if self.plugin.data:
            plan.put(os.path.join(self.plugin.data, ON_FILE), on, "turns the plugin's hooks on")
            plan.put(os.path.join(self.plugin.data, "off"), off, "keeps the plugin from setting memkit up")

    def install(self, plan: Plan, options: Options) -> None:
        super().install(plan, options)
        self._put_switch_files(plan, on=None, off=None)
        if STEERING_FILE in plan.record.editable:
            edited = display_path(plan.path(STEERING_FILE))
            plan.advice.append(f"Only the plugin sends {edited}. Move your edits into {_RULE_FILE}, and delete it.")

    def uninstall(self, plan: Plan) -> None:
        super().uninstall(plan)
        self._put_switch_files(plan, on=None, off=b"")
        if self.plugin.name:
            plan.advice.append(
                f"The plugin is now off. To remove it, run `claude plugin uninstall {self.plugin.name}`."
            )


class ThroughPlugin(BesidePlugin):
    """The plugin provides the hooks, and the settings have none."""

    def editable_files(self, memory: Memory) -> list[shipped.Shipped]:
        """A rule that an earlier install has left stays the steering, with the user's edits."""
        usual = super().editable_files(memory)
        if os.path.exists(os.path.join(self.folder, _RULE_FILE)):
            return usual
        steering = shipped.steering(memory, HOST, STEERING_FILE, _STEERING_HEADER)
        return [steering, *(one for one in usual if one.name != steering.name)]

    def install(self, plan: Plan, options: Options) -> None:
        """The settings are left alone until the user asks for the permission rules."""
        has_rules = any(plan.record.json_edits(_SETTINGS).added.values())
        if options.pre_approve or (has_rules and options.pre_approve is None):
            with json_settings.editing(plan, plan.path(_SETTINGS), "permissions", removing=False) as settings:
                claude_code_permissions.add(settings, plan.memory)
        else:
            if has_rules:
                ClaudeCode.uninstall(self, plan)
            plan.advice.append(NOT_PRE_APPROVED)
        folder = launcher.portable_path(plan.memory.path("bin"))
        self._put_switch_files(plan, on=f'memkit_bin="{folder}"\n'.encode(), off=None)

    def hook_commands(self, folder: str) -> list[HookCommand]:
        """Each is given the variables that the host would set."""
        variables = {"CLAUDE_PLUGIN_ROOT": self.plugin.root, "CLAUDE_PLUGIN_DATA": self.plugin.data}
        variables["CLAUDE_CODE_SESSION_ATTENDED"] = "0"  # the news is kept for a real prompt
        exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
        registered = jsonedit.read(os.path.join(self.plugin.root, _HOOKS_FILE)).get("hooks", {})
        lines = {}
        for trigger, registration in EVENTS.items():
            lines[registration.event] = ""
            if trigger in registered:
                lines[registration.event] = f"export {exports}; {registered[trigger][0]['hooks'][0]['command']}"
        return [HookCommand(event, event, line) for event, line in lines.items()]

    def obstacles(self, folder: str) -> list[Obstacle]:
        found = claude_code_settings.obstacles(folder, through_plugin=True)
        path = os.path.join(folder, STEERING_FILE)
        limit = HOST.context_limit
        if os.path.exists(path) and limit.measure(files.read_text(path)) > limit.size:
            problem = f"{display_path(path)} is too long for a hook, so the agent gets only its beginning"
            found.append(Obstacle(problem, f"Shorten it to {limit.size:,} characters."))
        return found


def installer_for(plugin: Plugin, folder: str) -> Installer:
    if plugin.state == "delivering":
        return ThroughPlugin(plugin, folder)
    return BesidePlugin(plugin, folder)
