"""Codex CLI."""

import os
import re

from memkit.folder import files
from memkit.hosts.host import Host, Limit
from memkit.text.clip import size_in_bytes
from memkit.transcripts.action import Action, text_in

SHELL_TOOL = "Bash"
PATCH_TOOL = "apply_patch"
# memkit's commands with plain or plainly quoted words, joined by `&&`. Codex's rules miss many other lines,
# even one that only ends in `&& export NAME`.
_PLAIN_COMMAND = r"""memkit (?:[\w ./:,+-]|'[^']*'|"[^"$`\\]*")*"""
_PLAIN_LINE = rf"{_PLAIN_COMMAND}(?:&& *{_PLAIN_COMMAND})*"


def _folders() -> list[str]:
    return [files.absolute(os.environ.get("CODEX_HOME") or "~/.codex")]


def _read_action(tool: str, given: object) -> Action:
    if tool == SHELL_TOOL and os.name == "nt":  # the tool keeps its name there
        return Action(command=text_in(given, "command"), syntax="powershell")
    if tool == SHELL_TOOL:
        return Action(command=text_in(given, "command"))
    if tool == PATCH_TOOL:
        from memkit.transcripts import patches

        return Action(writes=patches.writes(text_in(given, "command")))
    return Action()


def _rules_can_read(line: str) -> bool:
    return re.fullmatch(_PLAIN_LINE, line.strip()) is not None


def _headless_arguments(safe_commands: list[str]) -> list[str]:
    """The installed rules allow the safe commands, and the sandbox holds the rest to the working folder."""
    return ["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "workspace-write", "--color", "never"]


HOST = Host(
    name="codex",
    title="Codex",
    folders=_folders,
    session_variable="CODEX_SESSION_ID",
    agent_variables=("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"),
    shell_tools=(SHELL_TOOL,),
    editing_tools=(PATCH_TOOL,),
    read_action=_read_action,
    context_limit=Limit(9900, size_in_bytes),  # a little under its 10,000
    tools_carry_context=True,
    hook_can_ask=False,  # a hook that asks has failed, and the call runs
    hooks_always_run=False,  # not until the person trusts them
    hook_sets_path=False,
    background_agents=True,
    own_memory="Codex's own memory",
    program="codex",
    headless_arguments=_headless_arguments,
    headless_in_drafts=True,
    skill_prefix="$",
    describes_skills=False,
    launch_options='`spawn_agent`, giving `agent_type` and `fork_turns: "none"`',
    sandboxed=True,
    rules_can_read=_rules_can_read,
)
