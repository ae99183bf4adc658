"""The events of a Copilot CLI session. Subagents share the file; of theirs, only the person's answers are read."""

from memkit.hosts.copilot_cli import HOST, PLAN_TOOL, answers
from memkit.hosts.copilot_cli.messages import Messages
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import text_in
from memkit.transcripts.items import Sender
from memkit.transcripts.progress import RecordKind
from memkit.transcripts.recorder import Recorder, Turn
from memkit.transcripts.source import text_of

# A type's first word. Any event of these that is not read below is bookkeeping.
_FAMILIES = frozenset(
    """abort agent assistant auto_mode_switch capabilities command commands elicitation exit_plan_mode external_tool
    hook human_response mcp mcp_app model pending_messages permission prompt_cache_break sampling sandbox session
    session_limits_exhausted skill subagent system tool tool_search ui user_input workflow""".split()
)
_CONVERSATION = ("user.message", "assistant.message", "tool.execution_complete")
_AFTER_SYSTEM_MESSAGE = ("assistant.turn_start", "assistant.message", "abort", "session.shutdown")
_REJECTED = "denied-interactively-by-user"
_PERSON = "human_response"
_HOOKS_GUIDANCE = '\n\nTool "bash" succeeded. Additional guidance'  # what hooks add, also to a command that failed
_QUESTION_TOOL = "ask_user"
# Versions that have no events for these put them in the call's result.
_FEEDBACK_IN_RESULT = "The user rejected this tool call. User feedback: "
_ANSWERS_IN_RESULT = ("User responded: ", "User selected: ")


class Records:
    def __init__(self, session: str, recorder: Recorder, *, in_app: bool = False) -> None:
        self._session = session
        self._recorder = recorder
        self._user: Sender = "person"  # whoever is at the other end, unless the run is headless
        if in_app:
            self._user = "app"
        self._messages = Messages(recorder, self._user)

    def save(self) -> None:
        self._messages.save()

    def read(self, record: JsonObject) -> RecordKind:
        kind = record["type"]
        if kind not in _CONVERSATION and kind.partition(".")[0] not in _FAMILIES:
            return "unknown"
        data = record.get("data") or {}
        self._recorder.at(record.get("timestamp"))
        key = str(record.get("id") or f"{self._session} {digest(jsontext.dumps(record))}")  # a fork keeps the ids
        if kind == "permission.completed":
            self._read_permission(key, data)
        elif kind == "human_response.recorded":
            self._read_response(key, data)
        elif not (record.get("agentId") or data.get("parentToolCallId")):
            self._read_main_agents(kind, key, data)
            if kind in _CONVERSATION:
                return "conversation"
        return "bookkeeping"

    def _read_main_agents(self, kind: str, key: str, data: JsonObject) -> None:
        if kind in _AFTER_SYSTEM_MESSAGE:
            self._messages.release()
        if kind == "user.message":
            self._messages.read_prompt(key, data)
        elif kind == "system.message":
            self._messages.read_system_message(data)
        elif kind == "hook.end":
            self._messages.read_hook_end(data)
        elif kind == "skill.invoked":
            self._messages.read_skill(data)
        elif kind == "assistant.message":
            self._read_reply(key, data)
        elif kind == "tool.execution_start":
            self._read_call(key, data)
        elif kind == "tool.execution_complete":
            self._read_result(key, data)
        elif kind == "abort" and "user" in text_in(data, "reason"):
            self._recorder.interrupted()
        elif kind in ("session.start", "session.resume"):
            self._messages.run_begins()
            self._read_place(data.get("context") or {})
        elif kind == "session.context_changed" and not data.get("pendingGitContext"):
            self._read_place(data)

    def _read_place(self, context: JsonObject) -> None:
        self._recorder.place(self._session, context.get("cwd"), context.get("branch"))

    def _read_reply(self, key: str, data: JsonObject) -> None:
        turn: Turn = "ends"
        if data.get("toolRequests"):
            turn = "goes on"
        self._recorder.reply(key, text_of(data.get("content")), turn)

    def _read_call(self, key: str, data: JsonObject) -> None:
        if data["toolName"] == _QUESTION_TOOL:
            question = text_in(data.get("arguments"), "message", "question")
            self._recorder.question_asked(data["toolCallId"], key, question)
        else:
            self._recorder.called(data["toolCallId"], HOST.read_action(data["toolName"], data.get("arguments")), key)

    def _read_result(self, key: str, data: JsonObject) -> None:
        call_id = data["toolCallId"]
        call = self._recorder.progress.calls.get(call_id)
        output = text_in(data.get("result"), "content").partition(_HOOKS_GUIDANCE)[0]
        error = text_in(data.get("error"), "message")
        if call and error.startswith(_FEEDBACK_IN_RESULT):
            self._read_rejection(key, call_id, error.removeprefix(_FEEDBACK_IN_RESULT), self._user)
        elif text_in(data.get("error"), "code") in ("denied", "rejected"):
            self._recorder.refused(call_id, by_person=False)
        elif not data.get("success") or _exited_badly(data, output):
            self._recorder.failed(call_id, error or _without_exit_line(output))
        else:
            if call and call.kind == "question" and output.startswith(_ANSWERS_IN_RESULT):
                self._recorder.said(key, output.partition(": ")[2], "answer", sender=self._user, context=call.text)
            self._recorder.succeeded(call_id)

    def _read_permission(self, key: str, data: JsonObject) -> None:
        """A hook can deny a call too, with feedback of its own."""
        result = data.get("result")
        if text_in(result, "kind") != _REJECTED:
            return
        if data.get("decisionSource", _PERSON) == _PERSON:
            self._read_rejection(key, text_in(data, "toolCallId"), text_in(result, "feedback"), self._user)
        else:
            self._recorder.refused(text_in(data, "toolCallId"), by_person=False)

    def _read_rejection(self, key: str, call_id: str, feedback: str, sender: Sender) -> None:
        context = self._recorder.refused(call_id, by_person=sender != "script")
        self._recorder.said(key, feedback, "rejection", sender=sender, context=context)

    def _read_response(self, key: str, data: JsonObject) -> None:
        """The call is closed here, so that its result does not give the same words again."""
        call_id = text_in(data, "toolCallId")
        response = data["response"]
        sender: Sender = "script"
        if data.get("actor") == _PERSON:
            sender = self._user
        if response.get("responseKind") != PLAN_TOOL:
            self._recorder.succeeded(call_id)
            for number, (words, context) in enumerate(answers.read(response)):
                self._recorder.said(f"{key} answer {number}", words, "answer", sender=sender, context=context)
        elif not response.get("approved"):
            self._read_rejection(key, call_id, text_in(response, "feedback"), sender)
        elif sender != "script":
            self._recorder.plan_approved(text_in(response, "planContent", "summary"))


def _last_line(output: str) -> str:
    return output.rstrip().rpartition("\n")[2]


def _is_exit_line(line: str) -> bool:
    return line.startswith("<") and " with exit code " in line


def _exited_badly(data: JsonObject, output: str) -> bool:
    """Older versions give the status only in the output's last line."""
    if execution := data.get("shellExecution"):
        return bool(execution.get("exitCode"))
    return _is_exit_line(_last_line(output)) and not _last_line(output).endswith(" 0>")


def _without_exit_line(output: str) -> str:
    return "\n".join(line for line in output.split("\n") if not _is_exit_line(line))
