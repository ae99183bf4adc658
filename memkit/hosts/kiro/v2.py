"""The V2 store: `sessions/cli/<uuid>.jsonl`."""

from __future__ import annotations

from typing import Any

from memkit.hosts.kiro import turns
from memkit.text import clock
from memkit.transcripts.recorder import Recorder
from memkit.transcripts.source import Source


class Log(Source):
    host = "kiro"

    def begin(self, recorder: Recorder) -> None:
        about = turns.metadata(self.path.removesuffix("l"))
        # Ordinary sessions give "subagent" as their reason too, so only a parent marks a child.
        if about.get("parent_session_id") and about.get("session_created_reason") != "rewind":
            recorder.state["ignored"] = True
        recorder.at(recorder.state.get("time") or about.get("created_at"))
        recorder.place(self.session, about.get("cwd"))

    def record(self, record: dict[str, Any], recorder: Recorder) -> bool | None:
        kind = record["kind"]
        if kind not in ("Prompt", "AssistantMessage", "ToolResults"):
            return None if kind in ("Compaction", "Clear", "ResetTo", "CancelledPrompt") else False
        data = record["data"]
        blocks: dict[str, list[Any]] = {"text": [], "toolUse": [], "toolResult": []}
        for block in data["content"]:
            blocks.get(block["kind"], []).append(block["data"])
        id, text = str(data.get("message_id") or ""), "\n".join(blocks["text"])
        if kind == "Prompt":
            if seconds := (data.get("meta") or {}).get("timestamp"):
                recorder.at(clock.stamp(seconds))
            turns.said(recorder, "v2", id, text)
        elif kind == "AssistantMessage":
            turns.reply(recorder, text, not blocks["toolUse"])
        for use in blocks["toolUse"]:
            turns.call(recorder, use["toolUseId"], use["name"], use.get("input"))
        for result in blocks["toolResult"]:
            self._result(result, (data.get("results") or {}).get(result["toolUseId"]) or {}, recorder)
        for notice in blocks["text"] if kind == "ToolResults" else []:
            for message in turns.steered(notice):
                turns.said(recorder, "v2", id, message, "mid-turn")
        return True

    def _result(self, result: dict[str, Any], outcome: dict[str, Any], recorder: Recorder) -> None:
        if outcome.get("result") == "Cancelled":
            recorder.refused(result["toolUseId"], by_person=False)
            recorder.interrupted()
        else:
            parts = [part.get("data") for part in result.get("content") or []]
            turns.shell_result(recorder, result["toolUseId"], parts, failed=result.get("status") == "error")
