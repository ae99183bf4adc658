"""Scoring captured items. It is left until a score is wanted, so that the hook after each turn stays quick."""

from memkit.capture import signals
from memkit.capture.signals import Signals
from memkit.store import ranks
from memkit.store.memory import Memory
from memkit.store.ranks import Rank
from memkit.text import parts, words
from memkit.text.clock import Deadline
from memkit.text.digests import digest
from memkit.transcripts.items import Item

_POLITENESS = frozenset("please pls thanks ok okay".split())
_MEANINGFUL = words.NEGATIONS | {"always", "only", "before", "after", "instead", "over", "all"}
_GIST_WORDS = 4  # with fewer words that matter, all of the words are compared
_BATCH = 500
_BREAK = " | "  # between typed passages, so that no quote runs across what lies between them


def _repeat_key(normal: str, question: str) -> str:
    """A key shared by messages that say the same thing: the same words that matter, in the same order."""
    spoken = [word for word in normal.split() if word not in _POLITENESS]
    gist = [words.stem(word) for word in spoken if word in _MEANINGFUL or word not in words.STOP_WORDS]
    compared = gist if len(gist) >= _GIST_WORDS else spoken
    return digest(" ".join(compared) + question)


def _rank_message(item: Item, rules: Signals) -> Rank:
    normal = _BREAK.join(map(words.normal, parts.typed(item.text)))
    question = item.details.context if item.details.via == "answer" else ""
    score = signals.score(item.text, item.details.via, item.details.after, rules)
    return Rank(normal, _repeat_key(normal or item.text, question), score)


def _rank_fix(text: str, weight: float) -> Rank:
    """A failure fixed by editing code is ordinary work. One fixed by another command is a fact about the machine."""
    from memkit.transcripts import failures

    if "then: edited" in text or "; edited" in text:
        weight /= 2
    error_line = text.partition("\nerror: ")[2].partition("\n")[0]
    if failures.reports_passing_tests(error_line):
        weight = 0
    error = " ".join(word for word in words.words(error_line) if word.isalpha())
    return Rank("", digest(f"fixed {error}"), weight)


def _rank_plan(item: Item, weight: float) -> Rank:
    """A plan that is only steps teaches nothing that the repository does not show."""
    from memkit.transcripts import plans

    if not (item.details.context or plans.choices(item.text)):
        weight = 0
    return Rank("", digest(item.text), weight)


def _rank(item: Item, rules: Signals) -> Rank:
    if item.is_message:
        return _rank_message(item, rules)
    if item.kind == "fixed":
        return _rank_fix(item.text, rules.structure["fixed"])
    if item.kind == "plan":
        return _rank_plan(item, rules.structure["plan"])
    return Rank("", digest(item.text), rules.structure[item.kind])


def refresh(memory: Memory, deadline: Deadline | None = None) -> None:
    """Score what has no score yet, or everything if the signals have changed."""
    rules = signals.load(memory)
    while not (deadline and deadline.passed()):
        signature, last_ranked = memory.mark("ranked") or ("", 0)
        if signature != rules.signature:
            last_ranked = 0
        if not ranks.unranked(memory, last_ranked, 1):
            return
        with memory.cache_lock():
            items = ranks.unranked(memory, last_ranked, _BATCH)
            ranks.save_ranks(memory, {id: _rank(item, rules) for id, item in items.items()})
            memory.set_mark("ranked", (rules.signature, max(items, default=last_ranked)))
