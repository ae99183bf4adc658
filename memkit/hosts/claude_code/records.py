"""The records of Claude Code's transcripts, from version 1.0 on."""

from memkit.hosts.claude_code import HOST, PLAN_TOOL, results, senders
from memkit.hosts.claude_code.midturn import Queue
from memkit.hosts.claude_code.prompts import persons_words
from memkit.hosts.claude_code.skimming import BOOKKEEPING
from memkit.hosts.claude_code.state import load_state
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.text.jsontext import JsonObject
from memkit.transcripts.progress import RecordKind
from memkit.transcripts.recorder import Recorder, Turn, Via
from memkit.transcripts.source import text_of

_QUESTION_TOOL = "AskUserQuestion"
_INTERRUPTED = "[Request interrupted by user"
_PLAN_OPENING = "Implement the following plan:"
_PLAN_TRAILER = "\n\nIf you need specific details"


class Records:
    def __init__(self, session: str, recorder: Recorder) -> None:
        self._session = session
        self._recorder = recorder
        self._state = load_state(recorder.progress)
        self._queue = Queue(self._state, recorder)

    def save(self) -> None:
        self._state.save(self._recorder.progress)

    def read(self, record: JsonObject) -> RecordKind:
        kind = record["type"]
        if kind in BOOKKEEPING or record.get("isSidechain"):
            return "bookkeeping"
        self._recorder.at(record.get("timestamp"))
        if kind == "assistant":
            self._read_assistant(record)
            return "conversation"
        if kind == "user":
            self._read_user(record)
            return "conversation"
        if kind == "queue-operation":
            self._read_queue_operation(record)
        elif kind == "attachment":
            self._read_attachment(record)
        elif kind == "system":
            self._read_system(record)
        else:
            return "unknown"
        return "bookkeeping"

    def _key(self, record: JsonObject) -> str:
        return str(record.get("uuid") or f"{self._session} {digest(jsontext.dumps(record))}")

    def _read_assistant(self, record: JsonObject) -> None:
        message = record["message"]
        blocks = _blocks(message)
        if len(blocks) == 1 and isinstance(blocks[0], dict) and blocks[0].get("type") == "thinking":
            return
        self._queue.record_answered()
        self._recorder.place(self._session, record.get("cwd"), record.get("gitBranch"))
        stop_reason = message.get("stop_reason")
        self._state.busy = stop_reason in (None, "tool_use")
        key = self._key(record)
        calls = _of_type("tool_use", blocks)
        if len(calls) < len(blocks) and message.get("model") != "<synthetic>":
            self._recorder.reply(key, text_of(blocks), _turn(stop_reason, calls))
        for number, call in enumerate(calls):
            self._read_call(call, f"{key} call {number}")

    def _read_call(self, call: JsonObject, key: str) -> None:
        tool = str(call.get("name"))
        given = call.get("input") or {}
        if tool == PLAN_TOOL:
            self._recorder.plan_proposed(call["id"], text_of(given.get("plan")), key)
        elif tool == _QUESTION_TOOL:
            self._recorder.question_asked(call["id"], key)
        else:
            action = HOST.read_action(tool, given)
            if action.command or action.writes:
                self._recorder.called(call["id"], action, key)

    def _read_user(self, record: JsonObject) -> None:
        blocks = _blocks(record["message"])
        tool_results = _of_type("tool_result", blocks)
        if not tool_results:
            self._recorder.place(self._session, record.get("cwd"), record.get("gitBranch"))
            self._read_sender(record)
        for block in tool_results:
            if block.get("is_error"):
                results.read_error(record, block, self._key(record), self._recorder, self._state)
            else:
                results.read_success(record, block, self._key(record), self._recorder, self._state)
        if tool_results and record.get("rowSource") in ("harness", "hook"):
            return
        if not senders.is_machine(record):
            self._read_prompt(record, blocks)

    def _read_sender(self, record: JsonObject) -> None:
        if senders.is_human(record):
            self._state.see_person()
        self._state.set_sender(senders.of_prompt(record))

    def _read_prompt(self, record: JsonObject, blocks: list[object]) -> None:
        kept = []
        command = ""
        for block in blocks:
            text = text_of(block)
            if text.startswith(_INTERRUPTED):
                self._recorder.interrupted()
                self._state.see_person()
                self._state.busy = False
            elif text and (record.get("planContent") or text.startswith(_PLAN_OPENING + "\n\n#")):
                plan = text.removeprefix(_PLAN_OPENING).partition(_PLAN_TRAILER)[0]
                self._recorder.plan_approved(text_of(record.get("planContent")) or plan)
                self._recorder.heard()
            elif text:
                self._state.busy = True
                words, command = persons_words(text, human=senders.is_human(record))
                if words:
                    kept.append(words)
        if command:
            self._recorder.heard()
        if not kept:
            return
        via: Via = ""
        if command:
            via = "command"
        self._queue.deliver(self._key(record), "\n".join(kept), via, command)

    def _read_queue_operation(self, record: JsonObject) -> None:
        operation = record.get("operation")
        text = text_of(record.get("content"))
        if operation == "enqueue":
            self._queue.enqueue(text, record.get("timestamp"))
        elif operation == "dequeue":
            self._queue.dequeue()
        elif operation == "popAll":
            self._queue.take_all_back()
        elif operation == "popOne":
            self._queue.take_back(text)
        else:
            self._queue.hand_over(text)

    def _read_attachment(self, record: JsonObject) -> None:
        attachment = record["attachment"]
        if attachment.get("type") != "queued_command" or senders.is_machine(attachment):
            return
        words, command = persons_words(text_of(attachment.get("prompt")), human=senders.is_human(attachment))
        if words and attachment.get("commandMode", "prompt") == "prompt":
            self._queue.deliver(self._key(record), words, "mid-turn", command)

    def _read_system(self, record: JsonObject) -> None:
        if record.get("subtype") in ("turn_duration", "stop_hook_summary"):
            self._recorder.turn_ended()
            self._state.busy = False


def _blocks(message: JsonObject) -> list[object]:
    content = message["content"]
    if isinstance(content, list):
        return content
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    raise TypeError("a message's content is neither text nor blocks")


def _of_type(kind: str, blocks: list[object]) -> list[JsonObject]:
    return [block for block in blocks if isinstance(block, dict) and block.get("type") == kind]


def _turn(stop_reason: object, calls: list[JsonObject]) -> Turn:
    if calls:
        return "goes on"
    if stop_reason is None:
        return "unknown"
    if stop_reason and stop_reason != "tool_use":
        return "ends"
    return "goes on"
