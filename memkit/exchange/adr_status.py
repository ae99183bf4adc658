"""What a decision record's status says. One that cannot be read is never taken for accepted."""

import re
from typing import NamedTuple

from memkit.exchange import adr_words, foreign, outline
from memkit.folder.kinds import Status

_RETIRED: tuple[Status, ...] = ("superseded", "archived")
_READ_CHARS = 500  # of a line
_EMOJI: dict[str, Status] = {"✅": "active", "✔": "active", "❌": "archived", "⛔": "archived", "🚧": "proposed"}
_STRUCK_OUT_OR_MARKUP = re.compile(
    r"~~.*?~~|<(?:s|del)>.*?</(?:s|del)>|^\W*\[ \].*|\[[xX]\]|\[![A-Z]+\]|</?\w+(?: [^<>]*)?/?>|:\w+:(?!\S)"
)
_BEFORE_THE_WORD = re.compile(r"^[\W\d_]*(?:(?:and|but|then|later|now|since|currently|status)\b\W*)*")
_AFTER_A_LONE_WORD = re.compile(r"\s*(?:$|[^\w\s\[]|\d{4}-|(?:by|on|in|as|por|pel[oa]|par|durch|von|da|door|przez)\b)")
_ARROW = re.compile(r"(?:→|[-=]+>)(?![^()]*\))")
_CLAUSE_END = re.compile(r"[,;(—–]|\. | - | but ")
_CHOICE = re.compile(r"[|/]| or ")
_IN_PART = re.compile(r"\W*(?:in part|partly|partially)")
_FILE_NAME = re.compile(r"[(/]([\w.-]+?)(?:\.(?:md|adoc|rst|html))?(?:#[\w-]*)?\)")


class _StatusWord(NamedTuple):
    status: Status
    stands_alone: bool  # it is not the first word of some other sentence, such as "Open questions remain"


def _opening_word(text: str) -> _StatusWord | None:
    found = adr_words.opening_status(_BEFORE_THE_WORD.sub("", text))
    if not found:
        return None
    status, rest = found
    stands_alone = bool(_AFTER_A_LONE_WORD.match(rest)) and not _IN_PART.match(rest)
    if status == "superseded" and not stands_alone:  # in several languages, the same word also means "supersedes"
        return None
    return _StatusWord(status, stands_alone)


def _of_line(line: str) -> _StatusWord | None:
    line = line[:_READ_CHARS]
    text = adr_words.folded(outline.plain(_STRUCK_OUT_OR_MARKUP.sub("", line)))
    if text in _EMOJI or text.removesuffix("\ufe0f") in _EMOJI:
        return _StatusWord(_EMOJI[text[0]], stands_alone=True)
    choices = {found.status for found in map(_opening_word, _CHOICE.split(text)) if found}
    if len(choices) > 1:  # a template's list of statuses, left as it was
        return None
    steps = [found for found in map(_opening_word, _ARROW.split(text)) if found]
    if not _opening_word(text) or text.endswith("?"):
        return None
    if steps and steps[-1].status == "active":
        for later in map(_opening_word, _CLAUSE_END.split(text)[1:]):
            if later and later.stands_alone and later.status in _RETIRED:
                return later
    return next(reversed(steps), None)


def of_banner(line: str) -> Status | None:
    """The status that a line with no label gives, as a banner does."""
    found = _of_line(line)
    if found and found.stands_alone:
        return found.status
    return None


def read(stated: str) -> Status | None:
    """From the text under the label, which may be a history of several lines."""
    lines = [line.strip() for line in stated.split("\n") if _STRUCK_OUT_OR_MARKUP.sub("", line).strip(" -*>")]
    if not lines:
        return None
    said: list[tuple[str, Status]] = []
    first = _of_line(lines[0])
    if first:
        said.append((lines[0], first.status))
    for line in lines[1:]:
        continues_a_sentence = line[0].islower()
        if not continues_a_sentence and (status := of_banner(line)):
            said.append((line, status))
    statuses = {status for _, status in said}
    by_date = {foreign.first_date(line): status for line, status in said}
    each_has_its_own_date = "" not in by_date and len(by_date) == len(said)
    if len(statuses) > 1 and each_has_its_own_date:
        return by_date[max(by_date)]
    retired = [status for status in _RETIRED if status in statuses]
    if retired and not {"proposed", "active"} <= statuses:
        return retired[0]
    if first and len(statuses) == 1:
        return first.status
    return None


def successors(stated: str) -> list[str]:
    """The files, without their endings, and the numbers that follow the word for "superseded"."""
    for word in re.finditer(r"[^\W\d_]+", stated[: 2 * _READ_CHARS]):
        rest_of_line, _, _ = stated[word.start() :].partition("\n")
        found = _opening_word(adr_words.folded(outline.plain(rest_of_line)))
        if found and found.status == "superseded":
            rest = foreign.ISO_DATE.sub("", stated[word.end() :])
            return [*_FILE_NAME.findall(rest), *re.findall(r"\d+", rest)[:1]]
    return []
