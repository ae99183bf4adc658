"""The messages to the agent in Codex's sessions, and who sent each."""

from memkit.hosts.codex import prompts
from memkit.hosts.codex.state import State
from memkit.text.digests import digest
from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import text_in
from memkit.transcripts.items import Sender
from memkit.transcripts.recorder import Recorder, Via

_SCRIPTED_TRIGGERS = ("exec", "queue")
_EDITORS = ("", "codex_vscode", "codex_cli_rs", "codex-tui", "codex_desktop", "Codex Desktop")
_NOTE_MARK = "user_note: "


def sender_of_session(meta: JsonObject) -> Sender:
    """Any program that drives Codex's server has the source `vscode`, so there the client's name decides."""
    source = meta.get("source", "cli")
    originator = text_in(meta, "originator")
    if source not in ("cli", "vscode") or originator == "codex_exec":
        return "script"
    if source == "vscode" and originator not in _EDITORS:
        return "app"
    return "person"


class Messages:
    def __init__(self, state: State, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder

    def _sender(self, *, has_client: bool) -> Sender:
        """A headless run can add turns to an interactive session, and the other way round."""
        state = self._state
        if not state.trigger:
            return state.sender
        if state.trigger in _SCRIPTED_TRIGGERS or not has_client:
            return "script"
        if state.trigger != "user" and not state.messages:
            return "script"
        if state.sender == "app":
            return "app"
        return "person"

    def _say(self, words: str, via: Via, sender: Sender, context: str = "") -> None:
        state = self._state
        state.messages += 1
        key = f"{state.origin} {state.turn} message {state.messages} {digest(words)}"
        self._recorder.said(key, words, via, sender=sender, context=context)

    def read(self, text: str, form: str, *, has_client: bool = False) -> None:
        """`form` names the kind of record that holds it."""
        state = self._state
        self._recorder.heard()
        text_digest = digest(text)
        earlier_form, _, earlier_digest = state.last_message.partition(" ")
        state.last_message = f"{form} {text_digest}"
        if earlier_digest == text_digest and earlier_form != form:  # the same message, recorded in a second way
            state.last_message = ""
            return
        if state.in_review:  # the reviewer's prompt
            return
        sender = self._sender(has_client=has_client)
        answers = prompts.answers_in(text)
        if answers is not None:
            for answer in answers:
                self._say(answer.words, "answer", sender, answer.question)
        elif words := prompts.persons_words(text):
            via: Via = ""
            if state.is_open and state.messages:
                via = "mid-turn"
            self._say(words, via, sender)
        elif sender != "script":
            self._read_approval(text.strip())

    def _read_approval(self, text: str) -> None:
        if text == prompts.PLAN_APPROVAL:
            self._recorder.plan_approved(self._state.plan)
        elif text.startswith(prompts.FRESH_PLAN_OPENING):
            self._recorder.plan_approved(text.partition("\n\n")[2])
        self._state.plan = ""

    def read_answer(self, key: str, answer: str, question: str) -> None:
        """The option that was picked, and on a line of its own any note that was typed."""
        words = "\n".join(line.removeprefix(_NOTE_MARK) for line in answer.split("\n"))
        sender = self._sender(has_client=True)
        self._recorder.said(f"{self._state.origin} {key}", words, "answer", sender=sender, context=question)

    def read_command(self, key: str, words: str, *, is_typed: bool) -> None:
        """What was given to `/review` or `/goal`."""
        sender: Sender = "script"
        if is_typed and self._state.trigger != "exec":
            sender = self._state.sender
        self._recorder.said(f"{self._state.origin} {key} {digest(words)}", words, "command", sender=sender)
