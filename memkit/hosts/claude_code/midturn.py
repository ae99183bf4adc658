"""The queue of messages typed during a turn.

Depending on the version, a queued message comes again as a prompt, as an attachment, or not at all. It is kept at
first sight. Its second appearance leaves only a marker, by which a fork (which copies that one alone) is known to hold
nothing new.
"""

from memkit.hosts.claude_code.prompts import persons_words
from memkit.hosts.claude_code.state import Recorded, State, Waiting
from memkit.text.digests import digest
from memkit.text.redact import clean
from memkit.transcripts.recorder import SAID_CHARS, Recorder, Via

_MAX_RECORDED = 20


class Queue:
    def __init__(self, state: State, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder

    def enqueue(self, text: str, time: object) -> None:
        words = clean(persons_words(text).words, SAID_CHARS)
        self._state.waiting.append(Waiting(f"queued {time} {words}", words))
        if self._state.busy:
            self.record_waiting()

    def dequeue(self) -> None:
        """The prompt follows, and says whether a person or a script wrote it."""
        if self._state.waiting:
            self._state.waiting.pop(0)

    def record_waiting(self) -> None:
        state = self._state
        for message in state.waiting:
            ref = self._recorder.said(message.key, message.words, "mid-turn", headless=state.headless)
            if ref:
                state.recorded.append(Recorded(digest(message.words), ref))
                del state.recorded[:-_MAX_RECORDED]
        state.waiting.clear()

    def deliver(self, key: str, words: str, via: Via, command: str) -> None:
        """Record words that reached the agent, or only a marker if they were recorded from the queue."""
        earlier = self._take(words)
        if earlier:
            self._recorder.delivered(key, of=earlier.ref)
        else:
            self._recorder.said(key, words, via, headless=self._state.headless, context=command)

    def _take(self, words: str) -> Recorded | None:
        """Take these words out of the queue. Returns their record, if they have one."""
        state = self._state
        if not state.waiting and not state.recorded:
            return None
        cleaned = clean(words, SAID_CHARS)
        state.waiting = [message for message in state.waiting if message.words != cleaned]
        words_digest = digest(cleaned)
        for message in state.recorded:
            if message.words_digest == words_digest:
                state.recorded.remove(message)
                return message
        return None
