"""A plan: what would happen to each file. It is worked out whole before anything is written."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from typing import Any

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.digests import digest, digest_bytes


@dataclass
class Step:
    path: str
    verdict: str  # created, updated, merged, unchanged, kept, conflict or removed
    before: bytes | None
    after: bytes | None
    remark: str = ""
    mode: int = 0o644


@dataclass
class Plan:
    memory: Memory
    host: str
    root: str  # the host's folder
    steps: list[Step] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)  # what memkit put there, as it will be after this plan

    def __post_init__(self) -> None:
        try:
            self.record = dict(json.loads(files.read(self.record_path) or b"{}"))
        except (ValueError, TypeError) as error:
            raise MemkitError(
                f"{display_path(self.record_path)} is damaged. Delete it and run the command again."
            ) from error
        self.record.update(host=self.host, root=self.root)
        self.record.setdefault("files", {})

    @property
    def record_path(self) -> str:
        return self.memory.path("installed", f"{self.host}-{digest(self.root)}.json")

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.before != step.after]

    def put(self, path: str, content: bytes | None, remark: str = "", *, mode: int = 0o644, verdict: str = "") -> None:
        """Plan for a file to hold this, or with None, to go."""
        before = files.read(path)
        if before is not None or content is not None:
            usual = (
                "unchanged"
                if before == content
                else "removed"
                if content is None
                else "created"
                if before is None
                else "updated"
            )
            self.steps.append(Step(path, verdict or usual, before, content, remark, mode))

    def keep(self, path: str, remark: str, verdict: str = "kept") -> None:
        self.put(path, files.read(path), remark, verdict=verdict)

    def set_aside(self, path: str) -> str:
        """Plan a copy of a file that is about to be replaced. Returns where the copy will be."""
        content = files.read(path) or b""
        folder = self.memory.path("set-aside", f"{clock.today()}-{digest_bytes(content)[:6]}")
        self.put(copy := os.path.join(folder, os.path.basename(path)), content)
        return copy

    def _save_record(self, record: dict[str, Any]) -> None:
        content = json.dumps(record, indent=1).encode()
        if content != files.read(self.record_path):
            files.write(self.record_path, content)

    def apply(self) -> None:
        """The record is saved before the files and again after, so that a plan cut short can be run again."""
        for step in self.changes:
            _require_writable(step.path)
        earlier = Plan(self.memory, self.host, self.root).record
        if self.changes:
            self._save_record({**self.record, **earlier, **self._settings_record(earlier)})
        for step in self.changes:
            if files.read(step.path) != step.before:
                raise MemkitError(f"{display_path(step.path)} changed while memkit was working. Run the command again.")
            if step.after is None:
                files.remove(step.path)
                _prune(os.path.dirname(step.path), self.root)
            else:
                files.write(step.path, step.after, step.mode)
        self._save_record(self.record)

    def _settings_record(self, earlier: dict[str, Any]) -> dict[str, Any]:
        return {"settings": {**earlier.get("settings", {}), **self.record.get("settings", {})}}


def _require_writable(path: str) -> None:
    real = os.path.realpath(path)
    folder = os.path.dirname(real)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    if not os.access(folder, os.W_OK) or (os.path.exists(real) and not os.access(real, os.W_OK)):
        raise MemkitError(
            f"{display_path(real)} is read-only. Nothing was changed.\nMake it writable, then run the command again."
        )


def _prune(folder: str, root: str) -> None:
    while files.inside(folder, root) and folder != root and not os.path.islink(folder) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)
