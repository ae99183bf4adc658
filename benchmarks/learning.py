"""Score the notes that an agent learned from a folder of transcripts, against labels that it did not see.

    python benchmarks/learning.py DATA HOME [USAGE]

HOME is the scratch home in which the agent followed the learn skill. USAGE has a line for each command that it ran,
starting with the number of characters printed.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import capture
import scratch

from memkit.text.words import normal


def quoted(note: dict[str, Any], utterances: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The labelled utterances that a note quotes: the words are in them, and the session is theirs or a fork of it."""
    found = []
    for quote, session in [
        (normal(entry["quote"]), entry.get("session")) for entry in note["evidence"] if "quote" in entry
    ]:
        holding = [one for one in utterances if any(f" {quote} " in f" {text} " for text in one["normal"])]
        found += [one for one in holding if Path(one["file"]).stem == session] or holding[:1]
    return found


def report(data: Path, home: scratch.Home, usage: Path | None) -> None:
    utterances = scratch.rows(data / "utterances.jsonl")
    for one in utterances:
        one["normal"] = [
            normal(text) for text in (capture.pieces(one) if one["channel"] == "question_answer" else [one["text"]])
        ]
    notes = [note for note in home.memkit("list", "--all")["results"] if note["status"] != "archived"]
    sources = {note["id"]: quoted(note, utterances) for note in notes}
    durable = [one for one in utterances if one["durable"] == 2]
    missed = [one for one in durable if not any(one in found for found in sources.values())]
    quoting = [
        note for note in notes if note["status"] == "active" and any("quote" in entry for entry in note["evidence"])
    ]
    doubtful = [note for note in quoting if not any(one["durable"] for one in sources[note["id"]])]
    invented = sum("quote" in entry and not entry["verified"] for note in notes for entry in note["evidence"])
    lines = [
        ["Notes", str(len(notes)), ""],
        ["Durable utterances that became evidence", scratch.share(len(durable) - len(missed), len(durable)), "85%"],
        [
            "Quoting notes that quote a durable utterance",
            scratch.share(len(quoting) - len(doubtful), len(quoting)),
            "85%",
        ],
        ["Quotes that did not verify", str(invented), "0"],
        ["Near-duplicate pairs by `memkit dream`", str(home.memkit("dream")["totals"]["duplicate"]), "0"],
    ]
    if usage:
        sizes = [int(line.split()[0]) for line in usage.read_text().splitlines()]
        sessions = len(home.memkit("sessions")["results"])
        lines.append(["Characters read per session", f"{sum(sizes) / sessions:,.0f}", ""])
        lines.append(["Commands run per session", f"{len(sizes) / sessions:.2f}", ""])
    scratch.table("Learning", ["", "Measured", "Target"], lines)
    for one in missed:
        print("missed:", repr(one["text"][:300]))
    for note in notes:
        print(
            "doubtful:" if note in doubtful else "note:", note["type"], note["scope"].partition(":")[0], note["title"]
        )


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    report(Path(sys.argv[1]), scratch.Home(Path(sys.argv[2]).resolve()), Path(sys.argv[3]) if sys.argv[3:] else None)
