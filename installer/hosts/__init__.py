"""What the installer needs of a host. Each host's module provides it as `INSTALLER`, and is loaded by name."""

import importlib
from typing import NamedTuple, Protocol

from memkit import hosts
from memkit.hosts import plugins
from memkit.hosts.host import EventName, Host
from memkit.store.memory import Memory
from memkit.text.jsontext import JsonObject

from ..plan import Plan
from ..shipped import Shipped


class Options(NamedTuple):
    """The flags of `memkit install`. A host ignores those that do not concern it."""

    default_agent: bool = False
    pre_approve: bool | None = None  # None leaves it as it was installed


class Registration(NamedTuple):
    """How one of memkit's events is registered with a host."""

    event: EventName
    timeout_seconds: int
    tools: tuple[str, ...] = ()  # for a tool's trigger, the tools that set it off


class HookCommand(NamedTuple):
    label: str  # what `doctor` calls it
    event: EventName
    line: str  # empty if the hook is not registered


class Obstacle(NamedTuple):
    """Something of the user's that keeps memkit from working."""

    problem: str  # a clause, with no full stop
    fix: str

    @property
    def warning(self) -> str:
        """How an install words it."""
        return f"Warning: {self.problem}. {self.fix}"


class Trial(NamedTuple):
    """A made-up session, in which `doctor` runs one hook."""

    home: str  # a throwaway home folder. None of the host's variables is set.
    session: str
    cwd: str
    said: str  # the one message in its transcript
    prompt: str  # for a prompt hook
    command: str  # for a tool hook


class Installer(Protocol):
    host: Host
    next_step: str  # what to do once it is installed
    default_agent_help: str  # what --default-agent does for this host, if anything

    def editable_files(self, memory: Memory) -> list[Shipped]:
        """The steering, skills and agents. The caller installs and removes them, merging the user's edits."""

    def install(self, plan: Plan, options: Options) -> None:
        """Plan the rest: hooks and permissions."""

    def uninstall(self, plan: Plan) -> None:
        """Plan the reverse of `install`."""

    def import_advice(self, folders: list[str]) -> list[str]:
        """How to bring in what the host's own memory holds, if it holds anything."""

    def hook_commands(self, folder: str) -> list[HookCommand]:
        """Each hook that should be there, with the command that the host's files now have for it."""

    def obstacles(self, folder: str) -> list[Obstacle]:
        """What `doctor` should report about the host's settings."""

    def shell_arguments(self, line: str) -> list[str] | str:
        """How the host starts a hook's command, for `subprocess.run`."""

    def write_transcript(self, trial: Trial) -> None:
        """Write the trial's conversation where the host would."""

    def payload(self, trial: Trial) -> JsonObject:
        """Hook input for the trial that serves for every event."""


def load(name: str) -> Installer:
    installer: Installer = importlib.import_module(f"{__name__}.{hosts.module_name(name)}").INSTALLER
    return installer


def for_folder(name: str, folder: str) -> Installer:
    """Where memkit's plugin is in this folder of the host's, `NAME_plugin.py` provides an installer that knows it."""
    plugin = plugins.find(name, folder)
    if plugin is None:
        return load(name)
    module = importlib.import_module(f"{__name__}.{hosts.module_name(name)}_plugin")
    installer: Installer = module.installer_for(plugin, folder)
    return installer


def every() -> list[Installer]:
    return [load(name) for name in hosts.NAMES]
