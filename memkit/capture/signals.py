"""How promising a person's words look, by the cues in signals.yaml and by where they were said."""

from __future__ import annotations

from typing import Any

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory
from memkit.text import words
from memkit.text.clip import clip


def _phrase(written: str) -> str:
    return f" {' '.join(' ^ '.join(map(words.normal, written.split('^'))).split())} "


def _compile(paths: list[str]) -> dict[str, Any]:
    from memkit.text import yamltext

    signals: dict[str, Any] = {"structure": {}, "cues": {}}
    for path in paths:
        text = files.read_text(path)
        for key, value in yamltext.load(text, display_path(path)).items():
            key = where = yamltext.key_name(key)
            try:
                if key == "cues":
                    signals[key] = {}
                    for where, group in value.items():
                        phrases = [_phrase(one) for one in yamltext.texts(group["phrases"]) if words.normal(one)]
                        signals[key][where] = [float(group["weight"]), phrases]
                elif key == "remind":
                    signals[key] = [_phrase(one) for one in yamltext.texts(value) if words.normal(one)]
                elif key == "structure":
                    signals[key].update({name: float(weight) for name, weight in value.items()})
                else:
                    signals[key] = float(value)
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                raise MemkitError(
                    f"{display_path(path)}, line {yamltext.line_of(text, where)}: `{where}` needs numbers for weights, "
                    "and a `weight` and `phrases` for each cue. Fix it, or delete the file to use the defaults."
                ) from error
    return signals


def load(memory: Memory) -> dict[str, Any]:
    """The user's signals over the defaults. If theirs are broken, the defaults and a `problem`."""
    default, own = files.packaged("templates", "signals.yaml"), memory.path("signals.yaml")
    signature = f"{files.signature(default)} {files.signature(own)}".strip()

    def build() -> dict[str, Any]:
        try:
            return _compile([default, own] if " " in signature else [default])
        except MemkitError as error:
            return {**_compile([default]), "problem": str(error)}

    return {**memory.compiled("signals", signature, build), "signature": signature}


def prose(text: str) -> str:
    """The lines that someone wrote, without the code and logs that they pasted."""
    kept: list[str] = []
    fenced = False
    for line in text.split("\n"):
        if line.lstrip().startswith("```"):
            fenced = not fenced
        elif not fenced and not line.startswith(("    ", "\t", ">", "$ ")):
            tokens = line.split()
            plain = [
                token
                for token in tokens
                if token.strip(".,;:!?()\"'`*").replace("'", "").isalpha()
                or (token[0].isalpha() and not token.isascii())
            ]
            if len(plain) * 5 >= len(tokens) * 3 or (not kept and len(plain) >= 2):
                kept.append(line)
    return "\n".join(kept).strip()


def sentences(text: str) -> list[str]:
    for mark in (". ", "! ", "? ", "。", "！", "？"):
        text = text.replace(mark, mark.strip() + "\n")
    return [sentence for sentence in text.split("\n") if sentence.strip()]


def _marked(parts: list[str]) -> str:
    return "".join([f" ^ {words.normal(part)}" for part in parts]) + " "


def cues_in(parts: list[str], signals: dict[str, Any]) -> list[str]:
    """The names of the cue groups that occur in these sentences."""
    text = _marked(parts)
    return [name for name, (_, phrases) in signals["cues"].items() if any(map(text.__contains__, phrases))]


def looks_lasting(prompt: str, signals: dict[str, Any]) -> bool:
    """Whether a prompt has one of the `remind` phrases outside its questions, and does not call itself a one-off."""
    parts = [part for part in sentences(prose(clip(prompt, 4000))) if not part.rstrip().endswith(("?", "？"))]
    clauses = _marked([clause for part in parts for clause in part.replace(";", ",").replace(":", ",").split(",")])
    return any(map(clauses.__contains__, signals["remind"])) and "one-off" not in cues_in(parts, signals)


def score(text: str, extra: dict[str, str], signals: dict[str, Any]) -> float:
    weights = signals["structure"]
    own = prose(text)
    parts = sentences(own)
    spoken = words.words(own)
    found = cues_in(parts, signals)
    total = sum(signals["cues"][name][0] for name in found)
    total *= min((100 / max(len(spoken), 1)) ** 0.5, 1)  # a long text meets many cues by chance
    total += weights["length"] * min(len(spoken) / 16, 1)
    situation = max(weights.get(extra.get("via", ""), 0), weights.get(extra.get("after", ""), 0))
    total += situation if len(spoken) > 2 or extra.get("via") == "answer" else situation / 3
    if parts and all(part.rstrip().endswith(("?", "？")) for part in parts):
        total += weights["question"]
    if len(own) * 2 < len(text) and extra.get("via") != "answer":
        total += weights["pasted"]
    if len(spoken) >= 6 and sum(word in words.STOP_WORDS for word in spoken) < len(spoken) / 8:
        total += weights["foreign"]
    return round(float(total), 2)
