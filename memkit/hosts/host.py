"""The facts about a host that the rest of memkit goes by, so that nothing else need know its name."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from memkit.transcripts.action import Action

# memkit's own names for the moments at which a host runs a hook. They stand in the installed hook commands.
EventName = Literal[
    "session-start", "subagent-start", "prompt", "pre-tool", "post-tool", "compacted", "stop", "session-end"
]


class Limit(NamedTuple):
    size: int
    measure: Callable[[str], int]  # the size of a text, in the host's units


def _any_line(line: str) -> bool:
    return True


class Host(NamedTuple):
    name: str  # in --target, in the `hosts` setting and in --json
    title: str  # for people

    # Folders and variables
    folders: Callable[[], list[str]]  # where it keeps settings and transcripts; memkit installs into the first
    session_variable: str  # holds the session's id in the agent's shell
    agent_variables: tuple[str, ...]  # others that are set only in the agent's shell

    # Tools
    shell_tools: tuple[str, ...]
    editing_tools: tuple[str, ...]
    read_action: Callable[[str, object], Action]  # from a tool's name and its input

    # Limits
    context_limit: Limit  # the most that one hook may add to the model's context

    # Capabilities
    tools_carry_context: bool  # what a tool hook prints reaches the model
    hook_can_ask: bool  # a hook can have the person asked about a call
    hooks_always_run: bool  # once installed, they run in every session, so the agent need not look for a missing brief
    hook_sets_path: bool  # the session-start hook puts `memkit` on the agent's PATH
    background_agents: bool  # memkit's learner and dreamer are installed, and run beside the conversation
    own_memory: str  # what the steering calls the host's built-in memory

    # The command line that `memkit run` starts. The prompt is added at its end.
    program: str
    headless_arguments: Callable[[list[str]], list[str]]  # from the names of memkit's safe commands

    # Where a host differs from most
    headless_in_drafts: bool = False  # `memkit run` starts it in `drafts/`, as it may write in its working folder
    sessions_elsewhere: bool = False  # it may have transcripts though none of its folders exists
    skill_prefix: str = "/"  # what the person types before a skill's name
    describes_skills: bool = True  # the model is shown each skill's description
    launch_options: str = ""  # how the model is to start a background agent, if it must be told
    sandboxed: bool = False  # a command writes to the memory only if a rule matches it, or if it asks for escalation
    rules_can_read: Callable[[str], bool] = _any_line  # whether its permission rules see the commands in this line
