"""What a hook is told and what it answers, in the same terms for every host."""

from __future__ import annotations

import os
from typing import Any

from memkit import hosts
from memkit.text import clip
from memkit.text.clock import Deadline
from memkit.transcripts.action import text_in

CAPTURE_SECONDS = 1.0  # with start-up and the brief, a session start stays under 1.5 s


class Event:
    def __init__(self, host: str, name: str, payload: dict[str, Any]) -> None:
        self.host = host
        self.name = name
        self.deadline = Deadline(CAPTURE_SECONDS)
        self.cwd = text_in(payload, "cwd").replace("\0", "")[:4096] or os.getcwd()
        self.session = text_in(payload, "session_id")[:200]
        self.source = text_in(payload, "source")  # why a session starts
        self.transcript = text_in(payload, "transcript_path").replace("\0", "")
        self.subagent = text_in(payload, "agent_id")[:100]
        self.prompt = text_in(payload, "prompt")
        self.action = hosts.load(host).read_action(text_in(payload, "tool_name"), payload.get("tool_input"))
        self.attended = not self.subagent  # a person is at the other end
        self.continuing = payload.get("stop_hook_active") is True
        # What differs between hosts, for their adapters to set:
        self.size = clip.units  # how text is measured against the host's limit
        self.may_repeat = ""  # where a session start can fire twice, what the two have in common
        self.tools_carry_context = True
        self.hook_can_ask = True

    @property
    def session_key(self) -> str:
        """Names the session's state between hooks. Without a session id, the folder has to do."""
        return self.session or f"{self.host} {self.cwd}"

    @property
    def live_key(self) -> str:
        """A subagent has a context of its own, and so a state of its own."""
        return f"{self.session_key} {self.subagent}".strip()


class Reply:
    def __init__(self, *, context: str = "", notice: str = "", stop: str = "", reason: str = "") -> None:
        self.stop = stop  # block or ask
        self.reason = reason
        self.context = context  # for the model
        self.notice = notice  # for the person
