"""Whether the person typed this command themselves. In doubt, an agent ran it."""

import os
import sys

from memkit import hosts

# Other agents can run memkit too, and some give their commands a terminal.
_AGENT_VARIABLES = ("AI_AGENT", "AGENT", "CURSOR_AGENT", "GEMINI_CLI", "COPILOT_CLI", "OPENCODE", "CLINE_ACTIVE")
_AGENT_VARIABLE_PREFIX = "COPILOT_AGENT"
_OTHER_AGENTS = ("copilot", "cursor", "windsurf", "gemini", "opencode", "aider", "node")
_GO_BETWEENS = frozenset("sh bash zsh fish dash ksh nu pwsh powershell cmd env sudo script timeout uv uvx pipx".split())


def _has_agents_variables() -> bool:
    if hosts.in_agent() or any(os.environ.get(name) for name in _AGENT_VARIABLES):
        return True
    return any(name.startswith(_AGENT_VARIABLE_PREFIX) for name in os.environ)


def _is_agents_terminal() -> bool:
    """An editor may run its agent's commands in the same kind of terminal as the person's, so neither counts."""
    import psutil  # only a command at a terminal gets this far

    try:
        names = (parent.name().lower().removesuffix(".exe") for parent in psutil.Process().parents())
        owner = next((name for name in names if name not in _GO_BETWEENS), "")
    except (psutil.Error, OSError):
        return True
    agents = (*(name.partition("-")[0] for name in hosts.NAMES), *_OTHER_AGENTS)
    return owner.startswith(agents) or os.environ.get("TERM_PROGRAM", "").lower() in agents


def is_person() -> bool:
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    return at_terminal and not _has_agents_variables() and not _is_agents_terminal()
