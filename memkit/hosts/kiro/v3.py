"""The V3 store: `sessions/<bucket>/sess_<uuid>/messages.jsonl`."""

import os

from memkit.hosts.kiro import HOST
from memkit.hosts.kiro.turns import Turns, read_metadata
from memkit.text.jsontext import JsonObject
from memkit.transcripts.jsonlines import LineSource, RecordReader
from memkit.transcripts.progress import RecordKind
from memkit.transcripts.recorder import Recorder, Via
from memkit.transcripts.source import text_of

_BOOKKEEPING = frozenset(
    """turn_start pending_interaction tombstone session_start ContextualHookInvoked sub_agent_start sub_agent_complete
    agent_note steering_inclusion usage_summary session_event session_metadata""".split()
)
_EXIT_CODE = "Exit Code: "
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
        own_id = about.get("id") or self.session
        return about.get("rootConversationId") not in (None, own_id)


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
                self._recorder.refused(call_id, by_person=False)
        elif kind == "tool_result":
            output = text_of(row.get("content"))
            failed = row.get("success") is False or _exit_code(output) != "0"
            self._turns.result(call_id, output, failed=failed)
        elif kind == "interaction_resolved":
            if row.get("selectedOption") in ("reject", "always-reject"):
                self._recorder.refused(call_id, by_person=True)
        elif kind == "turn_end":
            self._recorder.turn_ended()
            if row.get("stopReason") == "cancelled":
                self._recorder.interrupted()
        elif kind in _BOOKKEEPING:
            return "bookkeeping"
        else:
            return "unknown"
        return "conversation"

    def _read_user(self, message_id: str, row: JsonObject) -> None:
        meta = row.get("_meta") or {}
        marks = meta.get("kiro") or {}
        source = row.get("source")
        if source == "hook" or marks.get("syntheticUserMessageReason") or marks.get("notification"):
            return
        via: Via = ""
        if source == "steer":
            via = "mid-turn"
        text = text_of(marks.get("displayText") or row["content"])
        self._turns.said(message_id, text, via, headless=source == "api")


def _exit_code(output: str) -> str:
    if _EXIT_CODE not in output[-_EXIT_CODE_WITHIN_CHARS:]:
        return "0"
    return output.rpartition(_EXIT_CODE)[2].strip()
