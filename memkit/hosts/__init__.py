"""The registry of hosts. A host's parts are loaded by its name, and only when they are needed."""

import importlib
import os

from memkit.hosts.host import Host

NAMES = (
    "claude-code",
    "kiro",
    "codex",
    "copilot-cli",
)


def module_name(name: str) -> str:
    """The name that the host's three parts have in `memkit/hosts/`, `hooks/hosts/` and `installer/hosts/`."""
    return name.replace("-", "_")


def load(name: str) -> Host:
    host: Host = importlib.import_module(f"memkit.hosts.{module_name(name)}").HOST
    return host


def every() -> list[Host]:
    return [load(name) for name in NAMES]


def running_session() -> str:
    """The id of the session whose agent started this process, if one did."""
    for host in every():
        if session := os.environ.get(host.session_variable):
            return session
    return ""


def in_agent() -> bool:
    """Whether a host's variables show that its agent started this process."""
    variables = [name for host in every() for name in (host.session_variable, *host.agent_variables)]
    return any(os.environ.get(name) for name in variables)
