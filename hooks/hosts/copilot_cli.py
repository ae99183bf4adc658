"""Copilot CLI's payloads and replies. The status is always 0, since any other denies the call."""

import json
import os
import time

from memkit.folder import files
from memkit.hosts.copilot_cli import HOST, PRE_APPROVES, prompts, workspace
from memkit.store.memory import Memory
from memkit.store.session_state import SessionState
from memkit.text.clock import Deadline
from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import text_in

from .. import payload
from ..event import Event, Reply
from . import Adapter, Call, Output

_KEYS = {
    "sessionId": "session_id",
    "transcriptPath": "transcript_path",
    "agentId": "agent_id",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
}
_EVENTS_OF_SUBAGENTS = ("subagent-start", "pre-tool", "post-tool")
_WRITES_TO_MEMORY = "[memkit] This edits memkit's own files, which is the user's to decide."
_STARTING = "starting until"
_EVENTS_FILE = "events file"
_START_SECONDS = 3  # more than a session start takes, and less than the prompt hook is given
_LATE_START_SECONDS = 0.5  # by which the session start may begin after the first prompt's hook
_POLL_SECONDS = 0.01


def _is_headless() -> bool:
    """The host sets `COPILOT_LOADER_PID`, the process that can restart it, unless it runs with `-p`."""
    return "COPILOT_CLI_BINARY_VERSION" in os.environ and "COPILOT_LOADER_PID" not in os.environ


def _event(call: Call) -> Event:
    renamed = {_KEYS.get(key, key): value for key, value in call.payload.items()}
    if parent := text_in(call.payload, "parentAgentId"):  # a subagent's hooks give its own id as the session's
        renamed["session_id"] = parent
    event = payload.to_event(HOST, call.name, renamed)
    return event._replace(
        source="",  # a resumed session has lost its brief, so every start is like a new one
        loses_brief=call.name == "compacted",
        attended=event.attended and not _is_headless(),
    )


def _record_starting(call: Call, until: int) -> None:
    if os.path.isdir(call.memory.root):
        SessionState(call.memory, _event(call).context_key).set_host_number(_STARTING, until)


def _wait_for_session_start(call: Call) -> None:
    """The first prompt's hook runs at the same time, but must know the brief. The host waits for both anyway."""
    if not os.access(call.memory.root, os.W_OK):
        return  # the other hook could leave no sign
    key = _event(call).context_key
    late_start = Deadline(_LATE_START_SECONDS)
    while True:
        state = SessionState(call.memory, key)
        is_running = 0 < state.host_number(_STARTING) - time.time() <= _START_SECONDS
        may_yet_begin = not state.told_until() and not late_start.passed()
        if not is_running and not may_yet_begin:
            return
        time.sleep(_POLL_SECONDS)


def _amended_from_session_folder(event: Event, memory: Memory) -> Event:
    """The session's folder shows whether it runs in an app, and whether it was rewound.

    `/rewind` can drop the brief and runs no hook. Its only sign is that the session has a new events file.
    """
    folder = os.path.join(HOST.folders()[0], workspace.STORE, files.safe_name(event.session))
    if workspace.is_in_app(folder):
        event = event._replace(attended=False, in_app=True)
    state = SessionState(memory, event.context_key)
    before, now = state.host_number(_EVENTS_FILE), workspace.events_file_number(folder)
    if now == before or not os.path.isdir(memory.root):
        return event
    state.set_host_number(_EVENTS_FILE, now)
    return event._replace(loses_brief=bool(before))


def _writes_to_memory(event: Event, memory: Memory) -> bool:
    """Other hosts have `ask` rules for this."""
    paths = [os.path.realpath(os.path.join(event.cwd, write.path)) for write in event.action.writes]
    return any(files.inside(path, os.path.realpath(memory.root)) and not memory.in_drafts(path) for path in paths)


def _permission(call: Call, reply: Reply) -> JsonObject:
    """Empty where the host's own rules decide."""
    if reply.stop == "block":
        return {"permissionDecision": "deny", "permissionDecisionReason": reply.reason}
    if reply.stop == "ask":
        return {"permissionDecision": "ask", "permissionDecisionReason": reply.reason}
    event = _event(call)
    if _writes_to_memory(event, call.memory):
        return {"permissionDecision": "ask", "permissionDecisionReason": _WRITES_TO_MEMORY}
    if PRE_APPROVES in call.arguments and event.action.command.startswith("memkit "):
        from .. import safe_commands

        if safe_commands.is_exactly_one(event.action):
            return {"permissionDecision": "allow"}
    return {}


class CopilotCli:
    def receive(self, call: Call) -> Event | None:
        """Gives no event for a prompt that no person wrote, or for a subagent's turn."""
        if call.name == "session-start":
            _record_starting(call, int(time.time()) + _START_SECONDS)
        event = _event(call)
        if event.subagent and call.name not in _EVENTS_OF_SUBAGENTS:
            return None
        if prompts.is_machine_written(event.prompt):
            return None
        if call.name == "prompt":
            _wait_for_session_start(call)
        if call.name in ("session-start", "prompt", "stop"):
            event = _amended_from_session_folder(event, call.memory)
        return event._replace(prompt=prompts.unexpanded(event.prompt))

    def respond(self, call: Call, reply: Reply) -> Output:
        """A line of JSON for each message to the person, and then the answer."""
        if call.name == "session-start":
            _record_starting(call, 0)
        answer: JsonObject = {}
        if call.name == "pre-tool":
            answer = _permission(call, reply)
        elif reply.stop:
            answer = {"decision": "block", "reason": reply.reason}
        if reply.context:
            answer["additionalContext"] = reply.context
        lines: list[JsonObject] = [
            {"type": "progress", "message": f"memkit: {message}"} for message in reply.for_the_person()
        ]
        if answer:
            lines.append(answer)
        return Output("\n".join(map(json.dumps, lines)))  # in ASCII, which PowerShell passes on unchanged


ADAPTER: Adapter = CopilotCli()
