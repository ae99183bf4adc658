"""The queue of messages typed during a turn.

Depending on the version, a queued message comes again as a prompt, as an attachment, or not at all. It is kept at
first sight, and withdrawn if the person takes it back. Its second appearance leaves only a marker, by which a fork
(which copies that one alone) is known to hold nothing new.
"""

from memkit.hosts.claude_code.prompts import opens_like_command, persons_words
from memkit.hosts.claude_code.state import Recorded, State, Waiting
from memkit.text.digests import digest
from memkit.transcripts.recorder import Recorder, Via, clean_message

_MAX_MESSAGES = 20


def _words_of(text: str) -> str:
    return clean_message(persons_words(text).words)


class Queue:
    def __init__(self, state: State, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder

    def enqueue(self, text: str, time: object) -> None:
        """A message queued between turns is not recorded yet. Only its prompt tells whether a script sent it."""
        words = _words_of(text)
        message = Waiting(f"queued {time} {words}", words, self._state.busy)
        self._state.waiting.append(message)
        del self._state.waiting[:-_MAX_MESSAGES]
        if message.mid_turn and not opens_like_command(words):
            self._record(message)

    def _pop(self, text: str) -> Waiting | None:
        """The message with this text, or the first where the record gives none."""
        waiting = self._state.waiting
        for message in waiting:
            if not text or message.words == _words_of(text):
                waiting.remove(message)
                return message
        return None

    def dequeue(self) -> None:
        self._pop("")

    def hand_over(self, text: str) -> None:
        """The agent gets a message mid-turn. That shows that one like `/tmp is full` was not a slash command."""
        message = self._pop(text)
        if message and (not message.mid_turn or opens_like_command(message.words)):
            self._record(message)

    def take_back(self, text: str) -> None:
        if message := self._pop(text):
            self._withdraw(message)

    def take_all_back(self) -> None:
        """The host's own notifications, which have no words, stay in the queue."""
        for message in [message for message in self._state.waiting if message.words]:
            self._state.waiting.remove(message)
            self._withdraw(message)

    def record_answered(self) -> None:
        """The agent has begun a turn, so it has what was queued before that."""
        for message in [message for message in self._state.waiting if not message.mid_turn]:
            self._state.waiting.remove(message)
            self._record(message)

    def _record(self, message: Waiting) -> None:
        state = self._state
        if ref := self._recorder.said(message.key, message.words, "mid-turn", sender=state.sender):
            state.recorded.append(Recorded(digest(message.words), ref))
            del state.recorded[:-_MAX_MESSAGES]

    def _withdraw(self, message: Waiting) -> None:
        ref = self._recorder.withdrawn(message.key)
        self._state.recorded = [recorded for recorded in self._state.recorded if recorded.ref != ref]

    def deliver(self, key: str, words: str, via: Via, command: str) -> None:
        """Record words that reached the agent, or only a marker if they were recorded from the queue."""
        earlier = self._take(words)
        if earlier:
            self._recorder.delivered(key, of=earlier.ref)
        else:
            self._recorder.said(key, words, via, sender=self._state.sender, context=command)

    def _take(self, words: str) -> Recorded | None:
        """Take these words out of the queue. Returns their record, if they have one."""
        state = self._state
        if not state.waiting and not state.recorded:
            return None
        cleaned = clean_message(words)
        state.waiting = [message for message in state.waiting if message.words != cleaned]
        words_digest = digest(cleaned)
        for message in state.recorded:
            if message.words_digest == words_digest:
                state.recorded.remove(message)
                return message
        return None
