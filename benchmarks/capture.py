"""How much capture keeps, how small its summaries are, and how well the queue is ranked.

    python benchmarks/capture.py DATA [--misses]

DATA holds `transcripts/`, laid out like ~/.claude/projects, and the labelled `utterances.jsonl`.
"""

import re
import sys
from pathlib import Path
from typing import Any

import scratch

MATCHED_CHARS = 1000  # of a long paste, which capture may clip
DURABLE = 2  # the label of an utterance that both labelling passes call lasting


def squeezed(text: str) -> str:
    return " ".join(re.sub(r"\x1b\[[0-9;]*m", "", text).split())


def pieces(utterance: dict[str, Any]) -> list[str]:
    """What must be found for an utterance to count as kept: its text, or each answer without the host's wording."""
    answers = re.findall(r'"="(.*?)"(?=, "|\. You can| selected| user notes|\.?$)', utterance["text"], re.DOTALL)
    texts = [utterance["text"]]
    if answers and utterance["channel"] == "question_answer":
        texts = answers
    return [squeezed(text)[:MATCHED_CHARS] for text in texts]


def place(piece: str, session: str, items: list[dict[str, Any]]) -> int | None:
    """The position of the item that holds this text: the same text, else one of its session that contains it."""
    for position, item in enumerate(items):
        if any(text[:MATCHED_CHARS] == piece for text in item["texts"]):
            return position
    for position, item in enumerate(items):
        if item["session"] == session and piece in item["texts"][0]:
            return position
    return None


def print_misses(utterances: list[dict[str, Any]], top: list[dict[str, Any]]) -> None:
    for utterance in utterances:
        if not utterance["kept"]:
            print("lost", utterance["place"], repr(utterance["text"][:400]))
        elif utterance["durable"] == DURABLE and utterance not in top:
            print("low ", utterance["place"], repr(utterance["text"][:400]))


def report(data: Path, misses: bool = False) -> None:
    with scratch.home() as home:
        home.add_transcripts(data / "transcripts")
        home.memkit("capture")
        again = home.memkit("capture")
        items = home.memkit("pending", "--all")["items"]
        ratio = scratch.size(home.memory / "sessions") / scratch.size(data / "transcripts")
    said = [item for item in items if item["kind"] == "said"]
    for item in said:
        item["texts"] = [squeezed(text) for text in [item["text"], *item.get("also", [])]]
    utterances = scratch.rows(data / "utterances.jsonl")
    for utterance in utterances:
        places = [place(piece, Path(utterance["file"]).stem, said) for piece in pieces(utterance)]
        utterance["kept"] = None not in places
        utterance["place"] = min((n for n in places if n is not None), default=len(said))
    ranked = sorted(utterances, key=lambda utterance: (utterance["place"], utterance["durable"]))
    kept = sum(one["kept"] for one in utterances)
    durable = [one for one in ranked if one["durable"] == DURABLE]
    top = [one for one in ranked[: len(ranked) // 3] if one["durable"] == DURABLE]
    first_third = {item["ref"] for item in items[: len(items) // 3]}
    durable_refs = [said[one["place"]]["ref"] for one in durable if one["place"] < len(said)]
    in_queue = sum(ref in first_third for ref in durable_refs)
    lines = [
        ["Utterances kept", scratch.share(kept, len(utterances)), "at least 99%"],
        ["Summaries' size, of the transcripts'", f"{ratio:.2%}", "at most 2.5%"],
        ["Bytes read by a second capture", str(again["bytes"]), "0"],
        ["Durable utterances in the top third of utterances", scratch.share(len(top), len(durable)), "at least 85%"],
        ["The same, in the top third of the whole queue", scratch.share(in_queue, len(durable)), ""],
    ]
    scratch.table("Capture", ["", "Measured", "Target"], lines)
    if misses:
        print_misses(utterances, top)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]), "--misses" in sys.argv)
