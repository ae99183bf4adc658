"""Count the notes of a learning run that today's rules for quotes would hold up.

    python benchmarks/replay.py DATA HOME

HOME is the scratch home in which an agent followed the learn skill. Each of its notes that had a verified quote is
added again, with its title, quotes and supersessions, to a new memory of the same transcripts.
"""

import sys
from pathlib import Path
from typing import Any

import scratch


def verified_quotes(note: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(entry["quote"] for entry in note["evidence"] if entry.get("verified")))


def add_again(home: scratch.Home, note: dict[str, Any], new_ids: dict[str, str]) -> Any:
    arguments = ["add", note["type"], note["title"], f"--scope={note['scope']}"]
    arguments += [f"--quote={quote}" for quote in verified_quotes(note)]
    arguments += [f"--cue={cue}" for cue in note["cues"]]
    arguments += [f"--topic={topic}" for topic in note.get("topics", [])]
    arguments += [f"--supersedes={new_ids[id]}" for id in note.get("supersedes", []) if id in new_ids]
    return home.memkit(*arguments)


def report(data: Path, learned: scratch.Home) -> None:
    notes = learned.memkit("list", "--all")["results"]
    notes = [note for note in notes if verified_quotes(note) and note["type"] != "principle"]
    notes.sort(key=lambda note: bool(note.get("supersedes")))
    new_ids: dict[str, str] = {}
    held = []
    with scratch.home() as home:
        home.add_transcripts(data / "transcripts")
        home.memkit("capture")
        for note in notes:
            saved = add_again(home, note, new_ids)
            new_ids[note["id"]] = saved["id"]
            if (saved["status"], saved["maturity"]) != ("active", "established"):
                held.append(saved)
    lines = [["Notes held up", scratch.share(len(held), len(notes)), "at most 5%"]]
    scratch.table("Replay", ["", "Measured", "Target"], lines)
    for saved in held:
        print("held:", saved["title"], *saved["messages"], sep="\n  ")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    report(Path(sys.argv[1]), scratch.Home(Path(sys.argv[2]).resolve()))
