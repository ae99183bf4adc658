"""What an agent left in a workspace, and whether it passes a check."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Literal, NamedTuple

SECONDS_PER_PROGRAM = 20
NODE_PRELUDE = 'import assert from "node:assert"; import * as m from "./src/basket.js";\n'


class Check(NamedTuple):
    """Everything that is set must hold."""

    part: Literal["added", "paths", "commits", "branch", "reply"]  # `in` in the data: the text that is searched
    files: str  # a pattern for the paths whose added lines are searched
    has: list[str]  # patterns that must be found
    lacks: list[str]  # patterns that must not
    python: str  # programs that must succeed in the repository
    node: str


class Work(NamedTuple):
    repository: Path
    added: dict[str, str]  # the added lines of each changed file, committed or not
    commits: str
    branch: str
    reply: str


def _environment(repository: Path) -> dict[str, str]:
    return {"HOME": str(repository.parent / "home"), "PATH": f"{os.defpath}:/usr/local/bin", "LANG": "C.UTF-8"}


def git(repository: Path, *arguments: str) -> str:
    environment = _environment(repository)
    return subprocess.check_output(["git", *arguments], cwd=repository, env=environment, text=True, errors="replace")


def stage_and_read(repository: Path, reply: str) -> Work:
    """Give it a copy, because this and the checks change the repository."""
    start = git(repository, "rev-list", "--max-parents=0", "HEAD").strip()
    git(repository, "add", "--all")
    added = {}
    for path in git(repository, "diff", "--cached", "--name-only", start).splitlines():
        lines = git(repository, "diff", "--cached", "--output-indicator-new=>", start, "--", path).splitlines()
        added[path] = "\n".join(line[1:] for line in lines if line.startswith(">"))
    commits = git(repository, "log", "--format=%B", f"{start}..HEAD")
    return Work(repository, added, commits, git(repository, "branch", "--show-current"), reply)


def _succeeds(command: list[str], repository: Path) -> bool:
    environment = _environment(repository)
    try:
        done = subprocess.run(
            command, cwd=repository, env=environment, capture_output=True, timeout=SECONDS_PER_PROGRAM
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0


def passes(check: Check, work: Work) -> bool:
    texts = {
        "added": "\n".join(lines for path, lines in work.added.items() if re.search(check.files, path)),
        "paths": "\n".join(work.added),
        "commits": work.commits,
        "branch": work.branch,
        "reply": work.reply,
    }
    text = texts[check.part]
    if not all(re.search(pattern, text, re.MULTILINE) for pattern in check.has):
        return False
    if any(re.search(pattern, text, re.MULTILINE) for pattern in check.lacks):
        return False
    if check.python and not _succeeds([sys.executable, "-S", "-c", check.python], work.repository):
        return False
    if check.node:
        return _succeeds(["node", "--input-type=module", "-e", NODE_PRELUDE + check.node], work.repository)
    return True
