"""Score the notes that an agent learned from a folder of transcripts, against labels that it did not see.

    python benchmarks/learning.py DATA HOME [USAGE]

HOME is the scratch home in which the agent followed the learn skill. USAGE has a line for each command that it ran,
starting with the number of characters printed.
"""

import argparse
from pathlib import Path
from typing import Any

import capture
import scratch

from memkit.text.words import normal


def quotes(note: dict[str, Any]) -> list[dict[str, Any]]:
    """The entries of a note's evidence that hold a quote."""
    return [entry for entry in note["evidence"] if "quote" in entry]


def normal_texts(utterance: dict[str, Any]) -> list[str]:
    if utterance["channel"] == "question_answer":
        return [normal(answer) for answer in capture.pieces(utterance)]
    return [normal(utterance["text"])]


def quoted(note: dict[str, Any], utterances: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The labelled utterances that a note quotes: the words are in them, and the session is theirs or a fork of it."""
    found = []
    for entry in quotes(note):
        quote = normal(entry["quote"])
        with_quote = [one for one in utterances if any(f" {quote} " in f" {text} " for text in one["normal"])]
        in_session = [one for one in with_quote if Path(one["file"]).stem == entry.get("session")]
        found += in_session or with_quote[:1]
    return found


def report(data: Path, home: scratch.Home, usage: Path | None) -> None:
    utterances = scratch.rows(data / "utterances.jsonl")
    for one in utterances:
        one["normal"] = normal_texts(one)
    notes = [note for note in home.memkit("list", "--all")["results"] if note["status"] != "archived"]
    sources = {note["id"]: quoted(note, utterances) for note in notes}
    durable = [one for one in utterances if one["durable"] == capture.DURABLE]
    missed = [one for one in durable if not any(one in found for found in sources.values())]
    quoting = [note for note in notes if note["status"] == "active" and quotes(note)]
    doubtful = [note for note in quoting if not any(one["durable"] for one in sources[note["id"]])]
    precision = scratch.share(len(quoting) - len(doubtful), len(quoting))
    invented = sum(not entry["verified"] for note in notes for entry in quotes(note))
    lines = [
        ["Notes", str(len(notes)), ""],
        ["Durable utterances that became evidence", scratch.share(len(durable) - len(missed), len(durable)), "85%"],
        ["Quoting notes that quote a durable utterance", precision, "85%"],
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
        label = "note:"
        if note in doubtful:
            label = "doubtful:"
        print(label, note["type"], note["scope"].partition(":")[0], note["title"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("usage", type=Path, nargs="?")
    arguments = parser.parse_args()
    report(arguments.data, scratch.Home(arguments.home.resolve()), arguments.usage)


if __name__ == "__main__":
    main()
