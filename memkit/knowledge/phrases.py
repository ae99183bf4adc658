"""The words that are to be forgotten, and finding them in text."""

import string
import unicodedata
from collections.abc import Iterable

from memkit.text import words

MIN_WORDS = 4  # a shorter title or quote is too common to hunt for

# JSON writes line ends and tabs with these letters, so they are left out of an outline.
_ESCAPE_LETTERS = "nrt"
_OUTLINED = set(string.ascii_lowercase + string.digits) - set(_ESCAPE_LETTERS)
_ASCII = bytes(range(128))
_NOT_OUTLINED = bytes(byte for byte in range(256) if chr(byte) not in _OUTLINED)


def _folded(data: bytes) -> bytes:
    return unicodedata.normalize("NFKD", data.decode("utf-8", "replace").casefold()).encode()


def _outline(data: bytes) -> bytes:
    """A text's plain letters and digits alone. One that holds a phrase holds the phrase's outline too."""
    beyond_ascii = data.translate(None, _ASCII)
    if _folded(beyond_ascii).lower().translate(None, _NOT_OUTLINED):  # folding is slow, and seldom adds a letter
        data = _folded(data)
    return data.lower().translate(None, _NOT_OUTLINED)


class ForgottenPhrases:
    def __init__(self, texts: Iterable[str]) -> None:
        phrases = {words.normal(text) for text in texts} - {""}
        self._lengths = {phrase: len(phrase.split()) for phrase in phrases}
        self._outlines = {phrase: _outline(phrase.encode()) for phrase in phrases}

    def _at_least(self, shortest: int) -> list[str]:
        return [phrase for phrase, length in self._lengths.items() if length >= shortest]

    def are_in(self, text: str, shortest: int = MIN_WORDS) -> bool:
        normal = f" {words.normal(text)} "
        return any(f" {phrase} " in normal for phrase in self._at_least(shortest))

    def may_be_in(self, data: bytes, shortest: int = MIN_WORDS) -> bool:
        """A quick test of a whole file, which spares parsing it. It errs only towards yes."""
        sought = self._at_least(shortest)
        if not sought:
            return False
        outline = _outline(data)
        return any(self._outlines[phrase] in outline for phrase in sought)

    def are_in_json(self, text: str) -> bool:
        """Like `are_in`, for text that may be JSON, in which a line end would run into the next word."""
        return self.are_in(text) or self.are_in(text.replace("\\n", " "))
