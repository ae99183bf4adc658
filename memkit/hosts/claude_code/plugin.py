"""memkit's plugin in one of Claude Code's folders. `plugin/common.sh` describes the files in its data folder."""

import os
import re

from memkit.folder import files
from memkit.hosts.plugins import Plugin, State
from memkit.text import jsontext

STEERING_FILE = "memkit/steering.md"  # in the host's folder, where only the plugin's hook looks for it
ON_FILE = "on.sh"  # in the plugin's data folder
_GONE = (
    "memkit's plugin for Claude Code was removed or disabled, so no hook runs there. Enable it again, or run "
    "`memkit install --target claude-code` to do without it, or `memkit uninstall` to remove its skills too."
)
NOT_PRE_APPROVED = (
    "Claude Code asks you before each memkit command, as a plugin cannot bring permission rules. "
    "To add them, run /memkit:permissions there."
)
_NAME = "memkit"


def _text(*path: str) -> str:
    return files.read_utf8(os.path.join(*path)).strip()


def _section(text: str, key: str) -> jsontext.JsonObject:
    """The host takes a file that it cannot parse for an empty one."""
    try:
        return dict(jsontext.loads(text)[key])
    except (ValueError, TypeError, KeyError):
        return {}


def _plugins_folder(folder: str) -> str:
    return files.absolute(os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or os.path.join(folder, "plugins"))


def _installed_names(folder: str) -> list[str]:
    """The part after the @ is the marketplace's name, and a team may list the plugin in its own."""
    installed = _section(_text(_plugins_folder(folder), "installed_plugins.json"), "plugins")
    return [name for name in installed if name.startswith(f"{_NAME}@")]


def _data_folders(folder: str, enabled: jsontext.JsonObject) -> dict[str, str]:
    """The data folder of each installed copy of the plugin that is not disabled, by its name."""
    parent = os.path.join(_plugins_folder(folder), "data")
    names = [name for name in _installed_names(folder) if enabled.get(name) is not False]
    found = {name: os.path.join(parent, re.sub(r"[^\w-]", "-", name)) for name in names}
    # The plugin's own set-up runs with this variable, also where the host does not list it as installed.
    running = files.absolute(os.environ.get("CLAUDE_PLUGIN_DATA") or parent)
    if running.startswith(os.path.join(parent, f"{_NAME}-")) and running not in found.values():
        return {_NAME: running, **found}
    return found


def find(folder: str) -> Plugin | None:
    """A plugin counts once it has run. Hooks in the settings are detected in the same way as in `plugin/hook.sh`."""
    settings = _text(folder, "settings.json")
    state: State = "delivering"
    if "/bin/memkit-hook" in settings:
        state = "idle"
    advice = ""
    if state == "delivering" and "Bash(memkit add *)" not in settings:
        advice = NOT_PRE_APPROVED
    enabled = _section(settings, "enabledPlugins")
    for name, data in _data_folders(folder, enabled).items():
        if root := _text(data, "root"):
            failure = " ".join(_text(data, "failure").split())
            is_on = os.path.exists(os.path.join(data, ON_FILE))
            return Plugin(state, name, root, data, bool(enabled.get(name)), is_on, failure, advice)
    if state != "idle" and os.path.exists(os.path.join(folder, STEERING_FILE)):
        return Plugin("gone", failure=_GONE)
    return None


def drafts_arguments(drafts: str) -> list[str]:
    return ["--allowedTools", f"Edit(/{files.posix_path(drafts)}/**)"]


def how_to_update(folder: str, source: str) -> str:
    if not files.inside(source, _plugins_folder(folder)):
        return ""
    names = _installed_names(folder)
    if not names:
        return (
            "memkit came with its Claude Code plugin, which has been removed. Install the plugin again, "
            "or install memkit from a clone as its README says."
        )
    _, _, marketplace = names[0].partition("@")
    return (
        "memkit came with its Claude Code plugin, and follows it. To update both, run:\n"
        f"  claude plugin marketplace update {marketplace}\n"
        f"  claude plugin update {names[0]}\n"
        "The next session then updates the program and every host in the background, keeping your edits."
    )
