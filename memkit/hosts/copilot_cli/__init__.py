"""GitHub Copilot CLI."""

import os

from memkit.folder import files
from memkit.hosts.host import Host, Limit
from memkit.text import jsontext
from memkit.text.clip import units
from memkit.transcripts.action import Action, Write, path_in, text_in

SHELL_TOOLS = ("bash", "powershell")
PATCH_TOOL = "apply_patch"
EDITING_TOOLS = ("create", "edit", "str_replace_editor", PATCH_TOOL)
PLAN_TOOL = "exit_plan_mode"
AGENT_TOOLS = (*SHELL_TOOLS, "view", "create", "edit", PATCH_TOOL)  # all that learning and dreaming need
PRE_APPROVES = "pre-approves"  # a hook's argument, by which its installed command says that the person chose this


def _folders() -> list[str]:
    return [files.absolute(os.environ.get("COPILOT_HOME") or "~/.copilot")]


def _parsed(given: object) -> object:
    """Older versions give a tool's input as JSON in a string. A patch is a string in every version."""
    if not isinstance(given, str) or not given.startswith(("{", '"')):
        return given
    try:
        return jsontext.loads(given)
    except ValueError:
        return given


def _read_patch(given: object) -> Action:
    from memkit.transcripts import patches

    if isinstance(given, str):
        given = {"input": given}
    return Action(writes=patches.writes(text_in(given, "input", "patch")))


def _read_action(tool: str, given: object) -> Action:
    given = _parsed(given)
    if tool == "powershell":
        return Action(command=text_in(given, "command"), syntax="powershell")
    if tool in SHELL_TOOLS:
        return Action(command=text_in(given, "command"))
    if tool == PLAN_TOOL:
        return Action(plan=text_in(given, "summary"))
    if tool == PATCH_TOOL:
        return _read_patch(given)
    path = path_in(given, "path")
    if tool in EDITING_TOOLS and path and text_in(given, "command") != "view":
        return Action(writes=(Write(path, text_in(given, "file_text", "new_str")),))
    return Action()


def _headless_arguments(safe_commands: list[str]) -> list[str]:
    """An allow rule cannot name a subcommand, but a deny rule can. The run may write only in its working folder."""
    from memkit.commands import COMMANDS

    arguments = ["--silent", "--no-ask-user", "--disable-builtin-mcps", "--disallow-temp-dir"]
    arguments += [f"--available-tools={','.join(AGENT_TOOLS)}", "--allow-tool=shell(memkit:*)", "--allow-tool=write"]
    arguments += [f"--deny-tool=shell(memkit {name}:*)" for name in COMMANDS if name not in safe_commands]
    return [*arguments, "-p"]


HOST = Host(
    name="copilot-cli",
    title="Copilot CLI",
    folders=_folders,
    session_variable="COPILOT_AGENT_SESSION_ID",
    agent_variables=("COPILOT_CLI",),
    shell_tools=SHELL_TOOLS,
    editing_tools=EDITING_TOOLS,
    read_action=_read_action,
    context_limit=Limit(100_000, units),  # 200,000 arrive whole, which a brief of two parts needs after compaction
    tools_carry_context=True,
    hook_can_ask=True,
    hooks_always_run=True,
    hook_sets_path=False,
    background_agents=True,
    own_memory="Copilot Memory",
    program="copilot",
    headless_arguments=_headless_arguments,
    headless_in_drafts=True,
)
