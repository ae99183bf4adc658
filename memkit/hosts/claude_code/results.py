"""The results of Claude Code's tool calls. Rejections and answers among them hold the person's words."""

import re

from memkit.hosts.claude_code.prompts import without_inserts
from memkit.hosts.claude_code.state import State
from memkit.text.jsontext import JsonObject
from memkit.transcripts.progress import CallKind, OpenCall
from memkit.transcripts.recorder import SAID_CHARS, Recorder
from memkit.transcripts.source import text_of

# Older transcripts mark these only by their wording.
_REJECTED = "The user doesn't want to"
_DENIED = ("<tool_use_error>", "Hook ", "PreToolUse:", "Permission to")
_FEEDBACK_OPENINGS = ("the user said:\n", "reason for the rejection: ")
_FEEDBACK_TRAILER = "\n\nNote: The user's next message"
_CLARIFYING = "The user wants to clarify these questions"
_QUESTION_AND_ANSWER = r'"([^"]*)"="(.*?)"(?=, "|\. You can|\.?$)'


def read_error(record: JsonObject, block: JsonObject, key: str, recorder: Recorder, state: State) -> None:
    call_id = block.get("tool_use_id", "")
    text = text_of(block.get("content"))
    if text.startswith(_REJECTED) or record.get("userFeedback"):
        context = recorder.refused(call_id, by_person=True)
        feedback = text_of(record.get("userFeedback")) or _feedback_in(text)
        if record.get("userFeedback") or record.get("toolDenialByPerson"):
            state.see_person()
        if not feedback.lstrip().startswith(_CLARIFYING):
            words = without_inserts(feedback)
            recorder.said(f"{key} {call_id}", words, "rejection", sender=state.sender, context=context)
    elif record.get("toolDenialKind") or text.startswith(_DENIED):
        recorder.refused(call_id, by_person=False)
    else:
        recorder.failed(call_id, text)


def read_success(record: JsonObject, block: JsonObject, key: str, recorder: Recorder, state: State) -> None:
    call_id = block.get("tool_use_id", "")
    call = recorder.progress.calls.get(call_id)
    outcome = record.get("toolUseResult")
    if not isinstance(outcome, dict):
        outcome = {}
    kind = _kind_of(call, outcome)
    if kind == "question":
        _read_answers(outcome, text_of(block.get("content")), key, recorder, state)
    elif kind == "plan":
        plan = text_of(outcome.get("plan"))
        if call and not plan:
            plan = call.text
        recorder.plan_approved(plan)
    recorder.succeeded(call_id)


def _kind_of(call: OpenCall | None, outcome: JsonObject) -> CallKind | None:
    """A result whose call was not seen is known by its shape."""
    if call:
        return call.kind
    if "questions" in outcome and "answers" in outcome:
        return "question"
    if "plan" in outcome and "isAgent" in outcome:
        return "plan"
    return None


def _feedback_in(text: str) -> str:
    for opening in _FEEDBACK_OPENINGS:
        if opening in text:
            stated = text.partition(opening)[2]
            return stated.partition(_FEEDBACK_TRAILER)[0]
    return ""


def _read_answers(outcome: JsonObject, text: str, key: str, recorder: Recorder, state: State) -> None:
    answers = outcome.get("answers")
    if not isinstance(answers, dict):  # early versions have only the sentence
        answers = dict(re.findall(_QUESTION_AND_ANSWER, text[:SAID_CHARS], re.DOTALL))
    annotations = outcome.get("annotations") or {}
    for number, (question, answer) in enumerate(answers.items()):
        annotation = annotations.get(question) or {}
        words = text_of([answer, annotation.get("notes")])
        context = _with_chosen_options(question, text_of(answer), outcome.get("questions"))
        state.see_person()
        recorder.said(f"{key} answer {number}", words, "answer", sender=state.sender, context=context)


def _objects_in(listed: object) -> list[JsonObject]:
    if not isinstance(listed, list):
        return []
    return [one for one in listed if isinstance(one, dict)]


def _with_chosen_options(question: str, answer: str, asked: object) -> str:
    """An answer holds only the labels of the options that were chosen. Their descriptions say what they mean."""
    options = []
    for one in _objects_in(asked):
        if one.get("question") == question:
            options += _objects_in(one.get("options"))
    chosen = [option for option in options if f", {option.get('label')}, " in f", {answer}, "]
    described = [
        f"Chosen: {option['label']}: {option['description']}" for option in chosen if option.get("description")
    ]
    if passed_over := [text_of(option.get("label")) for option in options if option not in chosen]:
        described.append(f"Not chosen: {'; '.join(passed_over)}")
    return " ".join([question, *described])
