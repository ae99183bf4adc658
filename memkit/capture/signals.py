"""How promising a person's words look, by the cues in signals.yaml and by where they were said."""

import itertools
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import parts, words
from memkit.text.clip import clip
from memkit.text.jsontext import JsonObject

FILE = "signals.yaml"
_PROMPT_CHARS = 4000  # of a prompt that is checked for a lasting statement
_PROSE_SHARE = 0.6  # a line is prose if this share of its tokens are plain words
_USUAL_WORDS = 40  # a longer text meets cues by chance, so they count for less
_FULL_LENGTH_WORDS = 16
_FEW_WORDS = 2  # so short a message earns a third of its situation's weight
_FEW_WORDS_DIVISOR = 3
_LEAST_OPENING_WORDS = 2  # plain words that make a message's first line prose, whatever else it holds
_FOREIGN_WORDS = 6  # the language of a shorter text is not judged
_ENGLISH_STOP_WORD_SHARE = 1 / 8
_ASKED_SHARE = 0.5  # a cue in a question counts this much towards the reminder to save
_LONGEST_ORDER_WORDS = 30  # a longer order may hide a reason or a design
_FIRST_KANA = "\u3040"
_FIRST_IDEOGRAPH = "\u3400"
_WORDS_PER_KANA = 0.25  # or Thai letter
_WORDS_PER_IDEOGRAPH = 0.5  # or Korean syllable
_LEAD_INS = frozenset("ok okay yes yeah yep great good thanks please now then also and so just go ahead".split())


class Signals(NamedTuple):
    queue_at: float
    promising_at: float
    remind_at: float
    structure: dict[str, float]  # weights, by situation or kind of item
    cues: dict[str, tuple[float, list[str]]]  # by each group's name, its weight and phrases
    remind: list[str]
    orders: list[str]
    ignore: list[str]
    signature: str  # of the files that they come from
    problem: str  # why the user's own file could not be used


def _parse(default: str, own: str) -> JsonObject:
    from memkit.capture import signalsfile

    try:
        return signalsfile.parse([default, own] if files.signature(own) else [default])
    except MemkitError as error:
        return {**signalsfile.parse([default]), "problem": str(error)}


def _load(memory: Memory) -> Signals:
    default, own = files.packaged("templates", FILE), memory.path(FILE)
    signature = f"{files.signature(default)} {files.signature(own)}"
    fields = memory.compiled(FILE, signature, lambda: _parse(default, own))
    return Signals(
        queue_at=fields["queue_at"],
        promising_at=fields["promising_at"],
        remind_at=fields["remind_at"],
        structure=fields["structure"],
        cues=fields["cues"],
        remind=fields["remind"],
        orders=fields["orders"],
        ignore=fields["ignore"],
        signature=signature,
        problem=fields.get("problem", ""),
    )


def load(memory: Memory) -> Signals:
    """The user's signals over the defaults. If theirs are broken, the defaults and a `problem`."""
    return memory.once(FILE, lambda: _load(memory))


def _is_plain_word(token: str) -> bool:
    if token.strip(".,;:!?()\"'`*").replace("'", "").isalpha():
        return True
    return token[0].isalpha() and not token.isascii()


def prose(text: str) -> str:
    """The lines that someone wrote, without what came with them and without unmarked code and logs."""
    kept: list[str] = []
    for line in "\n".join(parts.typed(text)).split("\n"):
        if not line.startswith(("    ", "\t", "$ ")):
            tokens = line.split()
            plain_words = sum(map(_is_plain_word, tokens))
            opens_the_message = not kept and plain_words >= _LEAST_OPENING_WORDS
            if plain_words >= len(tokens) * _PROSE_SHARE or opens_the_message:
                kept.append(line)
    return "\n".join(kept).strip()


def sentences(text: str) -> list[str]:
    for mark in (". ", "! ", "? ", "。", "！", "？"):
        text = text.replace(mark, mark.strip() + "\n")
    return [sentence for sentence in text.split("\n") if sentence.strip()]


def _is_question(sentence: str) -> bool:
    return sentence.rstrip().endswith(("?", "？"))


def _searchable(passages: list[str], signals: Signals) -> str:
    """In normal form, with each opening marked, and without the idioms that only look like cues."""
    text = "".join(f" ^ {words.normal(passage)}" for passage in passages) + " "
    for idiom in signals.ignore:
        if idiom in text:
            text = text.replace(idiom, " _ ")
    return text


def _has_any(text: str, phrases: list[str]) -> bool:
    return any(phrase in text for phrase in phrases)


