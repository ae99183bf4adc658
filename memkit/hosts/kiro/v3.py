"""The V3 store: `sessions/<bucket>/sess_<uuid>/messages.jsonl`."""

from __future__ import annotations

import os
from typing import Any

from memkit.hosts.kiro import turns
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import Source, text_of

_BOOKKEEPING = frozenset(
    """turn_start pending_interaction tombstone session_start ContextualHookInvoked sub_agent_start sub_agent_complete
    agent_note steering_inclusion usage_summary session_event session_metadata""".split()
)


class Log(Source):
    host = "kiro"

    def begin(self, recorder: Recorder) -> None:
        about = turns.metadata(os.path.join(os.path.dirname(self.path), "session.json"))
        own = about.get("id") or self.session
        forked = about.get("createdReason") in ("rewind", "tangent", "fork") or about.get("forkedAtMessageId")
        if about.get("rootConversationId") not in (None, own) and not forked:
            recorder.state["ignored"] = True  # a sub-agent or a workflow step
        folders = about.get("workspacePaths") or about.get("rootPaths")
        recorder.at(recorder.state.get("time") or about.get("createdAt"))
        recorder.place(self.session, folders[0] if isinstance(folders, list) else "")

    def record(self, record: dict[str, Any], recorder: Recorder) -> bool | None:
        row = record.get("payload") or record  # early files have flat rows
        kind = row.get("type") or row.get("role")
        recorder.at(record.get("timestamp"))
        call = str(row.get("toolCallId"))
        if kind == "user":
            self._user(str(record.get("id") or ""), row, recorder)
        elif kind == "assistant":
            if row.get("operationType") in (None, "Say", "Print"):
                turns.reply(recorder, text_of(row["content"]), None)
        elif kind == "tool_call":
            turns.call(recorder, call, row.get("toolName", ""), row.get("args"))
            if row.get("status") == "denied":  # by a policy or a hook, unless another row says that the person did it
                recorder.refused(call, by_person=False)
        elif kind == "tool_result":
            output = text_of(row.get("content"))
            status = output.rpartition("Exit Code: ")[2].strip() if "Exit Code: " in output[-30:] else "0"
            turns.result(recorder, call, output, failed=row.get("success") is False or status != "0")
        elif kind == "interaction_resolved":
            if row.get("selectedOption") in ("reject", "always-reject"):
                recorder.refused(call, by_person=True)
        elif kind == "turn_end":
            recorder.turn_ended()
            if row.get("stopReason") == "cancelled":
                recorder.interrupted()
        else:
            return None if kind in _BOOKKEEPING else False
        return True

    def _user(self, id: str, row: dict[str, Any], recorder: Recorder) -> None:
        marks = (row.get("_meta") or {}).get("kiro") or {}
        source = row.get("source")
        if source != "hook" and not (marks.get("syntheticUserMessageReason") or marks.get("notification")):
            text = text_of(marks.get("displayText") or row["content"])
            turns.said(recorder, "v3", id, text, "mid-turn" if source == "steer" else "", headless=source == "api")
