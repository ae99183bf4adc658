"""Checking that a person really said what a note quotes."""

from memkit.access.sessions import RankedItem
from memkit.access.view import View
from memkit.capture import ranking
from memkit.text import words

MIN_WORDS = 4
_ASSENT = frozenset(
    """yep yup nope k y n go ahead continue proceed approved approve good great fine nice cool perfect right correct
    agreed agree sounds looks lgtm thank thx hi hello try private redacted recommended ja nein si oui non да нет
    好 的 是 对 继 续 は い""".split()
)


def _long_enough(spoken: list[str]) -> bool:
    """Two characters of an unspaced script count as one word."""
    characters = sum(words.unspaced(word[0]) for word in spoken)
    return len(spoken) - characters / 2 >= MIN_WORDS


def _has_substance(spoken: list[str]) -> bool:
    return any(word not in words.STOP_WORDS and word not in _ASSENT and not word.isdigit() for word in spoken)


def sources(view: View, quote: str) -> list[RankedItem]:
    """The messages that bear this quote out: the running session's first, then the newest."""
    spoken = words.words(quote)
    if not _has_substance(spoken):
        return []
    ranking.refresh(view.memory)
    found = view.sessions.saying(" ".join(spoken), whole=not _long_enough(spoken))
    found = [item for item in found if item.kind == "said" or view.settings.learn_from_headless]
    return sorted(found, key=lambda item: item.session != view.session)


def why_not(quote: str) -> str:
    spoken = words.words(quote)
    if not _has_substance(spoken):
        return "it is mere assent; quote the words that state the point"
    if not _long_enough(spoken):
        return f"it is under {MIN_WORDS} words and not a whole message"
    return "no captured message from the user has these words, unbroken and in this order"
