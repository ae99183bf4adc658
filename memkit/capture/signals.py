"""How promising a person's words look, by the cues in signals.yaml and by where they were said."""

from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.store.memory import Memory
from memkit.text import parts, words
from memkit.text.clip import clip
from memkit.text.jsontext import JsonObject

FILE = "signals.yaml"
_PROMPT_CHARS = 4000  # of a prompt that is checked for a lasting statement
_PROSE_SHARE = 0.6  # of a line's tokens that are plain words, if someone wrote it
_USUAL_WORDS = 100  # a longer text meets cues by chance, so they count for less
_FULL_LENGTH_WORDS = 16
_FEW_WORDS = 2  # so short a message earns a third of its situation's weight
_FOREIGN_WORDS = 6  # the least from which a text's language is judged
_ENGLISH_STOP_WORD_SHARE = 1 / 8


class Signals(NamedTuple):
    queue_at: float
    promising_at: float
    structure: dict[str, float]  # weights, by situation or kind of item
    cues: dict[str, tuple[float, list[str]]]  # by each group's name, its weight and phrases
    remind: list[str]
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
        structure=fields["structure"],
        cues=fields["cues"],
        remind=fields["remind"],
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
            opens_the_message = not kept and plain_words >= 2
            if plain_words >= len(tokens) * _PROSE_SHARE or opens_the_message:
                kept.append(line)
    return "\n".join(kept).strip()


def sentences(text: str) -> list[str]:
    for mark in (". ", "! ", "? ", "。", "！", "？"):
        text = text.replace(mark, mark.strip() + "\n")
    return [sentence for sentence in text.split("\n") if sentence.strip()]


def _is_question(sentence: str) -> bool:
    return sentence.rstrip().endswith(("?", "？"))


def _with_openings_marked(passages: list[str]) -> str:
    return "".join(f" ^ {words.normal(passage)}" for passage in passages) + " "


def _cues_in(passages: list[str], signals: Signals) -> dict[str, float]:
    """The weight of each cue group that occurs in these sentences."""
    text = _with_openings_marked(passages)
    return {
        name: weight for name, (weight, phrases) in signals.cues.items() if any(phrase in text for phrase in phrases)
    }


def looks_lasting(prompt: str, signals: Signals) -> bool:
    """Whether a prompt has one of the `remind` phrases outside its questions, and does not call itself a one-off."""
    statements = [part for part in sentences(clip(prose(prompt), _PROMPT_CHARS)) if not _is_question(part)]
    clauses = [clause for part in statements for clause in part.replace(";", ",").replace(":", ",").split(",")]
    text = _with_openings_marked(clauses)
    return any(phrase in text for phrase in signals.remind) and "one-off" not in _cues_in(statements, signals)


def calls_itself_one_off(sentence: str, signals: Signals) -> bool:
    """Whether it has a one-off cue, and none of a standing rule such as `next time`."""
    cues = _cues_in([sentence], signals)
    return "one-off" in cues and "standing" not in cues


def _looks_foreign(spoken: list[str]) -> bool:
    stop_words = sum(word in words.STOP_WORDS for word in spoken)
    return len(spoken) >= _FOREIGN_WORDS and stop_words < len(spoken) * _ENGLISH_STOP_WORD_SHARE


def score(text: str, via: str, after: str, signals: Signals) -> float:
    """`via` and `after` are the situation in which it was said, as an item's details give it."""
    weights = signals.structure
    own_text = prose(text)
    own_sentences = sentences(own_text)
    spoken = words.words(own_text)
    is_answer = via == "answer"

    total = sum(_cues_in(own_sentences, signals).values())
    if len(spoken) > _USUAL_WORDS:
        total *= (_USUAL_WORDS / len(spoken)) ** 0.5
    total += weights["length"] * min(len(spoken) / _FULL_LENGTH_WORDS, 1)
    situation = max(weights.get(via, 0), weights.get(after, 0))
    if len(spoken) <= _FEW_WORDS and not is_answer:
        situation /= 3
    total += situation
    if own_sentences and all(map(_is_question, own_sentences)):
        total += weights["question"]
    if len(own_text) < len(parts.apart(text)[0]) / 2 and not is_answer:
        total += weights["pasted"]
    if _looks_foreign(spoken):
        total += weights["foreign"]
    return round(total, 2)
