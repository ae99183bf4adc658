"""The V3 store: `sessions/<bucket>/sess_<uuid>/messages.jsonl`."""

import os

from memkit.hosts.kiro import HOST
from memkit.hosts.kiro.prompts import is_rejection
from memkit.hosts.kiro.questions import read_question
from memkit.hosts.kiro.turns import Turns, read_metadata
from memkit.text.jsontext import JsonObject
from memkit.transcripts.jsonlines import LineSource, RecordReader
from memkit.transcripts.progress import RecordKind
from memkit.transcripts.recorder import Recorder, Via
from memkit.transcripts.source import text_of

_BOOKKEEPING = frozenset(
    """turn_start tombstone session_start ContextualHookInvoked sub_agent_start sub_agent_complete
    agent_note steering_inclusion usage_summary session_event session_metadata
    system error mode_change tool_revert sub_agent_progress""".split()
)
_EXIT_CODE = "Exit Code: "
_NO_EXIT_CODES = ("0", "-1")  # what a call that never ran is given
_EXIT_CODE_WITHIN_CHARS = 30  # of the end of a command's output


class Log(LineSource):
    host = HOST.name

    def begin(self, recorder: Recorder) -> RecordReader:
        about = read_metadata(os.path.join(os.path.dirname(self.path), "session.json"))
        if self._is_child(about):
            recorder.progress.ignored = True
        if not recorder.progress.time:
            recorder.at(about.get("createdAt"))
        folders = about.get("workspacePaths") or about.get("rootPaths")
        if folders and isinstance(folders, list):
            recorder.place(self.session, folders[0])
        return _Records(recorder)

    def _is_child(self, about: JsonObject) -> bool:
        """Whether this is a subagent or a workflow step. A fork has another root too, but is the person's."""
        if about.get("createdReason") in ("rewind", "tangent", "fork") or about.get("forkedAtMessageId"):
            return False
        root = about.get("rootConversationId")
        if root:
            return bool(root != (about.get("id") or self.session))
        return about.get("createdReason") == "subagent" or bool(_marks(about).get("workflow"))


class _Records:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._turns = Turns("v3", recorder)

    def save(self) -> None:
        self._turns.save()

    def read(self, record: JsonObject) -> RecordKind:
        row = record.get("payload") or record  # early files have flat rows
        kind = row.get("type") or row.get("role")
        self._recorder.at(record.get("timestamp"))
        call_id = str(row.get("toolCallId"))
        if kind == "user":
            self._read_user(str(record.get("id") or ""), row)
        elif kind == "assistant":
            if row.get("operationType") in (None, "Say", "Print"):
                self._turns.reply(text_of(row["content"]), "unknown")
        elif kind == "tool_call":
            self._turns.called(call_id, row.get("toolName", ""), row.get("args"))
            if row.get("status") == "denied":  # by a policy or a hook, unless another row says that the person did it
                self._turns.refused(call_id, by_person=False)
        elif kind == "tool_result":
            self._read_result(call_id, row)
        elif kind == "pending_interaction":
            if row.get("interactionType") != "user_input":
                return "bookkeeping"
            self._turns.asked(call_id, read_question(row))
        elif kind == "interaction_resolved":
            self._read_choice(call_id, row)
        elif kind == "turn_end":
            self._recorder.turn_ended()
            if row.get("stopReason") == "cancelled":
                self._recorder.interrupted()
        elif kind in _BOOKKEEPING:
            return "bookkeeping"
        else:
            return "unknown"
        return "conversation"

    def _read_result(self, call_id: str, row: JsonObject) -> None:
        output = text_of(row.get("content"))
        exit_code = _exit_code(output)
        unsuccessful = row.get("success") is False
        message = _without_frame(output)
        if unsuccessful and exit_code in _NO_EXIT_CODES and is_rejection(message):
            self._turns.not_run(call_id, message)
        else:
            self._turns.result(call_id, output, failed=unsuccessful or exit_code != "0")

    def _read_choice(self, call_id: str, row: JsonObject) -> None:
        choice = text_of(row.get("selectedOption"))
        if self._turns.is_question(call_id) or row.get("outcome") == "answered":
            self._turns.answered(call_id, choice)
        elif choice in ("reject", "always-reject"):
            self._turns.refused(call_id, by_person=True)

    def _read_user(self, message_id: str, row: JsonObject) -> None:
        marks = _marks(row)
        source = row.get("source")
        if source == "hook" or marks.get("syntheticUserMessageReason") or marks.get("notification"):
            return
        via: Via = ""
        if source == "steer":
            via = "mid-turn"
        text = text_of(marks.get("displayText") or row["content"])
        self._turns.said(message_id, text, via, headless=source == "api")


def _marks(record: JsonObject) -> JsonObject:
    """What Kiro notes for itself on a row or a session."""
    meta = record.get("_meta")
    if isinstance(meta, dict) and isinstance(meta.get("kiro"), dict):
        return dict(meta["kiro"])
    return {}


def _without_frame(output: str) -> str:
    """The shell tool puts a heading before its result and an exit code after it."""
    if _EXIT_CODE in output[-_EXIT_CODE_WITHIN_CHARS:]:
        output = output.rpartition(_EXIT_CODE)[0]
    return output.removeprefix("Output:").strip()


def _exit_code(output: str) -> str:
    if _EXIT_CODE not in output[-_EXIT_CODE_WITHIN_CHARS:]:
        return "0"
    return output.rpartition(_EXIT_CODE)[2].strip()
