"""A question that the agent put to the person, and what their answer means."""

from typing import NamedTuple

from memkit.text.jsontext import JsonObject
from memkit.text.redact import clean
from memkit.transcripts.action import text_in

_QUESTION_CHARS = 200  # leaves room for the chosen option in an item's context
_OPTION_CHARS = 200


class Question(NamedTuple):
    text: str
    options: dict[str, str]  # the whole text of each, by the name that an answer gives it

    def context_of(self, answer: str) -> str:
        option = self.options.get(clean(answer, _OPTION_CHARS))
        if option:
            return f"{self.text} Chosen option: {option}"
        return self.text


def read_question(row: JsonObject) -> Question:
    """Secrets are taken out, since a question is stored while it waits for its answer."""
    options = {}
    for option in row.get("options") or []:
        if isinstance(option, str):
            option = {"title": option}
        title = text_in(option, "title", "label", "name")
        whole = ": ".join(filter(None, [title, text_in(option, "description")]))
        for name in filter(None, [title, text_in(option, "optionId", "id")]):
            options[clean(name, _OPTION_CHARS)] = clean(whole, _OPTION_CHARS)
    return Question(clean(text_in(row, "question"), _QUESTION_CHARS), options)
