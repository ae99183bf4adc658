"""The tasks, the rules and the repositories in data/."""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from checks import Check

DATA = Path(__file__).resolve().parent / "data"
CONDITIONS = ("none", "90", "600")
FOLDER_NAME_CHARS = 8


class Note(NamedTuple):
    type: str
    title: str
    body: str
    cues: list[str]


class Rule(NamedTuple):
    note: Note
    check: Check


class Task(NamedTuple):
    id: str
    repository: str
    request: str
    rules: list[str]
    done: list[Check]
    reserve: bool

    def folder_name(self, condition: str) -> str:
        """It tells the agent nothing, and the scorer can work it out again."""
        return hashlib.sha256(f"{self.id} {condition}".encode()).hexdigest()[:FOLDER_NAME_CHARS]


def read_yaml(name: str) -> Any:
    return yaml.safe_load((DATA / name).read_text("utf-8"))


def note_from(keys: Any) -> Note:
    return Note(keys["type"], keys["title"], keys["body"], keys["cues"])


def _check_from(keys: Any) -> Check:
    return Check(
        part=keys.get("in", "added"),
        files=keys.get("files", ""),
        has=keys.get("has", []),
        lacks=keys.get("lacks", []),
        python=keys.get("python", ""),
        node=keys.get("node", ""),
    )


def _task_from(name: str, keys: Any) -> Task:
    done = [_check_from(check) for check in keys["done"]]
    return Task(name, keys["repository"], keys["request"], keys["rules"], done, keys.get("reserve", False))


RULES = {name: Rule(note_from(keys), _check_from(keys["check"])) for name, keys in read_yaml("rules.yaml").items()}
TASKS = {name: _task_from(name, keys) for name, keys in read_yaml("tasks.yaml").items()}
REPOSITORIES: dict[str, dict[str, str]] = read_yaml("repositories.yaml")
