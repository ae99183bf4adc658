"""How much an agent reads to get through the whole queue, and whether every lasting statement is in it.

    python benchmarks/reading.py DATA

DATA holds `transcripts/`, laid out like ~/.claude/projects, and the labelled `utterances.jsonl`.
"""

import sys
from pathlib import Path

import capture
import scratch

from memkit.text.words import normal


def _every_batch(home: scratch.Home) -> list[str]:
    batches = []
    while refs := [item["ref"] for item in home.memkit("pending")["items"]]:
        batches.append(home.printed("pending"))
        home.memkit("reviewed", *refs)
    return batches


def report(data: Path) -> None:
    with scratch.home() as home:
        home.add_transcripts(data / "transcripts")
        home.memkit("capture")
        batches = _every_batch(home)
    shown = normal("\n".join(batches))
    lasting = [one for one in scratch.rows(data / "utterances.jsonl") if one["durable"] == capture.DURABLE]
    cut = [one for one in lasting if not all(normal(piece) in shown for piece in capture.pieces(one))]
    lines = [
        ["Characters printed", f"{sum(map(len, batches)):,}", "under 140,000"],
        ["Batches", str(len(batches)), ""],
        ["Durable utterances printed whole", scratch.share(len(lasting) - len(cut), len(lasting)), "all"],
    ]
    scratch.table("The queue", ["", "Measured", "Target"], lines)
    for one in cut:
        print("not whole:", repr(one["text"]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
