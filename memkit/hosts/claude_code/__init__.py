"""Claude Code."""

import os

from memkit.folder import files
from memkit.hosts.host import Host, Limit
from memkit.text.clip import units
from memkit.transcripts.action import Action, Write, path_in, text_in

SHELL_TOOLS = ("Bash", "PowerShell")
EDITING_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
PLAN_TOOL = "ExitPlanMode"
SDK_ENTRYPOINTS = ("sdk-ts", "sdk-py")  # an editor with a person in it looks just like a script
_TEXT_KEYS = ("content", "new_string", "new_source")


def _folders() -> list[str]:
    return [files.absolute(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")]


def _written_text(given: object) -> str:
    if isinstance(given, dict) and isinstance(given.get("edits"), list):
        return "\n".join(text_in(edit, *_TEXT_KEYS) for edit in given["edits"])
    return text_in(given, *_TEXT_KEYS)


def _read_action(tool: str, given: object) -> Action:
    if tool == "PowerShell":
        return Action(command=text_in(given, "command"), syntax="powershell")
    if tool in SHELL_TOOLS:
        return Action(command=text_in(given, "command"))
    if tool == PLAN_TOOL:
        return Action(plan=text_in(given, "plan"))
    path = path_in(given, "file_path", "notebook_path", "path")
    if tool in EDITING_TOOLS and path:
        return Action(writes=(Write(path, _written_text(given)),))
    return Action()


def _headless_arguments(safe_commands: list[str]) -> list[str]:
    arguments = ["--no-session-persistence", "--strict-mcp-config", "--permission-mode", "dontAsk"]
    arguments += ["--tools", ",".join([*SHELL_TOOLS, "Write"])]
    arguments += ["--allowedTools", *(f"{tool}(memkit {name} *)" for tool in SHELL_TOOLS for name in safe_commands)]
    return [*arguments, "-p"]


HOST = Host(
    name="claude-code",
    title="Claude Code",
    folders=_folders,
    session_variable="CLAUDE_CODE_SESSION_ID",
    agent_variables=("CLAUDECODE",),
    shell_tools=SHELL_TOOLS,
    editing_tools=EDITING_TOOLS,
    read_action=_read_action,
    context_limit=Limit(9900, units),  # a little under its 10,000
    tools_carry_context=True,
    hook_can_ask=True,
    hooks_always_run=True,
    hook_sets_path=True,
    background_agents=True,
    own_memory="Claude Code's auto memory",
    program="claude",
    headless_arguments=_headless_arguments,
)
