"""The phrases of a search: words that are wanted together and in order."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memkit.text import words

_QUOTED = r'["“”„]([^"“”„]*)["“”]|「([^「」]*)」|«([^«»]*)»'


class Phrases(NamedTuple):
    """Each phrase is in the form that `words.normal` gives."""

    required: Sequence[str] = ()  # between quotation marks that reached memkit
    preferred: Sequence[str] = ()  # arguments of several words, whose quotation marks the shell took

    @property
    def every(self) -> list[str]:
        return [*self.required, *self.preferred]


NO_PHRASES = Phrases()


def phrases(arguments: Sequence[str]) -> Phrases:
    """People also quote loose words out of habit, so a phrase whose quotes the shell took only affects ranking."""
    quoted = [words.normal("".join(groups)) for groups in re.findall(_QUOTED, " ".join(arguments))]
    required = list(dict.fromkeys(filter(None, quoted)))
    if required:
        return Phrases(required=required)
    several_words = [normal for normal in map(words.normal, arguments) if " " in normal]
    return Phrases(preferred=list(dict.fromkeys(several_words)))


def _stems(text: str) -> str:
    return f" {' '.join(map(words.stem, words.words(text)))} "


def count_found(wanted: Sequence[str], texts: Sequence[str]) -> int:
    """How many of these phrases stand in one of the texts, word endings aside."""
    stemmed = "|".join(map(_stems, texts))
    return sum(_stems(phrase) in stemmed for phrase in wanted)
