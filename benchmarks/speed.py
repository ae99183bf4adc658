"""Whole processes, timed in turn with their baseline, with memkit installed in a clean virtual environment.

    python benchmarks/speed.py DATA [--quick]

DATA holds `transcripts/` and `recall/`. `--quick` leaves out the large cases, which need 1 GB of scratch space.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import corpus
import recall
import scratch

REPOSITORY = Path(__file__).resolve().parent.parent
ROUNDS = 40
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


def seconds(home: scratch.Home, command: list[str], given: bytes = b"") -> float:
    start = time.perf_counter()
    subprocess.run(command, input=given, env=home.env, cwd=home.project, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def memkit(home: scratch.Home, *arguments: str) -> list[str]:
    return [str(Path(home.python).with_name("memkit")), *arguments]


def processes(python: str, data: Path, size: int) -> tuple[dict[str, float], float]:
    """The median ratio of each process to `python -c pass`, and that baseline's median in seconds."""
    notes, prompts = scratch.rows(data / "recall/notes.jsonl"), scratch.rows(data / "recall/prompts.jsonl")
    actions = [action for prompt in prompts for action in prompt.get("actions", [])]
    with scratch.home(python) as home:
        corpus.write(home, notes + corpus.filler(notes, size - len(notes)))
        home.add_transcripts(data / "transcripts")
        home.install()
        home.memkit("brief")
        transcript = max(home.path.glob(".claude/projects/*/*.jsonl"), key=os.path.getsize)

        def hook(event: str, **fields: object) -> float:
            return seconds(home, home.hooks[event], home.payload(event, transcript.stem, **fields))

        def stop(n: int) -> float:
            call = {"type": "tool_use", "id": f"t{n}", "name": "Bash", "input": {"command": "make test"}}
            result = {"tool_use_id": f"t{n}", "type": "tool_result", "content": "ok\n" * 500}
            turn = [("user", prompts[n]["text"]), ("assistant", [call]), ("user", [result]), ("assistant", "Done.")]
            with transcript.open("a") as file:
                for part, (role, content) in enumerate(turn):
                    file.write(
                        json.dumps({"type": role, "uuid": f"{n}-{part}", "message": {"content": content}}) + "\n"
                    )
            return hook("Stop", transcript_path=str(transcript))

        def add(n: int) -> float:
            note = notes[n]
            return seconds(
                home,
                memkit(
                    home,
                    "add",
                    "preference",
                    f"{note['title']} {n}",
                    "--body",
                    note["body"],
                    "--quote",
                    prompts[n]["text"],
                ),
            )

        cases: dict[str, Callable[[int], float]] = {
            "Session start, nothing new": lambda n: hook("SessionStart", source="startup"),
            "Prompt hook": lambda n: hook("UserPromptSubmit", prompt=prompts[n * 7 % len(prompts)]["text"]),
            "Tool hook": lambda n: hook("PreToolUse", **recall.tool_call(home, actions[n * 7 % len(actions)])),
            "Stop hook, one new turn": stop,
            "`memkit search`": lambda n: seconds(home, memkit(home, "search", prompts[n]["text"])),
            "`memkit add`": add,
        }
        pairs = {
            name: [(case(n), seconds(home, [python, "-c", "pass"])) for n in range(ROUNDS)]
            for name, case in cases.items()
        }
        if (log := home.memory / "cache/memkit.log").exists():
            sys.exit(f"A hook failed, so its time means nothing:\n{log.read_text()}")
    ratios = {name: statistics.median(ours / base for ours, base in timed) for name, timed in pairs.items()}
    return ratios, statistics.median(base for timed in pairs.values() for _, base in timed)


