"""A throwaway home in which the benchmarks run memkit as a user would."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class Home:
    def __init__(self, path: Path, python: str = sys.executable) -> None:
        self.path = path
        self.python = python
        self.project = path / "project"
        self.project.mkdir(parents=True, exist_ok=True)
        self.memory = path / ".memkit"
        self.env = {"HOME": str(path), "PATH": os.defpath, "LANG": "C.UTF-8"}

    def printed(self, *arguments: str) -> str:
        command = [self.python, "-P", "-m", "memkit", *arguments]
        return subprocess.check_output(command, env=self.env, cwd=self.project, encoding="utf-8")

    def memkit(self, *arguments: str) -> Any:
        return json.loads(self.printed(*arguments, "--json"))

    def install(self) -> None:
        self.memkit("install", "--target", "claude-code")
        hooks = json.loads((self.path / ".claude/settings.json").read_text("utf-8"))["hooks"]
        self.hooks = {event: ["/bin/sh", "-c", groups[0]["hooks"][0]["command"]] for event, groups in hooks.items()}

    def payload(self, event: str, session: str, **fields: object) -> bytes:
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.project), **fields}
        return json.dumps(payload).encode()

    def hook(self, event: str, session: str, **fields: object) -> str:
        """What the installed hook command adds to the model's context."""
        payload = self.payload(event, session, **fields)
        done = subprocess.run(self.hooks[event], input=payload, env=self.env, check=True, stdout=subprocess.PIPE)
        output = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
        return str(output.get("additionalContext", ""))

    def exit_if_a_hook_failed(self) -> None:
        log = self.memory / "cache/memkit.log"
        if log.exists():
            sys.exit(f"A hook failed, so its time means nothing:\n{log.read_text()}")

    def add_transcripts(self, folder: Path) -> None:
        for source in folder.rglob("*.jsonl"):
            copy = self.path / ".claude/projects" / source.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)


@contextmanager
def home(python: str = sys.executable) -> Iterator[Home]:
    with tempfile.TemporaryDirectory() as folder:
        yield Home(Path(folder).resolve(), python)


def seconds(home: Home, command: list[str], given: bytes = b"") -> float:
    start = time.perf_counter()
    subprocess.run(command, input=given, env=home.env, cwd=home.project, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def python_seconds(home: Home) -> float:
    """The time of `python -c pass`, which is the baseline of the hooks and commands."""
    return seconds(home, [home.python, "-c", "pass"])


def rows(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def share(part: int, whole: int) -> str:
    if not whole:
        return "no cases"
    return f"{part / whole:.1%} ({part}/{whole})"


def table(title: str, heads: list[str], lines: list[list[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in [heads, ["---"] * len(heads), *lines]:
        print("| " + " | ".join(cells) + " |", flush=True)
