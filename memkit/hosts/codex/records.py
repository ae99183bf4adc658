"""The records of Codex's sessions, in its three formats.

Today's has an item for all that happens. Before it came events for messages, beside the model's own calls. The
oldest has only what the model saw, with no envelope.
"""

import re

from memkit.folder import files
from memkit.hosts.codex import calls, messages, rewinds
from memkit.hosts.codex.state import load_state
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.text.jsontext import JsonObject
from memkit.text.redact import clean
from memkit.transcripts.action import text_in
from memkit.transcripts.progress import RecordKind
from memkit.transcripts.recorder import Recorder

_BOOKKEEPING = ("compacted", "world_state", "token_usage_record", "inter_agent_communication_metadata")
_SKIPPED = tuple(f'"{kind}",'.encode() for kind in _BOOKKEEPING)
_REPEATED = b'"response_item",'
_TOKEN_COUNT = b'"event_msg","payload":{"type":"token_count"'
_HEAD_BYTES = 150  # of a line, which hold its type
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_QUESTION_TOOL = "request_user_input"
_FOLDER = r"<cwd>(.+?)</cwd>|Current working directory: (.+)"
_PLAN_CHARS = 20_000


def _text(content: object) -> str:
    if not isinstance(content, list):
        return text_in({"text": content}, "text")
    return "\n".join(filter(None, (text_in(block, "text") for block in content)))


