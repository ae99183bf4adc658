"""Checking that a person really said what a note quotes."""

import re

from memkit.access.sessions import RankedItem
from memkit.access.view import View
from memkit.capture import ranking
from memkit.text import parts, words

MIN_WORDS = 4
_ASSENT = frozenset(
    """yep yup nope k y n go ahead continue proceed approved approve good great fine nice cool perfect right correct
    agreed agree sounds looks lgtm thank thx hi hello try private redacted recommended ja nein si oui non да нет
    好 的 是 对 继 续 は い""".split()
)
_LEAD_INS = frozenset("remember please ok okay also and oh btw".split())
_STATEMENT_END = r"[.!?;:](?:\s|$)|[。！？：\n]"
_NUMBER = r"\d{1,2}[.)]\s"
_NUMBERED_ANSWER = rf"(?<!\S){_NUMBER}.+?(?=\s{_NUMBER}|[.!?]\s|\n|$)"


def _long_enough(spoken: list[str]) -> bool:
    """Two characters of an unspaced script count as one word."""
    characters = sum(words.unspaced(word[0]) for word in spoken)
    return len(spoken) - characters / 2 >= MIN_WORDS


def _has_substance(spoken: list[str]) -> bool:
    return any(word not in words.STOP_WORDS and word not in _ASSENT and not word.isdigit() for word in spoken)


def _without_lead_ins(text: str) -> list[str]:
    return [word for word in words.words(text) if word not in _LEAD_INS]


def _is_whole_statement(quote: str, message: str) -> bool:
    """Whether it is all of the message, of a sentence, of a numbered answer, or of what follows a colon."""
    passages = parts.typed(message)
    sentences = [sentence for passage in passages for sentence in re.split(r"[.!?](?:\s|$)|\n", passage)]
    statements = [statement for passage in passages for statement in re.split(_STATEMENT_END, passage)]
    answers = [answer for passage in passages for answer in re.findall(_NUMBERED_ANSWER, passage)]
    return _without_lead_ins(quote) in map(_without_lead_ins, [*passages, *sentences, *statements, *answers])


def _messages_with(view: View, quote: str) -> list[RankedItem]:
    spoken = words.words(quote)
    if not _has_substance(spoken):
        return []
    ranking.refresh(view.memory)
    found = view.sessions.messages_with(" ".join(spoken))
    if _long_enough(spoken):
        return found
    return [item for item in found if _is_whole_statement(quote, item.text)]


def _is_the_persons(view: View, item: RankedItem) -> bool:
    settings = view.settings
    if item.kind == "said" or settings.learn_from_headless:
        return True
    return item.from_app and bool(settings.learn_from_apps or view.sessions.shows_person(item.session))


def sources(view: View, quote: str) -> list[RankedItem]:
    """The messages that bear this quote out: the running session's first, then the newest."""
    found = [item for item in _messages_with(view, quote) if _is_the_persons(view, item)]
    return sorted(found, key=lambda item: item.session != view.session)


def why_not(view: View, quote: str) -> str:
    """Why `sources` found no message for this quote."""
    spoken = words.words(quote)
    if not _has_substance(spoken):
        return "it is mere assent; quote the words that state the point"
    if any(item.from_app for item in _messages_with(view, quote)):
        return (
            "it came through an app that a script may be driving. If the user types there, tell them that "
            "`learn_from_apps: true` in memkit's config.yaml says so"
        )
    if not _long_enough(spoken):
        return f"it is under {MIN_WORDS} words and not a whole sentence"
    return (
        "no captured message from the user has these words, unbroken and in this order. "
        "What they pasted, quoted or fenced does not count"
    )
