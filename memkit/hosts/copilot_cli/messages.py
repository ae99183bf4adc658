"""Whose words a `user.message` holds. That takes the records on both sides of it.

A headless prompt looks typed, and only the system message after it tells. So the first prompt of a run waits for that.
A stop hook's reason looks typed too, and only the hook's record before it tells.
"""

from typing import NamedTuple

from memkit.hosts.copilot_cli import prompts
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import text_in
from memkit.transcripts.items import Sender
from memkit.transcripts.recorder import Recorder, Via, clean_message
from memkit.transcripts.source import text_of

_HEADLESS = "non-interactive mode"
_HEADLESS_WITHIN_CHARS = 200  # further on come the person's own instructions
_BETWEEN_MESSAGES = "\n\n"  # where several that were queued arrive as one
_MAX_REASON_PARAGRAPHS = 200


class _Prompt(NamedTuple):
    key: str
    words: str
    via: Via


def _paragraph_digest(paragraph: str) -> str:
    return digest(paragraph.strip())


class Messages:
    def __init__(self, recorder: Recorder, user: Sender) -> None:
        self._user = user
        self._recorder = recorder
        stored = jsontext.loads(recorder.progress.reader_state or "{}")
        self._sender: Sender = stored.get("sender", user)
        self._sender_is_known: bool = stored.get("known", False)
        self._stop_reason: list[str] = stored.get("reason", [])  # a digest of each paragraph
        self._skill: str = stored.get("skill", "")  # the last that was invoked
        self._waiting = [_Prompt(*prompt) for prompt in jsontext.loads(recorder.progress.reader_words or "[]")]

    def save(self) -> None:
        stored = {"sender": self._sender, "known": self._sender_is_known, "reason": self._stop_reason}
        self._recorder.progress.reader_state = jsontext.dumps({**stored, "skill": self._skill})
        waiting = [prompt._replace(words=clean_message(prompt.words)) for prompt in self._waiting]
        self._recorder.progress.reader_words = jsontext.dumps(waiting)

    def run_begins(self) -> None:
        """A resumed session writes a system message only if it differs, so without one the sender stays the same."""
        self.release()
        self._sender_is_known = False
        self._stop_reason = []

    def read_system_message(self, data: JsonObject) -> None:
        opening = text_of(data.get("content"))[:_HEADLESS_WITHIN_CHARS]
        self._sender = self._user
        if _HEADLESS in opening:
            self._sender = "script"
        self.release()

    def release(self) -> None:
        """No system message is still to come for the prompts so far."""
        self._sender_is_known = True
        for prompt in self._waiting:
            self._recorder.said(prompt.key, prompt.words, prompt.via, sender=self._sender)
        self._waiting = []

    def read_skill(self, data: JsonObject) -> None:
        """This tells a skill's name from a path at the start of the next prompt."""
        self._skill = text_in(data, "name")

    def read_hook_end(self, data: JsonObject) -> None:
        reason = text_in(data.get("output"), "reason")
        if reason and data.get("hookType") in ("agentStop", "Stop"):
            paragraphs = reason.split(_BETWEEN_MESSAGES)[:_MAX_REASON_PARAGRAPHS]
            self._stop_reason = [*self._stop_reason, *map(_paragraph_digest, paragraphs)][-_MAX_REASON_PARAGRAPHS:]

    def _without_stop_reason(self, text: str) -> str:
        """A message that the person had queued may come before the reason, or be joined to it."""
        if not self._stop_reason:
            return text
        paragraphs = text.split(_BETWEEN_MESSAGES)
        kept = [paragraph for paragraph in paragraphs if _paragraph_digest(paragraph) not in self._stop_reason]
        if kept != paragraphs:
            self._stop_reason = []
        return _BETWEEN_MESSAGES.join(kept)

    def read_prompt(self, key: str, data: JsonObject) -> None:
        self._recorder.heard()
        if data.get("source") not in (None, "", "user") or data.get("isAutopilotContinuation"):
            return
        words = self._without_stop_reason(text_of(data["content"])).strip()
        if prompts.is_machine_written(words):
            return
        via: Via = ""
        if data.get("delivery") == "steering":
            via = "mid-turn"
        if self._skill and words.split()[:1] == [f"/{self._skill}"]:
            via = "command"
            words = words.removeprefix(f"/{self._skill}").strip()
        elif (arguments := prompts.command_arguments(words, text_in(data, "transformedContent"))) is not None:
            via = "command"
            words = arguments
        self._waiting.append(_Prompt(key, words, via))
        if self._sender_is_known:
            self.release()
