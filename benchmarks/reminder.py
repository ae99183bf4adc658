"""How often the reminder to save fires, and what reaches the learning queue, on labelled prompts.

    python benchmarks/reminder.py FILE [--only TEXT]... [--misses]

FILE is JSON Lines: {"text": ..., "durable": true or false, or how many of two labelling passes said so}.
Rows that hold the host's wording of a question (`"channel": "question_answer"`) are no prompts, and are left out.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

import scratch

from memkit.capture import signals
from memkit.store.memory import Memory

PASSES = 2


class Prompt(NamedTuple):
    text: str
    votes: int


def read(path: Path, only: list[str]) -> list[Prompt]:
    rows = [row for row in scratch.rows(path) if row.get("channel") != "question_answer"]
    votes_per_label = 1
    if max((row["durable"] for row in rows), default=0) < PASSES:
        votes_per_label = PASSES
    if only:
        rows = [row for row in rows if row["file"].startswith(tuple(only))]
    return [Prompt(row["text"], row["durable"] * votes_per_label) for row in rows]


def shares(prompts: list[Prompt], rules: signals.Signals) -> list[str]:
    scores = [signals.score(prompt.text, "", "", rules) for prompt in prompts]
    counts = [
        sum(signals.looks_lasting(prompt.text, rules) for prompt in prompts),
        sum(score >= rules.queue_at for score in scores),
        sum(score >= rules.promising_at for score in scores),
    ]
    return [scratch.share(count, len(prompts)) for count in counts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--only", action="append", default=[], help="only rows whose `file` starts with this")
    parser.add_argument("--misses", action="store_true", help="show each prompt that was handled wrongly")
    arguments = parser.parse_args()
    prompts = read(arguments.file, arguments.only)
    with tempfile.TemporaryDirectory() as folder:
        memory = Memory(folder)
        rules = signals.load(memory)
        memory.close()

    groups = {"Lasting": [PASSES], "Lasting by one pass only": [1], "Not lasting": [0], "All but the lasting": [0, 1]}
    lines = [
        [name, *shares([prompt for prompt in prompts if prompt.votes in votes], rules)]
        for name, votes in groups.items()
    ]
    scratch.table("The reminder to save", ["Prompts", "Reminded", "Queued", "Promising"], lines)
    if arguments.misses:
        for prompt in prompts:
            reminded = signals.looks_lasting(prompt.text, rules)
            if prompt.votes == PASSES and not reminded:
                print(f"missed: {prompt.text!r:.300}")
            elif not prompt.votes and reminded:
                print(f"needless: {prompt.text!r:.300}")


if __name__ == "__main__":
    main()
