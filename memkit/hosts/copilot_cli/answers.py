"""The person's answers to a question, which Copilot CLI puts as a form with a JSON Schema."""

from typing import NamedTuple

from memkit.text.jsontext import JsonObject
from memkit.transcripts.action import text_in
from memkit.transcripts.source import text_of


class Answer(NamedTuple):
    words: str
    context: str  # the question, the field's title, and the text of each option that was chosen


def _option_titles(field: JsonObject) -> dict[str, str]:
    """By the value that stands for each in an answer. A field that takes several has them under `items`."""
    choice = field.get("items") or field
    titles = dict(zip(choice.get("enum") or [], choice.get("enumNames") or [], strict=False))
    for option in choice.get("oneOf") or choice.get("anyOf") or []:
        titles[text_in(option, "const")] = text_in(option, "title")
    return titles


def read(response: JsonObject) -> list[Answer]:
    """One for each field of the form. It has no words if the field is a number or a tick."""
    question = text_in(response, "message", "question")
    given = response.get("content")
    if not isinstance(given, dict):
        return [Answer(text_in(response, "answer"), question)]
    fields = (response.get("requestedSchema") or {}).get("properties") or {}
    answers = []
    for name, value in given.items():
        words = text_of(value)
        field = fields.get(name) or {}
        titles = _option_titles(field)
        chosen = [f"Chosen: {titles[line]}" for line in words.split("\n") if titles.get(line)]
        answers.append(Answer(words, " ".join([question, text_in(field, "title"), *chosen])))
    return answers
