"""Whether the right note arrives, and nothing else, through the installed hooks.

    python benchmarks/recall.py FOLDER

FOLDER holds `notes.jsonl` (key, type, title, body, cues) and `prompts.jsonl` (text, gold, ok, style, actions).
"""

from __future__ import annotations

import random
import sys
from pathlib import Path
from typing import Any

import corpus
import scratch

HEADS = ["Notes", "Prompt: found", "Prompt: silent", "Prompt: gold or ok", "Action: found", "Action: silent"]


def tool_call(home: scratch.Home, action: dict[str, str]) -> dict[str, Any]:
    if action["tool"] == "Bash":
        return {"tool_name": "Bash", "tool_input": {"command": action["command"]}}
    text = {"new_string" if action["tool"] == "Edit" else "content": action["text"]}
    return {"tool_name": action["tool"], "tool_input": {"file_path": str(home.project / action["path"]), **text}}


def trial(notes: list[dict[str, Any]], prompts: list[dict[str, Any]]) -> dict[str, list[bool]]:
    """Each prompt, and each prompt's actions, in a session of its own."""
    results: dict[str, list[bool]] = {head: [] for head in HEADS[1:]}
    held = {note["key"] for note in notes}
    with scratch.home() as home:
        corpus.write(home, notes)
        home.install()
        home.memkit("brief")

        def brought(context: str) -> set[str]:
            return {note["key"] for note in notes if context and f"\n- {note['title']}" in context}

        for number, prompt in enumerate(prompts):
            gold, style = set(prompt["gold"]), prompt["style"]
            if style != "none" and not gold & held:
                continue
            context = home.hook("UserPromptSubmit", f"prompt-{number}", prompt=prompt["text"])
            calls = [tool_call(home, action) for action in prompt.get("actions") or []]
            acted = "".join(home.hook("PreToolUse", f"action-{number}", **call) for call in calls)
            results["Prompt: gold or ok"] += [key in gold or key in prompt["ok"] for key in brought(context)]
            if style == "none":
                results["Prompt: silent"].append(not context)
                results["Action: silent"] += [not acted] if calls else []
            elif style == "indirect":
                results["Action: found"].append(bool(brought(acted) & gold))
            else:
                results["Prompt: found"].append(bool(brought(context) & gold))
    return results


def report(folder: Path) -> None:
    notes, prompts = scratch.rows(folder / "notes.jsonl"), scratch.rows(folder / "prompts.jsonl")
    shuffled = random.Random(1).sample(notes, len(notes))
    sizes = {
        "10 at a time": [shuffled[start : start + 10] for start in range(0, len(notes), 10)],
        str(len(notes)): [notes],
        "1,000": [notes + corpus.filler(notes, 1000 - len(notes))],
        "10,000": [notes + corpus.filler(notes, 10_000 - len(notes))],
    }
    lines = [["Target", "90%", "95%", "70%", "60%", "75%"]]
    for label, folders in sizes.items():
        trials = [trial(one, prompts) for one in folders]
        pooled = [[passed for results in trials for passed in results[head]] for head in HEADS[1:]]
        lines.append([label, *(scratch.share(sum(cases), len(cases)) for cases in pooled)])
    scratch.table("Recall", HEADS, lines)
    lines = []
    for label, (many, *_) in list(sizes.items())[1:]:
        with scratch.home() as home:
            corpus.write(home, many)
            brief = home.memkit("brief")
            lines.append([label, str(len(brief["shown"])), f"{len(brief['text']):,}"])
    scratch.table("Brief", ["Notes", "Titles shown", "Characters (budget 18,000)"], lines)


if __name__ == "__main__":
    report(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