def first_capture(home: scratch.Home, label: str, rounds: int) -> list[str]:
    folder, pairs = home.path / ".claude/projects", []
    for _ in range(rounds):
        shutil.rmtree(home.memory, ignore_errors=True)
        pairs.append(
            (seconds(home, memkit(home, "capture")), seconds(home, [home.python, "-c", BARE_LOOP, str(folder)]))
        )
    shutil.rmtree(home.memory)
    peak = subprocess.check_output([home.python, "-c", PEAK, *memkit(home, "capture")], env=home.env, cwd=home.project)
    ratio, taken = statistics.median(ours / base for ours, base in pairs), statistics.median(ours for ours, _ in pairs)
    return [
        label,
        f"{scratch.size(folder) / 1e6:.0f} MB",
        f"{ratio:.2f}",
        f"{taken:.2f} s",
        f"{int(peak.split()[-1]) / 1000:.0f} MB",
    ]


def renamed(path: Path, copy: int) -> bytes:
    """A transcript with other ids, so that it is not taken for a fork."""
    return re.sub(rb'("uuid": ?")', rb"\g<1>%d-" % copy, path.read_bytes().rstrip(b"\n") + b"\n")


def captures(python: str, data: Path, quick: bool) -> list[list[str]]:
    paths = sorted(data.glob("transcripts/*/*.jsonl"))
    with scratch.home(python) as home:
        home.add_transcripts(data / "transcripts")
        lines = [first_capture(home, "The transcripts", 7)]
    for label, limit in () if quick else (("Ten copies", 0), ("One file", 50e6), ("One file", 500e6)):
        with scratch.home(python) as home:
            (folder := home.path / ".claude/projects/copies").mkdir(parents=True)
            for copy, path in itertools.product(range(1000 if limit else 10), paths):
                with (folder / ("one.jsonl" if limit else f"{copy}-{path.name}")).open("ab") as file:
                    file.write(renamed(path, copy))
                    if limit and file.tell() >= limit:
                        break
            lines.append(first_capture(home, label, 3))
    return lines


def large_memory(python: str, data: Path) -> list[list[str]]:
    notes = scratch.rows(data / "recall/notes.jsonl")
    with scratch.home(python) as home:
        home.install()
        (folder := home.path / ".claude/projects/copies").mkdir(parents=True)
        for copy, path in itertools.product(range(5), data.glob("transcripts/*/*.jsonl")):
            (folder / f"{copy}-{path.name}").write_bytes(renamed(path, copy))
        starts = [seconds(home, home.hooks["SessionStart"], home.payload("SessionStart", f"s{n}")) for n in range(4)]
        lines = [
            [
                f"The slowest session start on a backlog of {scratch.size(folder) / 1e6:.0f} MB (target 1.5 s)",
                max(starts),
            ]
        ]
        corpus.write(home, notes + corpus.filler(notes, 10_000 - len(notes)))
        cases = {
            "Indexing 10,000 notes from nothing": "brief",
            "`memkit dream` on them": "dream",
            "`memkit report` on them": "report",
        }
        lines += [[name, seconds(home, memkit(home, command))] for name, command in cases.items()]
    return [[str(name), f"{taken:.2f} s"] for name, taken in lines]


def report(data: Path, quick: bool = False) -> None:
    targets = ["4.5", "2.5 (3.0 at 10,000)", "2.5 (3.0 at 10,000)", "3.5", "12", "12"]
    with tempfile.TemporaryDirectory() as folder:
        python = clean_python(Path(folder))
        (usual, baseline), (large, _) = processes(python, data, 1000), processes(python, data, 10_000)
        lines = [
            [name, f"{usual[name]:.2f}", f"{large[name]:.2f}", most] for name, most in zip(usual, targets, strict=True)
        ]
        scratch.table(
            f"Speed, as a ratio to `python -c pass` ({baseline * 1000:.1f} ms)",
            ["", "1,000 notes", "10,000 notes", "Target"],
            lines,
        )
        heads = ["", "Size", "Ratio to a `json.loads` loop (target 2)", "Time", "Peak memory (target 100 MB)"]
        scratch.table("First capture", heads, captures(python, data, quick))
        if not quick:
            scratch.table("A large memory", ["", "Time"], large_memory(python, data))


if __name__ == "__main__":
    report(Path(sys.argv[1]).resolve(), "--quick" in sys.argv) if len(sys.argv) > 1 else sys.exit(__doc__)
