"""Filling a scratch home with notes: a labelled set, and invented ones to bring it up to size."""

import json
import random
from itertools import accumulate
from pathlib import Path
from typing import Any

import scratch

FOLDERS = {"domain": "domain"}
NOTES_PER_TOPIC = 15
INVENTED_WORDS = 30_000
ZIPF_OFFSET = 20
REAL_WORD_SHARE = 0.2
NOTES_PER_GLOB = 20
NOTES_PER_GUARD = 50


def write(home: scratch.Home, notes: list[dict[str, Any]]) -> None:
    for note in notes:
        folder = FOLDERS.get(note["type"], note["type"] + "s")
        path = home.memory / "knowledge" / folder / f"{note['key']}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        keys = {name: note[name] for name in ("title", "cues", "paths", "guard", "topics") if name in note}
        front = "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in keys.items())
        path.write_text(f"---\n{front}---\n{note['body']}\n", "utf-8")


def write_with_topics(home: scratch.Home, notes: list[dict[str, Any]]) -> None:
    """File the notes in the order given. A topic's line is made of its first note's cues."""
    filed, lines = [], []
    for start in range(0, len(notes), NOTES_PER_TOPIC):
        name = f"topic-{start // NOTES_PER_TOPIC}"
        filed += [{**note, "topics": [name]} for note in notes[start : start + NOTES_PER_TOPIC]]
        lines.append(f"{name}: {json.dumps(', '.join(notes[start]['cues']), ensure_ascii=False)}\n")
    write(home, filed)
    (home.memory / "knowledge/topics.yaml").write_text("".join(lines), "utf-8")


def write_for_timing(home: scratch.Home, data: Path, size: int) -> None:
    """A memory of this many notes. It has no `requires` guard, which would start Python after every tool call."""
    notes = scratch.rows(data / "recall/notes.jsonl")
    for note in notes:
        if "requires" in note.get("guard", {}):
            del note["guard"]
    write_with_topics(home, filled_to(size, notes))


def filled_to(size: int, notes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return notes + _filler(notes, size - len(notes))


def _invented_word(chance: random.Random) -> str:
    return "".join(chance.choices("bdfgklmnprstvz", k=1) + chance.choices("aeioubklmr", k=6))


def _filler(notes: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    """Notes about nothing. A fifth of their words are the real notes' own, so they compete for the same prompts.

    The other words are made up, and follow Zipf's law. One note in 20 has a path glob, and one in 50 a guard.
    """
    chance = random.Random(1)
    real = [word for note in notes for word in " ".join([note["title"], note["body"], *note["cues"]]).lower().split()]
    invented = [_invented_word(chance) for _ in range(INVENTED_WORDS)]
    shares = list(accumulate(1 / (rank + ZIPF_OFFSET) for rank in range(INVENTED_WORDS)))

    def text(length: int) -> str:
        made = chance.choices(invented, cum_weights=shares, k=length)
        return " ".join(chance.choice(real) if chance.random() < REAL_WORD_SHARE else word for word in made)

    made = []
    for number in range(count):
        note: dict[str, Any] = {"key": f"filler-{number}", "type": chance.choice(notes)["type"], "title": text(8)}
        note |= {"body": text(22), "cues": [text(3) for _ in range(3)]}
        if number % NOTES_PER_GLOB == 0:
            note["paths"] = [f"src/{chance.choice(invented)}/**"]
        if number % NOTES_PER_GUARD == 0:
            note["guard"] = {"command": f"{chance.choice(invented)} --force"}
        made.append(note)
    return made
