"""Whole processes, timed in turn with their baseline, with memkit installed in a clean virtual environment."""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import corpus
import host_speed
import recall
import scratch
from host_speed import STRIDE
from scratch import seconds

from memkit.hosts import NAMES

REPOSITORY = Path(__file__).resolve().parent.parent
ROUNDS = 40
USUAL_NOTES = 1000
MANY_NOTES = 10_000
MEGABYTE = 1_000_000
LARGE_FILE_MEGABYTES = (50, 500)
REQUIRES_NOTE = "---\nguard: {path: 'src/**', requires: make test, mode: block}\n---\n# Test what you change\n"
BARE_LOOP = """
import glob, json, sys
for path in glob.glob(sys.argv[1] + "/**/*.jsonl", recursive=True):
    for line in open(path, "rb"):
        try: json.loads(line)
        except ValueError: pass
"""
# A child's peak memory starts at its parent's, so it is measured from a parent that is small.
PEAK = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"


def clean_python(folder: Path) -> str:
    """No setuptools either: its start-up file would slow the baseline, and flatter the ratios."""
    source = shutil.copytree(REPOSITORY, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    python = str(folder / "venv/bin/python")
    subprocess.run([python, "-m", "pip", "install", "-qq", source], check=True)
    subprocess.run([python, "-m", "pip", "uninstall", "-qqy", "setuptools"], check=True)
    return python


def memkit(home: scratch.Home, *arguments: str) -> list[str]:
    return [str(Path(home.python).with_name("memkit")), *arguments]


class Cases:
    """The processes that are timed. Each takes the number of the round, and returns seconds."""

    def __init__(self, home: scratch.Home, data: Path) -> None:
        self.home = home
        self.notes = scratch.rows(data / "recall/notes.jsonl")
        self.prompts = scratch.rows(data / "recall/prompts.jsonl")
        self.actions = [action for prompt in self.prompts for action in prompt.get("actions", [])]
        self.transcript = max(home.path.glob(".claude/projects/*/*.jsonl"), key=os.path.getsize)

    def _hook(self, event: str, **fields: object) -> float:
        return seconds(self.home, self.home.hooks[event], self.home.payload(event, self.transcript.stem, **fields))

    def session_start(self, n: int) -> float:
        return self._hook("SessionStart", source="startup")

    def prompt(self, n: int) -> float:
        return self._hook("UserPromptSubmit", prompt=self.prompts[n * STRIDE % len(self.prompts)]["text"])

    def tool_call(self, n: int) -> float:
        call = recall.tool_call(self.home, self.actions[n * STRIDE % len(self.actions)])
        return self._hook("PreToolUse", **call) + self._hook("PostToolUse", **call)

    def stop(self, n: int) -> float:
        call = {"type": "tool_use", "id": f"t{n}", "name": "Bash", "input": {"command": "make test"}}
        result = {"tool_use_id": f"t{n}", "type": "tool_result", "content": "ok\n" * 500}
        turn = [("user", self.prompts[n]["text"]), ("assistant", [call]), ("user", [result]), ("assistant", "Done.")]
        with self.transcript.open("a") as file:
            for part, (role, content) in enumerate(turn):
                file.write(json.dumps({"type": role, "uuid": f"{n}-{part}", "message": {"content": content}}) + "\n")
        return self._hook("Stop", transcript_path=str(self.transcript))

    def search(self, n: int) -> float:
        return seconds(self.home, memkit(self.home, "search", self.prompts[n]["text"]))

    def add(self, n: int) -> float:
        note = self.notes[n]
        options = ["--body", note["body"], "--quote", self.prompts[n]["text"]]
        return seconds(self.home, memkit(self.home, "add", "preference", f"{note['title']} {n}", *options))


class Row(NamedTuple):
    label: str
    case: Callable[[Cases, int], float]
    target: str  # at 1,000 notes
    with_requires: bool = False


class Timing(NamedTuple):
    """Medians over the rounds."""

    ratio: float  # to `python -c pass`
    baseline: float  # in seconds


ROWS = (
    Row("Session start, nothing new", Cases.session_start, "6"),
    Row("Prompt hook", Cases.prompt, "4"),
    Row("Both hooks of a tool call", Cases.tool_call, "4.2"),
    Row("The same, with a `requires` guard", Cases.tool_call, "none", with_requires=True),
    Row("Stop hook, one new turn", Cases.stop, "4.5"),
    Row("`memkit search`", Cases.search, "12"),
    Row("`memkit add`", Cases.add, "12"),
)


def timed(cases: Cases, row: Row) -> Timing:
    home = cases.home
    guard = home.memory / "knowledge/corrections/requires-guard.md"
    if row.with_requires:
        guard.write_text(REQUIRES_NOTE)
    else:
        guard.unlink(missing_ok=True)
    cases.session_start(0)  # which is when an edit of the notes takes effect
    ratios = []
    baselines = []
    for n in range(ROUNDS):
        taken = row.case(cases, n)
        baseline = scratch.python_seconds(home)
        ratios.append(taken / baseline)
        baselines.append(baseline)
    return Timing(statistics.median(ratios), statistics.median(baselines))


def processes(python: str, data: Path, size: int) -> list[Timing]:
    """A timing for each of the rows, in a memory of this many notes."""
    with scratch.home(python) as home:
        corpus.write_for_timing(home, data, size)
        home.add_transcripts(data / "transcripts")
        home.install()
        home.memkit("brief")
        cases = Cases(home, data)
        timings = [timed(cases, row) for row in ROWS]
        home.exit_if_a_hook_failed()
    return timings


def megabytes(folder: Path) -> str:
    return f"{scratch.size(folder) / MEGABYTE:.0f} MB"


def peak_of_capture(home: scratch.Home) -> str:
    command = [home.python, "-c", PEAK, *memkit(home, "capture")]
    printed = subprocess.check_output(command, env=home.env, cwd=home.project)
    kilobytes = int(printed.split()[-1])
    return f"{kilobytes / 1000:.0f} MB"


def first_capture(home: scratch.Home, label: str, rounds: int) -> list[str]:
    folder = home.path / ".claude/projects"
    times = []
    ratios = []
    for _ in range(rounds):
        shutil.rmtree(home.memory, ignore_errors=True)
        taken = seconds(home, memkit(home, "capture"))
        baseline = seconds(home, [home.python, "-c", BARE_LOOP, str(folder)])
        times.append(taken)
        ratios.append(taken / baseline)
    shutil.rmtree(home.memory)
    peak = peak_of_capture(home)
    return [label, megabytes(folder), f"{statistics.median(ratios):.2f}", f"{statistics.median(times):.2f} s", peak]


def renamed(path: Path, copy: int) -> bytes:
    """A transcript with other ids, so that it is not taken for a fork."""
    return re.sub(rb'("uuid": ?")', rb"\g<1>%d-" % copy, path.read_bytes().rstrip(b"\n") + b"\n")


def make_copies_folder(home: scratch.Home) -> Path:
    folder = home.path / ".claude/projects/copies"
    folder.mkdir(parents=True)
    return folder


def write_copies(folder: Path, paths: list[Path], count: int) -> None:
    for copy, path in itertools.product(range(count), paths):
        (folder / f"{copy}-{path.name}").write_bytes(renamed(path, copy))


def write_one_file(folder: Path, paths: list[Path], size: int) -> None:
    """Join copies of the transcripts until the file has this many bytes."""
    with (folder / "one.jsonl").open("wb") as file:
        for copy, path in itertools.product(range(1000), paths):
            file.write(renamed(path, copy))
            if file.tell() >= size:
                return


def captures(python: str, data: Path, quick: bool) -> list[list[str]]:
    paths = sorted(data.glob("transcripts/*/*.jsonl"))
    with scratch.home(python) as home:
        home.add_transcripts(data / "transcripts")
        lines = [first_capture(home, "The transcripts", rounds=7)]
    if quick:
        return lines
    with scratch.home(python) as home:
        write_copies(make_copies_folder(home), paths, count=10)
        lines.append(first_capture(home, "Ten copies", rounds=3))
    for size in LARGE_FILE_MEGABYTES:
        with scratch.home(python) as home:
            write_one_file(make_copies_folder(home), paths, size * MEGABYTE)
            lines.append(first_capture(home, "One file", rounds=3))
    return lines


def large_memory(python: str, data: Path) -> list[list[str]]:
    notes = scratch.rows(data / "recall/notes.jsonl")
    with scratch.home(python) as home:
        home.install()
        folder = make_copies_folder(home)
        write_copies(folder, list(data.glob("transcripts/*/*.jsonl")), count=5)
        starts = [seconds(home, home.hooks["SessionStart"], home.payload("SessionStart", f"s{n}")) for n in range(4)]
        times = {f"The slowest session start on a backlog of {megabytes(folder)} (target 1.5 s)": max(starts)}
        corpus.write(home, corpus.filled_to(MANY_NOTES, notes))
        times["Indexing 10,000 notes from nothing"] = seconds(home, memkit(home, "brief"))
        times["`memkit dream` on them"] = seconds(home, memkit(home, "dream"))
        times["`memkit report` on them"] = seconds(home, memkit(home, "report"))
    return [[label, f"{taken:.2f} s"] for label, taken in times.items()]


def speed_table(python: str, data: Path, sizes: list[int]) -> None:
    columns = [processes(python, data, size) for size in sizes]
    lines = []
    for number, row in enumerate(ROWS):
        ratios = [f"{column[number].ratio:.2f}" for column in columns]
        lines.append([row.label, *ratios, row.target])
    baseline = statistics.median(timing.baseline for timing in columns[0])
    heads = ["", *(f"{size:,} notes" for size in sizes), f"Target at {USUAL_NOTES:,}"]
    scratch.table(f"Speed, as a ratio to `python -c pass` ({baseline * 1000:.1f} ms)", heads, lines)


def report(data: Path, quick: bool = False, targets_only: bool = False) -> None:
    sizes = [USUAL_NOTES]
    if not targets_only:
        sizes.append(MANY_NOTES)
    small_cases_only = quick or targets_only
    with tempfile.TemporaryDirectory() as folder:
        python = clean_python(Path(folder))
        speed_table(python, data, sizes)
        heads = ["", "Size", "Ratio to a `json.loads` loop (target 2)", "Time", "Peak memory (target 100 MB)"]
        scratch.table("First capture", heads, captures(python, data, small_cases_only))
        if not small_cases_only:
            scratch.table("A large memory", ["", "Time"], large_memory(python, data))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds transcripts/ and recall/")
    parser.add_argument("--quick", action="store_true", help="leave out the cases that need 1 GB of scratch space")
    parser.add_argument("--targets", action="store_true", help="only the 1,000 notes and the transcripts' capture")
    parser.add_argument("--hosts", nargs="*", choices=NAMES, help="only the hooks, of these hosts or else of all")
    arguments = parser.parse_args()
    if arguments.hosts is not None:
        with tempfile.TemporaryDirectory() as folder:
            python = clean_python(Path(folder))
            host_speed.report(python, arguments.data.resolve(), arguments.hosts or list(NAMES), ROUNDS)
        return
    report(arguments.data.resolve(), arguments.quick, arguments.targets)


if __name__ == "__main__":
    main()
