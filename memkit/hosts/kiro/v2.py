"""The V2 store: `sessions/cli/<uuid>.jsonl`."""

from memkit.hosts.kiro import HOST
from memkit.hosts.kiro.prompts import is_rejection, steering_messages
from memkit.hosts.kiro.turns import Turns, read_metadata, turn_after
from memkit.text import clock
from memkit.text.jsontext import JsonObject
from memkit.transcripts.jsonlines import LineSource, RecordReader
from memkit.transcripts.progress import RecordKind
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import text_of

_CONVERSATION = ("Prompt", "AssistantMessage", "ToolResults")
_BOOKKEEPING = ("Compaction", "Clear", "ResetTo", "CancelledPrompt")


class Log(LineSource):
    host = HOST.name

    def begin(self, recorder: Recorder) -> RecordReader:
        about = read_metadata(self.path.removesuffix(".jsonl") + ".json")
        # Ordinary sessions give "subagent" as their reason too, so only a parent marks a child.
        if about.get("parent_session_id") and about.get("session_created_reason") != "rewind":
            recorder.progress.ignored = True
        if not recorder.progress.time:
            recorder.at(about.get("created_at"))
        recorder.place(self.session, about.get("cwd"))
        return _Records(recorder)


class _Records:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._turns = Turns("v2", recorder)

    def save(self) -> None:
        self._turns.save()

    def read(self, record: JsonObject) -> RecordKind:
        kind = record["kind"]
        if kind in _CONVERSATION:
            self._read_message(kind, record["data"])
            return "conversation"
        if kind in _BOOKKEEPING:
            return "bookkeeping"
        return "unknown"

    def _read_message(self, kind: str, message: JsonObject) -> None:
        blocks = [(block["kind"], block["data"]) for block in message["content"]]
        texts = [data for block_kind, data in blocks if block_kind == "text"]
        tool_uses = [data for block_kind, data in blocks if block_kind == "toolUse"]
        results = [data for block_kind, data in blocks if block_kind == "toolResult"]
        message_id = str(message.get("message_id") or "")
        text = "\n".join(texts)
        if kind == "Prompt":
            self._read_time(message.get("meta") or {})
            self._turns.said(message_id, text)
        elif kind == "AssistantMessage":
            self._turns.reply(text, turn_after(tool_uses))
        for use in tool_uses:
            self._turns.called(use["toolUseId"], use["name"], use.get("input"))
        for result in results:
            self._read_result(result, message.get("results") or {})
        if kind == "ToolResults":
            for notice in texts:
                for words in steering_messages(notice):
                    self._turns.said(message_id, words, "mid-turn")

    def _read_time(self, meta: JsonObject) -> None:
        seconds = meta.get("timestamp")
        if seconds:
            self._recorder.at(clock.stamp(seconds))

    def _read_result(self, result: JsonObject, outcomes: JsonObject) -> None:
        call_id = result["toolUseId"]
        outcome = outcomes.get(call_id) or {}
        parts = [part.get("data") for part in result.get("content") or []]
        if outcome.get("result") == "Cancelled" and not is_rejection(text_of(parts)):
            self._recorder.refused(call_id, by_person=False)
            self._recorder.interrupted()
        else:
            self._turns.result_in_parts(call_id, parts, failed=result.get("status") == "error")
