"""A plugin is another way to deliver a host's hooks. A host that has one provides `plugin.py` beside its reader."""

import importlib
import importlib.util
from typing import Literal, NamedTuple, Protocol, cast

from memkit.hosts import NAMES, module_name

State = Literal[
    "delivering",  # the hooks are the plugin's
    "idle",  # the host's settings hold the hooks, so the plugin's do nothing
    "gone",  # it was removed or disabled, and nothing delivers the hooks
]


class Plugin(NamedTuple):
    state: State
    name: str = ""  # as the host knows it
    root: str = ""  # its files
    data: str = ""  # the folder that the host keeps for it through updates
    in_every_project: bool = False
    is_on: bool = False  # memkit has been installed for it, so its hooks lead somewhere
    failure: str = ""  # a message, if it has gone or could not set the program up
    advice: str = ""  # how to add the permission rules, if they are missing


class Finder(Protocol):
    """A host's `plugin.py`. `folder` is the host's."""

    def find(self, folder: str) -> Plugin | None: ...

    def drafts_arguments(self, drafts: str) -> list[str]:
        """What lets a headless run write in this folder, since the settings may lack memkit's permission rules."""

    def how_to_update(self, folder: str, source: str) -> str:
        """Empty unless this source of the program is the host's copy of the plugin."""


def _load(host: str) -> Finder | None:
    name = f"{__package__}.{module_name(host)}.plugin"
    if host not in NAMES or importlib.util.find_spec(name) is None:
        return None
    return cast(Finder, importlib.import_module(name))


def find(host: str, folder: str) -> Plugin | None:
    if finder := _load(host):
        return finder.find(folder)
    return None


def describe_if_gone(host: str, folder: str) -> str:
    plugin = find(host, folder)
    if plugin and plugin.state == "gone":
        return plugin.failure
    return ""


def why_hooks_may_not_run(host: str, folder: str) -> str:
    """Empty unless the hooks depend on a plugin that some sessions lack."""
    plugin = find(host, folder)
    if plugin is None or plugin.state == "idle":
        return ""
    if plugin.state == "gone":
        return plugin.failure
    if not plugin.in_every_project:
        return f"The plugin {plugin.name} is enabled only in some projects. Install it for your user."
    if not plugin.is_on:
        return f"The plugin {plugin.name} has not set memkit up. Run `memkit install --target {host}`."
    return ""


def drafts_arguments(host: str, folder: str, drafts: str) -> list[str]:
    finder = _load(host)
    if finder and finder.find(folder):
        return finder.drafts_arguments(drafts)
    return []


def how_to_update(host: str, folder: str, source: str) -> str:
    if finder := _load(host):
        return finder.how_to_update(folder, source)
    return ""
