"""What Kiro's engines have in common: how a turn is reported, and keys that survive a copy between stores."""

from typing import Literal

from memkit.folder import files
from memkit.hosts.kiro import HOST, PROCESS_TOOLS
from memkit.hosts.kiro.prompts import INTERRUPTIONS, is_rejection, persons_words, rejection_reason
from memkit.hosts.kiro.questions import Question
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.transcripts.items import Sender
from memkit.transcripts.recorder import RUN_MARK, Recorder, Turn, Via
from memkit.transcripts.source import text_of

Engine = Literal["classic", "v2", "v3"]

_TWIN_ENGINES: dict[Engine, Engine] = {"v2": "v3", "v3": "v2"}
_MAX_STARTED_CALLS = 50


def read_metadata(path: str) -> jsontext.JsonObject:
    """What is kept beside a log. It is empty if the file is missing or damaged."""
    try:
        return dict(jsontext.loads(files.read_utf8(path)))
    except (ValueError, TypeError):
        return {}


class Turns:
    def __init__(self, engine: Engine, recorder: Recorder) -> None:
        self._engine = engine
        self._recorder = recorder
        self._thread: str | None = None  # a digest of the first folder and of every prompt so far
        self._step = 0  # of the agent, since the last prompt
        self._started_calls: list[str] = []
        self._headless = False  # whether a program wrote the last prompt
        self._questions: dict[str, Question] = {}  # by call, until they are answered
        self._refusals: dict[str, str] = {}  # what each call refused since the last prompt would have done
        if recorder.progress.reader_state:
            stored = jsontext.loads(recorder.progress.reader_state)
            self._thread = stored["thread"]
            self._step = stored["step"]
            self._started_calls = stored["started_calls"]
            self._headless = stored.get("headless", False)
        if recorder.progress.reader_words:
            words = jsontext.loads(recorder.progress.reader_words)
            self._questions = {call_id: Question(*fields) for call_id, fields in words["questions"].items()}
            self._refusals = words["refusals"]

    def save(self) -> None:
        stored = {
            "thread": self._thread,
            "step": self._step,
            "started_calls": self._started_calls,
            "headless": self._headless,
        }
        self._recorder.progress.reader_state = jsontext.dumps(stored)
        self._recorder.progress.reader_words = ""
        if self._questions or self._refusals:
            words = {"questions": self._questions, "refusals": self._refusals}
            self._recorder.progress.reader_words = jsontext.dumps(words)

    @property
    def _sender(self) -> Sender:
        if self._headless:
            return "script"
        return "person"

    def said(self, message_id: str, text: str, via: Via = "", *, headless: bool = False, context: str = "") -> None:
        """Forks keep message ids. A V3 copy of a V2 session may not, so it is known by its prompts and their order."""
        words = persons_words(text)
        if not words:
            return
        before = self._thread or self._recorder.progress.first_cwd
        self._thread = digest(f"{before} {words}")
        self._step = 0
        key = f"kiro {message_id or self._thread} {words}"
        self._headless = headless or words.startswith(RUN_MARK)
        self._refusals.clear()
        ref = self._recorder.said(key, words, via, sender=self._sender, context=context)
        if ref and self._engine in _TWIN_ENGINES:
            twin = digest(f"{_TWIN_ENGINES[self._engine]} {self._thread}")
            self._recorder.delivered(f"{self._engine} {self._thread}", of=ref, twin=twin)

    def reply(self, text: str, turn: Turn, message_id: str = "") -> None:
        if text.startswith(INTERRUPTIONS):
            self._recorder.interrupted()
        elif message_id:
            self._recorder.reply(f"kiro {message_id} reply", text, turn)
        elif text.strip():
            self._recorder.reply(self._take_step_key(text), text, turn)

    def called(self, call_id: str, tool: str, given: object, message_id: str = "") -> None:
        action = HOST.read_action(tool, given)
        text = action.command or "".join(write.path for write in action.writes)
        if not text or call_id in self._started_calls:  # V3 may write a row for each state of a call
            return
        self._started_calls.append(call_id)
        del self._started_calls[:-_MAX_STARTED_CALLS]
        if message_id:
            key = f"kiro {message_id} {call_id}"
        elif tool in PROCESS_TOOLS:  # not counted as a step, since stored refs depend on the count
            key = f"kiro {self._thread} {self._step} process {digest(text)}"
        else:
            key = self._take_step_key(text)
        self._recorder.called(call_id, action, key)

    def asked(self, call_id: str, question: Question) -> None:
        self._questions[call_id] = question

    def is_question(self, call_id: str) -> bool:
        return call_id in self._questions

    def answered(self, call_id: str, answer: str) -> None:
        """The answer is empty if the question was dismissed."""
        question = self._questions.pop(call_id, Question("", {}))
        self._said_within_turn(f"answer {question.text}", answer, "answer", question.context_of(answer))

    def refused(self, call_id: str, *, by_person: bool) -> str:
        """Returns what the call would have done. V3 tells of one refusal in up to three rows."""
        action = self._recorder.refused(call_id, by_person=by_person)
        if action:
            self._refusals[call_id] = action
        return self._refusals.get(call_id, "")

    def not_run(self, call_id: str, error: str) -> None:
        """A call that ended with a message from Kiro. A command's own output is never taken for the person's words."""
        if is_rejection(error):
            action = self.refused(call_id, by_person=True)
            self._said_within_turn("rejection", rejection_reason(error), "rejection", action)
        else:
            self._recorder.failed(call_id, error)

    def result(self, call_id: str, output: str, *, failed: bool) -> None:
        if failed:
            self._recorder.failed(call_id, output)
        else:
            self._recorder.succeeded(call_id)

    def result_in_parts(self, call_id: str, parts: list[object], *, failed: bool) -> None:
        """A result of V2 or Classic. A command that fails still has the status "success"."""
        if failed and all(isinstance(part, str) for part in parts):
            self.not_run(call_id, text_of(parts).strip())
            return
        texts = []
        for part in parts:
            if isinstance(part, dict):
                exit_code = str(part.get("exit_status", 0)).rpartition(" ")[2]
                if exit_code != "0":
                    failed = True
                texts += [text_of(part.get("stdout")), text_of(part.get("stderr"))]
            else:
                texts.append(text_of(part))
        self.result(call_id, "\n".join(texts).strip(), failed=failed)

    def _said_within_turn(self, occasion: str, text: str, via: Via, context: str) -> None:
        """These words are no prompt, so the keys of what follows do not depend on them."""
        words = persons_words(text)
        if words:
            key = f"kiro {self._thread or self._recorder.progress.first_cwd} {occasion} {words}"
            self._recorder.said(key, words, via, sender=self._sender, context=context)

    def _take_step_key(self, text: str) -> str:
        """A key for the agent's next step that is the same in every copy of the conversation."""
        self._step += 1
        return f"kiro {self._thread} {self._step} {digest(text)}"


def turn_after(tool_uses: object) -> Turn:
    """In V2 and Classic, a reply that calls no tool ends the turn."""
    if tool_uses:
        return "goes on"
    return "ends"
