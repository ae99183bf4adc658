"""Kiro, with its three engines: V3 (CLI 3 and IDE 1), V2, and Classic."""

import os

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.hosts.host import Host, Limit
from memkit.text import jsontext
from memkit.text.clip import size_in_bytes
from memkit.transcripts.action import Action, Write, path_in, text_in

SHELL_TOOLS = ("execute_bash", "execute_pwsh", "execute_cmd", "shell")
PROCESS_TOOLS = ("control_bash_process", "control_pwsh_process")  # these start a command in the background
EDITING_TOOLS = ("fs_write", "fs_append", "str_replace", "write", "delete_file")
OUTPUT_BYTES = 10_240  # of one hook
NOTICE_BYTES = 330  # of those are kept for reporting a problem, as Kiro has no other channel for that
ASKS = "asks"  # a hook's argument, by which its installed command says that it passes on a question
_WINDOWS_TOOLS = ("execute_pwsh", "execute_cmd", "control_pwsh_process")
_PATH_KEYS = ("file_path", "path", "targetFile", "filePath")
_TEXT_KEYS = ("content", "new_string", "text", "newStr", "new_str", "file_text")


def usual_folder() -> str:
    return os.path.join(files.home(), ".kiro")


def _folders() -> list[str]:
    """Kiro ignores a KIRO_HOME that is relative, or that is the home folder or above it. Some builds ignore any."""
    moved = os.path.normpath(os.environ.get("KIRO_HOME", ""))
    if not os.path.isabs(moved) or files.inside(files.home(), moved) or moved == usual_folder():
        return [usual_folder()]
    return [moved, usual_folder()]


def _read_action(tool: str, given: object) -> Action:
    starts_process = tool in PROCESS_TOOLS and text_in(given, "action") == "start"
    if tool in SHELL_TOOLS or starts_process:
        action = Action(command=text_in(given, "command"), cwd=path_in(given, "cwd", "working_dir"))
        if tool in _WINDOWS_TOOLS or (tool == "shell" and os.name == "nt"):
            return action._replace(syntax="powershell")
        return action
    path = path_in(given, *_PATH_KEYS)
    if tool in EDITING_TOOLS and path:
        return Action(writes=(Write(path, text_in(given, *_TEXT_KEYS)),))
    return Action()


def _engine() -> str:
    """V2 if the agent's file still has V2's hooks and approvals, which work in any folder. V3 may rewrite the file."""
    try:
        agent = jsontext.loads(files.read_text(os.path.join(_folders()[0], "agents", "memkit.json")))
    except (OSError, ValueError) as error:
        raise MemkitError("Kiro's `memkit` agent is missing or damaged. Run `memkit install --target kiro`.") from error
    if isinstance(agent, dict) and isinstance(agent.get("hooks"), dict) and "toolsSettings" in agent:
        return "v2"
    return "v3"


def _headless_arguments(safe_commands: list[str]) -> list[str]:
    """Left unnamed, the engine would depend on Kiro's version and settings. Its files allow the safe commands."""
    return ["chat", "--agent-engine", _engine(), "--no-interactive", "--agent", "memkit"]


HOST = Host(
    name="kiro",
    title="Kiro",
    folders=_folders,
    session_variable="KIRO_SESSION_ID",
    agent_variables=("AGENT_CONTEXT_OUT",),
    shell_tools=SHELL_TOOLS,
    editing_tools=EDITING_TOOLS,
    read_action=_read_action,
    context_limit=Limit(OUTPUT_BYTES - NOTICE_BYTES - len("\n"), size_in_bytes),
    tools_carry_context=False,
    hook_can_ask=False,
    hooks_always_run=False,
    hook_sets_path=False,
    background_agents=False,
    own_memory="Kiro's own memory",
    program="kiro-cli",
    headless_arguments=_headless_arguments,
    sessions_elsewhere=True,  # Classic's database
)