class Records:
    def __init__(self, session: str, recorder: Recorder) -> None:
        self._session = session
        self._recorder = recorder
        self._state = load_state(session, recorder.progress)
        self._messages = messages.Messages(self._state, recorder)

    def save(self) -> None:
        self._state.save(self._recorder.progress)

    def can_skip(self, line: bytes) -> bool:
        if self._recorder.progress.ignored:
            return True
        from_type = line[:_HEAD_BYTES].partition(b'"type":')[2]
        if from_type.startswith(_REPEATED):
            return self._state.has_items
        return from_type.startswith((*_SKIPPED, _TOKEN_COUNT))

    def read(self, record: JsonObject) -> RecordKind:
        self._recorder.at(record.get("timestamp"))
        if "payload" not in record:
            return self._read_oldest(record)
        kind, payload = record["type"], record["payload"]
        if kind == "event_msg":
            return self._read_event(payload, record.get("ordinal"))
        if kind == "response_item":
            return self._read_call_or_output(payload)
        if kind == "session_meta":
            self._read_meta(payload)
        elif kind == "turn_context":
            self._read_place(payload.get("cwd"))
        elif kind == "retained_context":
            self._read_retained(payload)
        elif kind not in _BOOKKEEPING:
            return "unknown"
        return "bookkeeping"

    def _key(self, name: str) -> str:
        return f"{self._state.origin} {self._state.turn} {name}"

    def _read_place(self, cwd: object) -> None:
        """Only the session's first folder comes with a branch."""
        branch = ""
        if self._recorder.progress.first_cwd in (None, cwd):
            branch = self._state.branch
        self._recorder.place(self._session, cwd, branch)

    def _read_meta(self, meta: JsonObject) -> None:
        """In an older fork, the parent's `session_meta` comes next, and then a copy of the parent's records."""
        state = self._state
        state.origin = text_in(meta, "id") or state.origin
        if isinstance(meta.get("source"), dict) and "subagent" in meta["source"]:
            self._recorder.progress.ignored = True
        if state.sender == "person":
            state.sender = messages.sender_of_session(meta)
        if self._recorder.progress.first_cwd is not None:
            return
        state.rewound_to = rewinds.first_position(meta)
        state.branch = text_in(meta.get("git"), "branch")
        self._read_place(meta.get("cwd"))

    def _start_turn(self, event: JsonObject, ordinal: object) -> None:
        """A turn that is sent again after a rewind has a new id, and the position of the one that it replaces."""
        state = self._state
        state.turn = state.rewound_to or str(ordinal or event.get("turn_id") or "")
        state.rewound_to = ""
        state.trigger = text_in(event.get("turn_attribution"), "turn_trigger")
        state.is_open = True
        if state.turn:
            state.messages = 0

    def _read_event(self, event: JsonObject, ordinal: object) -> RecordKind:
        kind = event["type"]
        if kind == "item_completed":
            return self._read_item(event["item"])
        if kind == "user_message":
            self._state.has_items = False
            if event.get("kind") in (None, "plain"):
                self._messages.read(event["message"], "event", has_client=True)
            return "conversation"
        if kind == "agent_message":
            self._read_reply(event["message"])
            return "conversation"
        if kind == "patch_apply_end" and not self._state.has_items:  # the one record of a patch sent from JavaScript
            calls.read_change_item({**event, "id": event["call_id"]}, self._key(event["call_id"]), self._recorder)
        elif kind == "task_started":
            self._start_turn(event, ordinal)
        elif kind in ("task_complete", "turn_aborted"):
            self._end_turn(event)
        elif kind in ("entered_review_mode", "exited_review_mode"):
            self._read_review(event, entering=kind == "entered_review_mode")
        elif kind == "thread_goal_updated":  # within a turn, the agent may have set it
            is_typed = not (self._state.is_open or event.get("turnId"))
            self._messages.read_command("goal", text_in(event.get("goal"), "objective"), is_typed=is_typed)
        return "bookkeeping"

    def _end_turn(self, event: JsonObject) -> None:
        self._state.is_open = False
        if event["type"] == "turn_aborted":
            self._state.in_review = False
        if event.get("reason") == "interrupted":
            self._recorder.interrupted()
        self._recorder.turn_ended()

    def _read_review(self, review: JsonObject, *, entering: bool) -> None:
        self._state.in_review = entering
        if words := text_in(review.get("target"), "instructions"):
            self._messages.read_command("review", words, is_typed=True)

    def _read_reply(self, text: str) -> None:
        key = self._key(f"reply {self._state.messages} {digest(text)}")
        self._recorder.reply(key, text, "unknown")

    def _read_command(self, item: JsonObject) -> None:
        """The agent gives each command its folder, and so works in another project without moving the session."""
        own_folder = self._recorder.progress.cwd
        folder = calls.folder_of(item)
        is_elsewhere = bool(folder and own_folder) and not files.inside(folder, own_folder)
        if is_elsewhere:
            self._read_place(folder)
        calls.read_command_item(item, self._key(item["id"]), self._recorder)
        if is_elsewhere:
            self._read_place(own_folder)

    def _read_item(self, item: JsonObject) -> RecordKind:
        kind = item["type"]
        if kind == "UserMessage":
            self._state.has_items = True
            self._messages.read(_text(item["content"]), "item", has_client=bool(item.get("client_id")))
        elif kind == "AgentMessage":
            self._read_reply(_text(item["content"]))
        elif kind == "CommandExecution":
            self._read_command(item)
        elif kind == "FileChange":
            calls.read_change_item(item, self._key(item["id"]), self._recorder)
        elif kind == "Plan":
            self._state.plan = clean(item["text"], _PLAN_CHARS)
        elif kind in ("EnteredReviewMode", "ExitedReviewMode"):
            self._read_review(item, entering=kind == "EnteredReviewMode")
        else:
            return "bookkeeping"
        return "conversation"

    def _read_retained(self, retained: JsonObject) -> None:
        if retained.get("type") != "verified_answer":
            return
        for number, asked in enumerate(retained["questions"]):
            self._messages.read_answer(f"{retained['call_id']} answer {number}", asked["answer"], asked["question"])

    def _read_call_or_output(self, item: JsonObject) -> RecordKind:
        if self._state.has_items or item["type"] not in (*_CALLS, *_OUTPUTS):
            return "bookkeeping"
        call_id = item["call_id"]
        if item["type"] in _OUTPUTS:
            self._read_output(call_id, _text(item["output"]))
        elif item.get("name") == _QUESTION_TOOL:
            self._recorder.question_asked(call_id, self._key(call_id))
        else:
            action = calls.action_of_call(item, self._recorder.progress.cwd)
            self._recorder.called(call_id, action, self._key(call_id))
        return "conversation"

    def _read_output(self, call_id: str, output: str) -> None:
        call = self._recorder.progress.calls.get(call_id)
        if not call:
            return
        if call.kind != "question":
            calls.read_output(call_id, output, self._recorder)
            return
        self._recorder.succeeded(call_id)
        if output.startswith("{"):
            for number, given in enumerate(jsontext.loads(output)["answers"].values()):
                self._messages.read_answer(f"{call_id} answer {number}", "\n".join(given["answers"]), "")

    def _read_oldest(self, item: JsonObject) -> RecordKind:
        if "record_type" in item or item.get("type") == "reasoning":
            return "bookkeeping"
        if "type" not in item and "id" in item:
            self._read_meta(item)
            return "bookkeeping"
        if item["type"] in (*_CALLS, *_OUTPUTS):
            return self._read_call_or_output(item)
        if item["type"] != "message":
            return "unknown"
        text = _text(item["content"])
        if item["role"] == "assistant":
            self._read_reply(text)
        elif text.startswith("<environment_context>") and (folder := re.search(_FOLDER, text)):
            self._read_place(folder[1] or folder[2])
        elif item["role"] == "user":
            self._messages.read(text, "bare")
        return "conversation"
