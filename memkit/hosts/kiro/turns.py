"""What Kiro's engines have in common: how a turn is reported, and keys that survive a copy between stores."""

from typing import Literal

from memkit.folder import files
from memkit.hosts.kiro import HOST
from memkit.hosts.kiro.prompts import INTERRUPTIONS, REJECTIONS, persons_words
from memkit.text import jsontext
from memkit.text.digests import digest
from memkit.transcripts.recorder import RUN_MARK, Recorder, Turn, Via
from memkit.transcripts.source import text_of

Engine = Literal["classic", "v2", "v3"]

_TWIN_ENGINES: dict[Engine, Engine] = {"v2": "v3", "v3": "v2"}
_MAX_STARTED_CALLS = 50


def read_metadata(path: str) -> jsontext.JsonObject:
    """What is kept beside a log. It is empty if the file is missing or damaged."""
    data = files.read(path) or b"{}"
    try:
        return dict(jsontext.loads(data.decode("utf-8", "replace")))
    except (ValueError, TypeError):
        return {}


class Turns:
    def __init__(self, engine: Engine, recorder: Recorder) -> None:
        self._engine = engine
        self._recorder = recorder
        self._thread: str | None = None  # a digest of the first folder and of every prompt so far
        self._step = 0  # of the agent, since the last prompt
        self._started_calls: list[str] = []
        if recorder.progress.reader_state:
            stored = jsontext.loads(recorder.progress.reader_state)
            self._thread = stored["thread"]
            self._step = stored["step"]
            self._started_calls = stored["started_calls"]

    def save(self) -> None:
        stored = {"thread": self._thread, "step": self._step, "started_calls": self._started_calls}
        self._recorder.progress.reader_state = jsontext.dumps(stored)

    def said(self, message_id: str, text: str, via: Via = "", *, headless: bool = False) -> None:
        """Forks keep message ids. A V3 copy of a V2 session may not, so it is known by its prompts and their order."""
        words = persons_words(text)
        if not words:
            return
        before = self._thread or self._recorder.progress.first_cwd
        self._thread = digest(f"{before} {words}")
        self._step = 0
        key = f"kiro {message_id or self._thread} {words}"
        ref = self._recorder.said(key, words, via, headless=headless or words.startswith(RUN_MARK))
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
        else:
            key = self._take_step_key(text)
        self._recorder.called(call_id, action, key)

    def result(self, call_id: str, output: str, *, failed: bool) -> None:
        if not failed:
            self._recorder.succeeded(call_id)
        elif output.removeprefix("Output:").lstrip().startswith(REJECTIONS):
            self._recorder.refused(call_id, by_person=True)
        else:
            self._recorder.failed(call_id, output)

    def result_in_parts(self, call_id: str, parts: list[object], *, failed: bool) -> None:
        """A result of V2 or Classic. A command that fails still has the status "success"."""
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

    def _take_step_key(self, text: str) -> str:
        """A key for the agent's next step that is the same in every copy of the conversation."""
        self._step += 1
        return f"kiro {self._thread} {self._step} {digest(text)}"


def turn_after(tool_uses: object) -> Turn:
    """In V2 and Classic, a reply that calls no tool ends the turn."""
    if tool_uses:
        return "goes on"
    return "ends"
