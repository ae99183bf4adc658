"""Filling a scratch home with notes: a labelled set, and invented ones to bring it up to size."""

from __future__ import annotations

import json
import random
from itertools import accumulate
from typing import Any

import scratch

FOLDERS = {"domain": "domain"}
NOTES_PER_TOPIC = 15


def write(home: scratch.Home, notes: list[dict[str, Any]]) -> None:
    for note in notes:
        path = home.memory / "knowledge" / FOLDERS.get(note["type"], note["type"] + "s") / f"{note['key']}.md"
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


def filler(notes: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    """Notes about nothing. A fifth of their words are the real notes' own, so they compete for the same prompts.

    The other words are made up, and follow Zipf's law. One note in 20 has a path glob, and one in 50 a guard.
    """
    chance = random.Random(1)
    real = [word for note in notes for word in " ".join([note["title"], note["body"], *note["cues"]]).lower().split()]
    invented = [
        "".join(chance.choices("bdfgklmnprstvz", k=1) + chance.choices("aeioubklmr", k=6)) for _ in range(30_000)
    ]
    shares = list(accumulate(1 / (rank + 20) for rank in range(len(invented))))

    def text(length: int) -> str:
        made = chance.choices(invented, cum_weights=shares, k=length)
        return " ".join(chance.choice(real) if chance.random() < 0.2 else word for word in made)

    made = []
    for number in range(count):
        note: dict[str, Any] = {"key": f"filler-{number}", "type": chance.choice(notes)["type"], "title": text(8)}
        note |= {"body": text(22), "cues": [text(3) for _ in range(3)]}
        note |= {"paths": [f"src/{chance.choice(invented)}/**"]} if number % 20 == 0 else {}
        note |= {"guard": {"command": f"{chance.choice(invented)} --force"}} if number % 50 == 0 else {}
        made.append(note)
    return made
