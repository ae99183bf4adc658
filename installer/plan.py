"""A plan: what would happen to each file. It is worked out whole before anything is written."""

import os
from collections.abc import Callable
from typing import Literal, NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory
from memkit.text import clock
from memkit.text.digests import digest_bytes

from . import record
from .record import Record

Verdict = Literal["created", "updated", "merged", "unchanged", "kept", "conflict", "removed"]
_EDITED: tuple[Verdict, ...] = ("merged", "kept", "conflict")

# The permissions of a new file. One that exists keeps its own.
READABLE = 0o644
PRIVATE = 0o600
EXECUTABLE = 0o755

_SET_ASIDE_DIGEST_CHARS = 6


class Step(NamedTuple):
    path: str
    verdict: Verdict
    before: bytes | None
    after: bytes | None
    remark: str
    mode: int


class Plan:
    def __init__(self, memory: Memory, host: str, root: str) -> None:
        self.memory = memory
        self.host = host
        self.root = root  # the host's folder
        self.steps: list[Step] = []
        self.advice: list[str] = []
        self.install_advice: list[str] = []  # `memkit install` prints it, and an upgrade does not repeat it
        self.final_checks: list[Callable[[], list[str]]] = []  # each returns advice, and needs the files in place
        self.record = record.load(memory, host, root)  # kept as it will be after this plan
        self.was_installed = bool(self.record.active)

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.before != step.after]

    @property
    def users_edits(self) -> list[Step]:
        """What becomes of the files that the user had changed."""
        set_aside = display_path(self.memory.path("set-aside"))
        return [step for step in self.steps if step.verdict in _EDITED or set_aside in step.remark]

    def path(self, inner: str) -> str:
        """A file in the host's folder, from its path there with forward slashes."""
        return os.path.join(self.root, *inner.split("/"))

    def put(
        self,
        path: str,
        content: bytes | None,
        remark: str = "",
        *,
        mode: int = READABLE,
        verdict: Verdict | None = None,
    ) -> None:
        """Plan for a file to hold this, or with None, to go."""
        before = files.read(path)
        if before is None and content is None:
            return
        self.steps.append(Step(path, verdict or _verdict(before, content), before, content, remark, mode))

    def keep(self, path: str, remark: str, verdict: Verdict = "kept") -> None:
        self.put(path, files.read(path), remark, verdict=verdict)

    def set_aside(self, path: str) -> str:
        """Plan a copy of a file that is about to be replaced. Returns where the copy will be."""
        content = files.read(path) or b""
        folder = f"{clock.today()}-{digest_bytes(content)[:_SET_ASIDE_DIGEST_CHARS]}"
        copy = self.memory.path("set-aside", folder, self.host, os.path.basename(path))
        self.put(copy, content)
        return copy

    def apply(self) -> None:
        """The record is saved before the files and again after, so that a plan cut short can be run again."""
        for step in self.changes:
            _require_writable(step.path)
        if self.changes:
            record.save(self.memory, self._record_meanwhile())
        for step in self.changes:
            if files.read(step.path) != step.before:
                raise MemkitError(f"{display_path(step.path)} changed while memkit was working. Run the command again.")
            if step.after is None:
                files.remove(step.path)
                _remove_empty_folders(os.path.dirname(step.path), self.root)
            else:
                files.write(step.path, step.after, step.mode)
        record.save(self.memory, self.record)

    def _record_meanwhile(self) -> Record:
        """The earlier record, plus the edits that are about to be made."""
        meanwhile = record.load(self.memory, self.host, self.root)
        meanwhile.edits.update(self.record.edits)
        if not meanwhile.owned:
            meanwhile.owned = self.record.owned
        if meanwhile.active is None:
            meanwhile.active = self.record.active
        return meanwhile


def _verdict(before: bytes | None, after: bytes | None) -> Verdict:
    if before == after:
        return "unchanged"
    if after is None:
        return "removed"
    if before is None:
        return "created"
    return "updated"


def _require_writable(path: str) -> None:
    real = os.path.realpath(path)
    folder = os.path.dirname(real)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    read_only_file = os.path.exists(real) and not os.access(real, os.W_OK)
    if read_only_file or not os.access(folder, os.W_OK):
        raise MemkitError(
            f"{display_path(real)} is read-only. Nothing was changed.\nMake it writable, then run the command again."
        )


def _remove_empty_folders(folder: str, root: str) -> None:
    while files.inside(folder, root) and folder != root and not os.path.islink(folder) and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)
