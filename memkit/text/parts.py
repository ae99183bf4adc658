"""A message, split into what its sender typed and what came with it.

It goes by the text alone, so that a message in a summary splits the same way whenever it is read.
"""

import re
from typing import Literal, NamedTuple

Kind = Literal[
    "typed",
    "code",  # between fences
    "quoted",  # lines that open with >
    "wrapped",  # between tags: a paste, or an app's preamble
    "notice",  # the heading of a notification, or what a hook said
]

PASTE = "pasted_content"
_NOTICE = (
    r"\[[A-Z]{4,}(?:[ :–—-]+[A-Z]+)+\][ \t]*(?:\n|$)"  # a banner in capitals, on a line of its own
    r"|[A-Z][\w:]* (?:operation )?(?:stopped|blocked) by hook:"
    r"|(?:Stop|[A-Z][a-z]+[A-Z][\w:]*) hook (?:feedback|(?:blocking )?error):"  # named for its event, unlike git's
)
_OPENING = (
    r"(?m)(?P<fence>`{3,}(?=[^`\n]*\n)|^ {0,3}~{3,}(?=[^~\n]*\n))"
    r"|(?P<quoted>^ {0,3}>(?![=\d]).*(?:\n {0,3}>.*)*)"
    rf"|<(?P<paste>{PASTE}) id=[^<>\n]{{0,200}}>"
    r"|^[ \t]*<(?P<tag>[A-Za-z][\w-]{0,60})(?:\s[^<>]{0,500})?>"
)
_SIGNS = ("```", "~~~", ">", "hook", "]")


class Part(NamedTuple):
    kind: Kind
    inner: str
    opening: str = ""
    closing: str = ""

    @property
    def text(self) -> str:
        return self.opening + self.inner + self.closing


def opens_with_notice(text: str) -> bool:
    """The cheap check spares most hooks the compiling of the pattern."""
    return (text.startswith("[") or "hook" in text) and bool(re.match(_NOTICE, text))


class _Splitter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._never_closed: set[str] = set()  # so that no tag is looked for twice

    def _up_to(self, kind: Kind, opening: re.Match[str], closing: re.Match[str] | None) -> Part:
        if not closing:
            return Part(kind, self._text[opening.end() :], opening[0])
        return Part(kind, self._text[opening.end() : closing.start()], opening[0], closing[0])

    def _find(self, pattern: str, opening: re.Match[str]) -> re.Match[str] | None:
        return re.compile(pattern).search(self._text, opening.end())

    def _element(self, opening: re.Match[str]) -> Part | None:
        """The text between a tag and its closing tag. A tag that is never closed counts as typed text."""
        name = opening["tag"]
        if name in self._never_closed:
            return None
        start = self._text.find(f"</{name}>", opening.end())
        if start < 0:
            self._never_closed.add(name)
            return None
        part = Part("wrapped", self._text[opening.end() : start], opening[0], f"</{name}>")
        end = start + len(part.closing)
        opens_a_sentence = "\n" not in part.inner and "_" not in name and self._text[end : end + 1] == " "
        if opens_a_sentence:
            return None
        return part

    def _part_at(self, opening: re.Match[str]) -> Part | None:
        if opening["quoted"]:
            return Part("quoted", opening[0])
        if opening["fence"]:
            fence = opening["fence"].strip()
            closing = self._find(rf"(?<!\S){fence}|{fence}(?![^\s.,?])", opening)  # not one in a string of the code
            return self._up_to("code", opening, closing)
        if opening["paste"]:
            # Only the closing tag with the same id ends it, whatever the pasted text holds.
            own_closing = re.escape(opening[0].replace("<", "</", 1))
            closing = self._find(own_closing, opening) or self._find(rf"</{PASTE}>", opening)
            return self._up_to("wrapped", opening, closing)
        return self._element(opening)

    def parts(self) -> list[Part]:
        text = self._text
        found = []
        if opens_with_notice(text):
            found.append(Part("notice", text.partition("\n\n")[0]))
        typed_from = position = sum(len(part.text) for part in found)
        openings = re.compile(_OPENING)
        while opening := openings.search(text, position):
            position = opening.end()
            if part := self._part_at(opening):
                found += [Part("typed", text[typed_from : opening.start()]), part]
                typed_from = position = opening.start() + len(part.text)
        found.append(Part("typed", text[typed_from:]))
        return [part for part in found if part.text]


def _has_plain_tag(part: Part) -> bool:
    """Programs give their tags names such as `system_instruction`. People write `<rules>`."""
    return part.kind == "wrapped" and part.opening.strip("<> \t").isalpha()


def split(text: str) -> list[Part]:
    """The parts in order. Their texts, joined, are the message."""
    if not any(sign in text for sign in _SIGNS):
        return [Part("typed", text)]
    parts = _Splitter(text).parts()
    if any(part.kind == "typed" and part.text.strip() for part in parts):
        return parts
    # Nothing was typed around them, so the sender has laid their own words out in tags.
    return [part._replace(kind="typed") if _has_plain_tag(part) else part for part in parts]


def typed(text: str) -> list[str]:
    """The passages that the sender typed."""
    return [part.inner.strip() for part in split(text) if part.kind == "typed" and part.inner.strip()]


def all_typed(text: str) -> str:
    """The passages that the sender typed, as one text."""
    return " ".join(typed(text))


def seen_and_attached(text: str) -> tuple[str, str]:
    """The message as its sender saw it, and the wrapped text and notices. Code and quoted lines stay in the first."""
    parts = split(text)
    seen = "".join(part.text for part in parts if part.kind not in ("wrapped", "notice"))
    attached = "\n".join(part.inner.strip() for part in parts if part.kind in ("wrapped", "notice"))
    return seen.strip(), attached
