"""The hooks of each host in the registry, started as that host starts them and timed in turn with their baseline."""

import json
import statistics
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import corpus
import scratch

from memkit.hosts.host import EventName

if TYPE_CHECKING:  # the package maps this folder into `memkit`
    from installer import hosts
else:
    from memkit.installer import hosts

SESSION = "timed"
NOTES = 1000
STRIDE = 7  # so that the rounds sample the whole list of prompts or commands
# Each row's hooks, and its target.
ROWS: dict[str, tuple[tuple[EventName, ...], str]] = {
    "Session start, nothing new": (("session-start",), "6"),
    "Prompt hook": (("prompt",), "4"),
    "Both hooks of a command": (("pre-tool", "post-tool"), "4.2"),
    "Stop hook, one new message": (("stop",), "4.5"),
}


class Hooks:
    """One host's installed hooks, in the made-up session that `doctor` tries them in."""

    def __init__(self, home: scratch.Home, name: str, data: Path) -> None:
        home.memkit("install", "--target", name)
        (record,) = home.memory.glob(f"installed/{name}-*.json")
        self.home = home
        self.installer = hosts.load(name)
        commands = self.installer.hook_commands(json.loads(record.read_text("utf-8"))["root"])
        self.lines = {command.event: command.line for command in reversed(commands)}  # the first of each
        prompts = scratch.rows(data / "recall/prompts.jsonl")
        self.prompts = [prompt["text"] for prompt in prompts]
        actions = [action for prompt in prompts for action in prompt.get("actions", [])]
        self.commands = [action["command"] for action in actions if "command" in action]

    def seconds(self, event: EventName, number: int) -> float:
        prompt = self.prompts[number * STRIDE % len(self.prompts)]
        command = self.commands[number * STRIDE % len(self.commands)]
        said = f"This is message {number}."
        trial = hosts.Trial(str(self.home.path), SESSION, str(self.home.project), said, prompt, command)
        if event == "stop":
            self.installer.write_transcript(trial)
        arguments = list(self.installer.shell_arguments(self.lines[event]))
        taken = scratch.seconds(self.home, arguments, json.dumps(self.installer.payload(trial)).encode())
        if event == "stop" and not self._is_captured(said):
            sys.exit(f"{self.installer.host.title}'s stop hook captured nothing, so its time means nothing.")
        return taken

    def _is_captured(self, words: str) -> bool:
        summary = self.home.memory / "sessions" / self.installer.host.name / f"{SESSION}.md"
        return summary.exists() and words in summary.read_text("utf-8")

    def ratio(self, events: tuple[EventName, ...], rounds: int) -> float:
        ratios = []
        for number in range(rounds):
            taken = sum(self.seconds(event, number) for event in events)
            ratios.append(taken / scratch.python_seconds(self.home))
        return statistics.median(ratios)


def column(python: str, data: Path, name: str, rounds: int) -> list[str]:
    with scratch.home(python) as home:
        corpus.write_for_timing(home, data, NOTES)
        home.add_transcripts(data / "transcripts")
        hooks = Hooks(home, name, data)
        home.memkit("brief")
        hooks.seconds("session-start", 0)
        ratios = [f"{hooks.ratio(events, rounds):.2f}" for events, _ in ROWS.values()]
        home.exit_if_a_hook_failed()
    return ratios


def report(python: str, data: Path, names: list[str], rounds: int) -> None:
    columns = [column(python, data, name, rounds) for name in names]
    targets = [target for _, target in ROWS.values()]
    lines = [list(cells) for cells in zip(ROWS, *columns, targets, strict=True)]
    scratch.table("Each host's hooks at 1,000 notes, as a ratio to `python -c pass`", ["", *names, "Target"], lines)
