"""Score the task folders that prepare.py made, once agents have worked in them."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import cases
import checks

FIRST_HOOKS = ("SessionStart", "UserPromptSubmit")
SOURCES = {"steering": ("steering",), "hooks": (*FIRST_HOOKS, "PreToolUse"), "memkit's output": ("memkit",)}


class Entry(NamedTuple):
    """A line of a workspace's log: some text that memkit gave the agent."""

    kind: str
    arguments: list[str]
    output: str

    @property
    def opens_topic(self) -> bool:
        if self.arguments[:1] != ["topics"] or {"--add", "--when"} & set(self.arguments):
            return False
        return any(not word.startswith("-") for word in self.arguments[1:])


class Result(NamedTuple):
    task: cases.Task
    folder: Path
    done: bool
    followed: list[str]
    log: list[Entry]

    def delivery(self, rule: str) -> str:
        """The kind of the first entry that held the rule's title, if any did."""
        title = cases.RULES[rule].note.title
        return next((entry.kind for entry in self.log if title in entry.output), "")


def _text_if_any(path: Path) -> str:
    if not path.exists():
        return ""
    return path.read_text("utf-8")


def score(task: cases.Task, folder: Path) -> Result:
    """No rule counts as followed in a task that was not done."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder / "repo", Path(scratch) / "repo", symlinks=True)
        work = checks.stage_and_read(copy, _text_if_any(folder / "reply.md"))
        done = all(checks.passes(check, work) for check in task.done)
        followed = [rule for rule in task.rules if done and checks.passes(cases.RULES[rule].check, work)]
    log = [Entry(**json.loads(line)) for line in _text_if_any(folder / "home/.log.jsonl").splitlines()]
    return Result(task, folder, done, followed, log)


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} ({sum(outcomes)}/{len(outcomes)})"


def print_figures(results: list[Result]) -> None:
    pairs = [(result, rule) for result in results for rule in result.task.rules]
    entries = [entry for result in results for entry in result.log]
    shares = {
        "Rules followed": [rule in result.followed for result, rule in pairs],
        "Tasks done": [result.done for result in results],
        "Tasks with a reply": [(result.folder / "reply.md").exists() for result in results],
        "Titles injected before the work": [result.delivery(rule) in FIRST_HOOKS for result, rule in pairs],
        "Titles seen at any time": [bool(result.delivery(rule)) for result, rule in pairs],
        "Tasks in which a topic was opened": [any(entry.opens_topic for entry in result.log) for result in results],
    }
    for label, outcomes in shares.items():
        print(f"{label}: {_share(outcomes)}")
    print(f"Commands that opened topics: {sum(entry.opens_topic for entry in entries)}")
    for label, kinds in SOURCES.items():
        characters = sum(len(entry.output) for entry in entries if entry.kind in kinds)
        print(f"Characters per task, {label}: {characters / len(results):,.0f}")
    print(f"Characters per task, in all: {sum(len(entry.output) for entry in entries) / len(results):,.0f}")


def print_misses(result: Result, with_titles: bool) -> None:
    for rule in result.task.rules:
        if rule in result.followed:
            continue
        note = cases.RULES[rule].note
        facts = [note.type, f"title came from: {result.delivery(rule) or 'nowhere'}"]
        facts.append(f"commands that opened topics: {sum(entry.opens_topic for entry in result.log)}")
        if not result.done:
            facts.append("task not done")
        if with_titles:
            facts.append(note.title)
        print(f"Miss: {result.task.id} {rule} in {result.folder.name} ({'; '.join(facts)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that `prepare.py task` was given")
    parser.add_argument("--titles", action="store_true", help="quote the rules that were missed")
    options = parser.parse_args()
    scored = 0
    for condition in cases.CONDITIONS:
        places = [(task, options.folder / task.folder_name(condition)) for task in cases.TASKS.values()]
        results = [score(task, folder) for task, folder in places if folder.is_dir()]
        if not results:
            continue
        scored += len(results)
        print(f"\n## Notes: {condition}\n")
        print_figures(results)
        for result in results:
            print_misses(result, options.titles)
    if not scored:
        sys.exit(f"{options.folder} holds no task. Make some with `prepare.py task`.")


if __name__ == "__main__":
    main()