def _cues_in(passages: list[str], signals: Signals) -> dict[str, float]:
    """The weight of each cue group that occurs in these sentences."""
    if not passages:
        return {}
    text = _searchable(passages, signals)
    return {name: weight for name, (weight, phrases) in signals.cues.items() if _has_any(text, phrases)}


def _is_one_off(cues: dict[str, float]) -> bool:
    return "one-off" in cues and "standing" not in cues


def calls_itself_one_off(sentence: str, signals: Signals) -> bool:
    """Whether it has a one-off cue, and none of a standing rule such as `next time`."""
    return _is_one_off(_cues_in([sentence], signals))


def _length(spoken: list[str]) -> float:
    """The length in words. In a script without spaces, `spoken` holds characters, which count for less."""
    length = 0.0
    for word in spoken:
        if word.isascii() or not words.unspaced(word[0]):
            length += 1
        elif word < _FIRST_IDEOGRAPH:
            length += _WORDS_PER_KANA
        else:
            length += _WORDS_PER_IDEOGRAPH
    return length


def _score_of_words(cue_weights: float, length: float, signals: Signals) -> float:
    if length > _USUAL_WORDS:
        cue_weights *= (_USUAL_WORDS / length) ** 0.5
    return cue_weights + signals.structure["length"] * min(length / _FULL_LENGTH_WORDS, 1)


def _clauses(passages: list[str]) -> list[str]:
    text = ",".join(passages)
    for mark in ";:，、；：":
        text = text.replace(mark, ",")
    return text.split(",")


def looks_lasting(prompt: str, signals: Signals) -> bool:
    """Whether a prompt has a `remind` phrase outside its questions, or its words score `remind_at`."""
    if not signals.remind:
        return False
    own_text = clip(prose(prompt), _PROMPT_CHARS)
    own_sentences = sentences(own_text)
    statements = [sentence for sentence in own_sentences if not _is_question(sentence)]
    stated = _cues_in(statements, signals)
    if _is_one_off(stated):
        return False
    if _has_any(_searchable(_clauses(statements), signals), signals.remind):
        return True
    asked = _cues_in([sentence for sentence in own_sentences if _is_question(sentence)], signals)
    cues = {name: weight * _ASKED_SHARE for name, weight in asked.items()} | stated
    return _score_of_words(sum(cues.values()), _length(words.words(own_text)), signals) >= signals.remind_at


def _looks_foreign(spoken: list[str]) -> bool:
    """Chinese, Japanese and Korean are known by their scripts, and have phrases of their own."""
    if any(word[0] >= _FIRST_KANA and words.unspaced(word[0]) for word in spoken):
        return False
    stop_words = sum(word in words.STOP_WORDS for word in spoken)
    return len(spoken) >= _FOREIGN_WORDS and stop_words < len(spoken) * _ENGLISH_STOP_WORD_SHARE


def _is_order(sentence: str, signals: Signals) -> bool:
    spoken = itertools.dropwhile(lambda word: word in _LEAD_INS, words.words(sentence))
    return _has_any(f" ^ {' '.join(spoken)} ", signals.orders)


def _only_orders_work(own_sentences: list[str], signals: Signals) -> bool:
    """Whether there is an order, and every sentence is an order or a question."""
    statements = [sentence for sentence in own_sentences if not _is_question(sentence)]
    return bool(statements) and all(_is_order(sentence, signals) for sentence in statements)


def score(text: str, via: str, after: str, signals: Signals) -> float:
    """`via` and `after` are the situation in which it was said, as an item's details give it."""
    weights = signals.structure
    own_text = prose(text)
    own_sentences = sentences(own_text)
    spoken = words.words(own_text)
    length = _length(spoken)
    is_answer = via == "answer"

    cues = _cues_in(own_sentences, signals)
    total = _score_of_words(sum(cues.values()), length, signals)
    situation = max(weights.get(via, 0), weights.get(after, 0))
    if length <= _FEW_WORDS and not is_answer:
        situation /= _FEW_WORDS_DIVISOR
    total += situation
    if own_sentences and all(map(_is_question, own_sentences)):
        total += weights["question"]
    message, _ = parts.seen_and_attached(text)
    is_mostly_pasted = len(own_text) < len(message) / 2
    if is_mostly_pasted and not is_answer:
        total += weights["pasted"]
    shows_promise = situation > 0 or any(weight > 0 for weight in cues.values())
    if not shows_promise and length <= _LONGEST_ORDER_WORDS and _only_orders_work(own_sentences, signals):
        total += weights["order"]
    elif _looks_foreign(spoken):
        total += weights["foreign"]
    return round(total, 2)
