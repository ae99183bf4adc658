"""Whether the right note arrives, and nothing else, through the installed hooks.

    python benchmarks/recall.py FOLDER

FOLDER holds `notes.jsonl` (key, type, title, body, cues) and `prompts.jsonl` (text, gold, ok, style, actions).
"""

import random
import sys
from pathlib import Path
from typing import Any

import corpus
import scratch

HEADS = ["Notes", "Prompt: found", "Prompt: silent", "Prompt: gold or ok", "Action: found", "Action: silent"]
FEW_NOTES = 10
LARGE_SIZES = (1000, 10_000)


def tool_call(home: scratch.Home, action: dict[str, str]) -> dict[str, Any]:
    if action["tool"] == "Bash":
        return {"tool_name": "Bash", "tool_input": {"command": action["command"]}}
    text_key = "content"
    if action["tool"] == "Edit":
        text_key = "new_string"
    given = {"file_path": str(home.project / action["path"]), text_key: action["text"]}
    return {"tool_name": action["tool"], "tool_input": given}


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
                if calls:
                    results["Action: silent"].append(not acted)
            elif style == "indirect":
                results["Action: found"].append(bool(brought(acted) & gold))
            else:
                results["Prompt: found"].append(bool(brought(context) & gold))
    return results


def shares(memories: list[list[dict[str, Any]]], prompts: list[dict[str, Any]]) -> list[str]:
    """A cell for each measure, with the trials of these memories pooled."""
    trials = [trial(notes, prompts) for notes in memories]
    cells = []
    for head in HEADS[1:]:
        cases = [passed for results in trials for passed in results[head]]
        cells.append(scratch.share(sum(cases), len(cases)))
    return cells


def brief_sizes(notes: list[dict[str, Any]]) -> list[str]:
    with scratch.home() as home:
        corpus.write(home, notes)
        brief = home.memkit("brief")
    return [str(len(brief["shown"])), f"{len(brief['text']):,}"]


def report(folder: Path) -> None:
    notes = scratch.rows(folder / "notes.jsonl")
    prompts = scratch.rows(folder / "prompts.jsonl")
    shuffled = random.Random(1).sample(notes, len(notes))
    small_memories = [shuffled[start : start + FEW_NOTES] for start in range(0, len(notes), FEW_NOTES)]
    memories = {f"{size:,}": corpus.filled_to(size, notes) for size in (len(notes), *LARGE_SIZES)}

    lines = [["Target", "90%", "95%", "70%", "60%", "75%"]]
    lines.append([f"{FEW_NOTES} at a time", *shares(small_memories, prompts)])
    lines += [[label, *shares([memory], prompts)] for label, memory in memories.items()]
    scratch.table("Recall", HEADS, lines)

    lines = [[label, *brief_sizes(memory)] for label, memory in memories.items()]
    scratch.table("Brief", ["Notes", "Titles shown", "Characters (budget 18,000)"], lines)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
