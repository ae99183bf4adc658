"""Whether one sentence asks for what another forbids. It goes by shared words, and in doubt says no."""

import re
from typing import NamedTuple

from memkit.text import words

_DENYING = frozenset(
    """no not never dont doesnt cannot cant shouldnt mustnt wont nor neither nobody nothing none avoid stop quit ban
    refrain instead rather without nunca jamas jamais nao nicht kein keine keinen nie niemals pas ne non mai niet
    nooit nigdy не никогда нельзя 不 别 禁""".split()
)
_DENYING_ALL = frozenset("nicht nie niemals niet nooit forbidden banned prohibited disallowed".split())  # even if last
_VERDICTS = frozenset("allowed permitted acceptable wanted needed".split())  # "X is not allowed" forbids X
# A clause with one of these complains, compares, or denies a denial, so its words can be taken either way.
_UNCLEAR = frozenset(
    """why didnt isnt arent wasnt werent havent hasnt forgot hate dislike annoying wrong bad too remove removed delete
    drop revert undo rid less fewer over skip omit disable off enough
    move moved switch switched migrate replace""".split()
)
_COMPLAINT = (
    r"\byou(?: keep|re| are| have|ve| \w+ed)\b(?! not to\b)"  # "you are not to" forbids
    r"|\bnot (?:only|just)\b"
    r"|^no (?!more|need|longer)\w+ \w+ \w+"  # most often "No, ..." without its comma
)
_RATHER_THAN = r"(?:'d|\bid|would) rather (.+?) than\b"  # "I'd rather A than B" asks for A
_UNDOING = frozenset("forget without unless until before hesitate except fail".split())  # after a denial
_FRESH_START = frozenset("use prefer always just only but".split())  # ends a list of what is denied
# A title with one of these may put a prohibition as what to do: "no long messages" as "Write short messages".
_LIMITING = frozenset("short brief concise small minimal few simple plain only ask before first after separate".split())
# "Not in this project" and "no longer" deny none of a rule's words.
_CIRCUMSTANCES = frozenset("project repo repository codebase here longer".split())
_MOSTLY = 0.75
_CLAUSE_END = (
    r"[,;:.!?]+(?:\s|$)|[，。；：()—–\n]|\s-+\s"
    r"|\s(?=(?:and|but|because|since|so|use|prefer)\s)(?<!not )(?<!n't )(?<!dont )(?<!ever )(?<!longer )(?<!not to )"
)


class _Stance(NamedTuple):
    affirmed: set[str]
    denied: list[set[str]]  # by clause
    unclear: set[str]


def _terms(spoken: list[str]) -> set[str]:
    ignored = (words.STOP_WORDS, _DENYING, _DENYING_ALL, _VERDICTS, _CIRCUMSTANCES)
    return {words.stem(word) for word in spoken if not any(word in group for group in ignored)}


def _is_unclear(spoken: list[str], denials: list[int], at_issue: set[str]) -> bool:
    if re.search(_COMPLAINT, " ".join(spoken)):
        return True
    if denials:
        return not _UNDOING.isdisjoint(spoken[denials[0] + 1 :])
    return any(word in _UNCLEAR and words.stem(word) not in at_issue for word in spoken)


def _stance(text: str, at_issue: set[str]) -> _Stance:
    """`at_issue` are the terms that the other text denies. Beside "never skip it", "skip it" is not unclear."""
    stance = _Stance(set(), [], set())
    after_denial = False
    plain = re.sub(_RATHER_THAN, r" prefer \1 instead of", text.lower().replace("’", "'"))
    for clause in re.split(_CLAUSE_END, plain):
        spoken = words.words(clause)
        denials = [at for at, word in enumerate(spoken) if word in _DENYING or word in _DENYING_ALL]
        if not _terms(spoken):
            continue
        continues_denial = after_denial and not denials and _FRESH_START.isdisjoint(spoken[:2])
        if continues_denial or _is_unclear(spoken, denials, at_issue):
            stance.unclear.update(_terms(spoken))
        elif not denials:
            stance.affirmed.update(_terms(spoken))
        elif not _DENYING_ALL.isdisjoint(spoken) or spoken[-1] in _VERDICTS:
            stance.denied.append(_terms(spoken))
        else:
            is_contrast = spoken[denials[0]] in ("instead", "rather") or spoken[0] in ("use", "prefer")
            before_denial = _terms(spoken[: denials[0]])
            if is_contrast:
                stance.affirmed.update(before_denial)
            else:
                stance.unclear.update(before_denial)
            stance.denied.append(_terms(spoken[denials[0] :]))
        after_denial = continues_denial or bool(denials)
    return stance


def _affirms_what_is_denied(denying: _Stance, other: _Stance, share: float) -> bool:
    """`share` is how much of a denied clause the other must affirm."""
    also_denied = {term for clause in other.denied for term in clause}
    for clause in denying.denied:
        denied = clause - denying.affirmed
        flipped = (denied & other.affirmed) - other.unclear
        if not flipped or denied & also_denied:
            continue
        says_nothing_else = other.affirmed - denying.unclear <= denied
        if says_nothing_else or len(flipped) >= share * len(denied):
            return True
    return False


def _denied_terms(text: str) -> set[str]:
    return {term for clause in _stance(text, set()).denied for term in clause}


def _without_opening(text: str, openings: tuple[str, ...]) -> str:
    """What follows one of these openings, in normal form. Empty if the text opens otherwise."""
    normal = words.normal(text).removeprefix("please ")
    return next((normal.removeprefix(opening) for opening in openings if normal.startswith(opening)), "")


def _is_bare_denial_of(denying: str, other: str) -> bool:
    """As "never push without asking" is of "push without asking", however unclear the shared words are."""
    denied = _without_opening(denying, ("never ", "dont ", "do not "))
    return bool(denied) and denied == _without_opening(other, ("always ", ""))


def reverses(title: str, sentence: str) -> bool:
    """Whether the title drops a negation that the sentence has, or adds one that it lacks."""
    if _is_bare_denial_of(title, sentence) or _is_bare_denial_of(sentence, title):
        return True
    of_title = _stance(title, _denied_terms(sentence))
    of_sentence = _stance(sentence, _denied_terms(title))
    share = _MOSTLY if _LIMITING.isdisjoint(words.words(title)) else 1
    return _affirms_what_is_denied(of_sentence, of_title, share) or _affirms_what_is_denied(of_title, of_sentence, 1)
