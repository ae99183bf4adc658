"""A generated heavy user: many repositories, their worktrees, and a history of short sessions in them."""

import json
import random
import re
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import scratch

PROJECTS = 60
TURNS = 3
HISTORY = timedelta(days=365)
LOST_SHARE = 0.3  # of the sessions, each in a worktree of its own that has gone
MOVING_SHARE = 0.1  # of the sessions, which pass through a second project

# Whose each project is. Twelve are clients', two are excluded, and the rest are the user's own.
CLIENTS = ("alder", "birch", "cedar", "damson")
EXCLUDED = ("diary", "payroll")
OWN = "own"
_OWNERS = [*CLIENTS, *CLIENTS, *CLIENTS, *EXCLUDED]
WALLS = """\
exclude: [~/work/diary, example.com/payroll/app13]
clients:
  alder: [~/work/alder]
  birch: [example.com/birch]
  cedar: [~/work/cedar, example.com/cedar]
  damson: ["~/work/dam*"]
"""

_PARTS = "parser cache router queue ledger mailer importer scheduler exporter gateway index uploader".split()
_REQUESTS = (
    "Why does the {} fail when the {} is empty? See ticket {}.",
    "Add a test for the {} and the {}, for ticket {}.",
    "Move the retries from the {} to the {}, as ticket {} asks.",
    "No, never call the {} from the {}. That caused ticket {}.",
)
_COMMANDS = ("make test", "make lint", "npm run build", "git status", "git diff", "cargo check", "pytest -q")


class Project(NamedTuple):
    owner: str
    main: Path
    worktree: Path  # a linked one, outside the owner's folder


class Turn(NamedTuple):
    folder: Path
    said: str
    command: str


class Session(NamedTuple):
    id: str
    owners: list[str]  # of the projects that it was in, in order


def _git(home: scratch.Home, *arguments: str | Path) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    subprocess.run(["git", *identity, *arguments], env=home.env, check=True, capture_output=True)


def make_projects(home: scratch.Home) -> list[Project]:
    made = []
    for number, owner in enumerate(_OWNERS + [OWN] * (PROJECTS - len(_OWNERS))):
        name = f"app{number}"
        project = Project(owner, home.path / "work" / owner / name, home.path / "worktrees" / name / "next")
        _git(home, "init", "--template=", "--initial-branch=main", project.main)
        _git(home, "-C", project.main, "remote", "add", "origin", f"https://example.com/{owner}/{name}.git")
        _git(home, "-C", project.main, "commit", "--allow-empty", "--message", f"Start {name}")
        _git(home, "-C", project.main, "worktree", "add", project.worktree)
        made.append(project)
    return made


def write_transcript(home: scratch.Home, session: str, start: datetime, turns: list[Turn]) -> None:
    """In Claude Code's format."""
    lines: list[str] = []
    for number, turn in enumerate(turns):
        call = {"type": "tool_use", "id": f"{session}-{number}", "name": "Bash", "input": {"command": turn.command}}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": "ok"}
        reply = {"type": "text", "text": f"That is done, and `{turn.command}` passes."}
        for role, content in (("user", turn.said), ("assistant", [call]), ("user", [result]), ("assistant", [reply])):
            record = {
                "type": role,
                "uuid": f"{session}-line-{len(lines)}",
                "sessionId": session,
                "timestamp": (start + timedelta(seconds=len(lines))).strftime("%Y-%m-%dT%H:%M:%S.000Z"),
                "cwd": str(turn.folder),
                "gitBranch": "main",
                "message": {"role": role, "content": content},
            }
            lines.append(json.dumps(record, separators=(",", ":")) + "\n")
    folder = home.path / ".claude/projects" / re.sub(r"\W", "-", str(turns[0].folder))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{session}.jsonl").write_text("".join(lines), "utf-8")


def _folder(home: scratch.Home, project: Project, number: int, chance: random.Random) -> Path:
    if chance.random() >= LOST_SHARE:
        return chance.choice([project.main, project.worktree])
    parents = [
        project.main / ".claude/worktrees",
        home.path / "conductor/workspaces" / project.main.name,
        project.worktree.parent,
    ]
    return chance.choice(parents) / f"task{number}"


def write_history(home: scratch.Home, projects: list[Project], count: int) -> list[Session]:
    """The same sessions each time, oldest first."""
    chance = random.Random(1)
    first = datetime.now(UTC) - HISTORY
    written = []
    for number in range(count):
        visited = [chance.choice(projects)]
        folders = [_folder(home, visited[0], number, chance)] * TURNS
        if chance.random() < MOVING_SHARE:
            visited.append(chance.choice(projects))
            folders[-1] = visited[-1].main
        turns = []
        for folder in folders:
            said = chance.choice(_REQUESTS).format(*chance.sample(_PARTS, 2), number)
            turns.append(Turn(folder, said, chance.choice(_COMMANDS)))
        session = Session(f"past-{number:05}", [project.owner for project in visited])
        write_transcript(home, session.id, first + HISTORY * number / count, turns)
        written.append(session)
    return written
