"""The sessions of versions before 0.0.342: one JSON document each, with the messages as the model got them."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memkit.folder import files
from memkit.hosts.copilot_cli import HOST
from memkit.text import jsontext
from memkit.text.clock import Deadline
from memkit.text.jsontext import JsonObject
from memkit.transcripts.prompts import without_tags
from memkit.transcripts.source import MAX_RECORD_BYTES, ODD_RECORD, Batch, Source, text_of

if TYPE_CHECKING:
    from memkit.transcripts.progress import Progress
    from memkit.transcripts.recorder import Recorder

_INSERTS = ("current_datetime", "reminder", "system_reminder")


def _as_events(message: JsonObject) -> Iterator[tuple[str, JsonObject]]:
    """The type and data of each event that a later version would have written for this message."""
    text = text_of(message.get("content"))
    if message["role"] == "user":
        yield "user.message", {"content": without_tags(text, *_INSERTS)}
    elif message["role"] == "tool":
        yield "tool.execution_complete", {"toolCallId": message["tool_call_id"], "success": True}
    elif message["role"] == "assistant":
        calls = message.get("tool_calls") or []
        yield "assistant.message", {"content": text, "toolRequests": calls}
        for call in calls:
            tool, given = call["function"]["name"], call["function"]["arguments"]
            yield "tool.execution_start", {"toolCallId": call["id"], "toolName": tool, "arguments": given}


class Document(Source):
    host = HOST.name

    def __init__(self, path: str, status: os.stat_result) -> None:
        """The file is named `session_ID_TIME.json`."""
        name = os.path.basename(path).removesuffix(".json").removeprefix("session_")
        super().__init__(path, name.partition("_")[0], status)

    def continues(self, progress: "Progress") -> bool:
        return False  # it is replaced whole on each save

    def read(self, recorder: "Recorder", deadline: Deadline) -> Batch:
        if self.size > MAX_RECORD_BYTES:
            self.warn(f"skipped a session of over {MAX_RECORD_BYTES:,} bytes")
            return Batch(0, finished=True)
        try:
            document = jsontext.loads(files.read_utf8(self.path))
            messages = list(document["chatMessages"])
        except ODD_RECORD:
            self.warn("skipped a file that is not a session in valid JSON")
            return Batch(self.size, finished=True)
        recorder.at(document.get("startTime"))
        self._read_messages(messages, recorder)
        recorder.settle()
        return Batch(self.size, finished=True)

    def _read_messages(self, messages: list[JsonObject], recorder: "Recorder") -> None:
        from memkit.hosts.copilot_cli.records import Records

        records = Records(self.session, recorder)
        for number, message in enumerate(messages):
            try:
                for part, (kind, data) in enumerate(_as_events(message)):
                    event = {"type": kind, "data": data, "id": f"{self.session} {number} {part}"}
                    recorder.progress.count_record(records.read(event))
            except ODD_RECORD:
                recorder.progress.count_record("unknown")
        records.read({"type": "session.shutdown"})
