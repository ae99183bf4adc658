"""Seeing, resetting and copying the user's edits to installed skills and steering."""

from __future__ import annotations

import difflib
import os
from dataclasses import dataclass

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory
from memkit.text.merging import merge

from . import editable, setup
from .plan import Plan


@dataclass
class Installed:
    plan: Plan
    file: str  # its path in the host's folder
    shipped: str

    @property
    def name(self) -> str:
        folder, _, rest = self.file.partition("/")
        return "steering" if folder in ("rules", "steering") else rest.partition("/")[0].removesuffix(".md")

    @property
    def key(self) -> str:
        """The same on every host."""
        return "steering" if self.name == "steering" else self.file

    @property
    def path(self) -> str:
        return os.path.join(self.plan.root, *self.file.split("/"))

    @property
    def base(self) -> str:
        return str(self.plan.record["files"].get(self.file, self.shipped))

    @property
    def state(self) -> str:
        text = editable.current(self.path)
        if text is None or text == self.shipped:
            return "missing" if text is None else "as shipped"
        return "outdated" if text == self.base else "edited" if self.base == self.shipped else "edited, outdated"

    def diff(self) -> str:
        old, new = (text.splitlines(keepends=True) for text in (self.shipped, editable.current(self.path) or ""))
        return "".join(difflib.unified_diff(old, new, "as shipped", display_path(self.path)))


def find(memory: Memory, name: str | None, host: str | None) -> list[Installed]:
    everything = [
        Installed(plan, file, text)
        for plan in setup.installed(memory)
        if host in (None, plan.host)
        for file, text in setup.HOSTS[plan.host].shipped(memory).items()
    ]
    if not everything:
        raise MemkitError(f"memkit is not installed for {host or 'any host'}. Run `memkit install`.")
    chosen = [one for one in everything if name is None or one.name in (name, f"memkit-{name}")]
    if not chosen:
        raise MemkitError(
            f"Nothing installed is named `{name}`. Choose from: "
            f"{', '.join(dict.fromkeys(one.name for one in everything))}."
        )
    return chosen


def _apply(chosen: list[Installed]) -> list[Plan]:
    plans = list({one.plan.record_path: one.plan for one in chosen}.values())
    for plan in plans:
        plan.apply()
    return plans


def reset(chosen: list[Installed]) -> list[Plan]:
    """Back to the shipped text. The edited text is set aside, not lost."""
    for one in chosen:
        edited = one.state.startswith("edited")
        remark = f"your version is kept in {display_path(one.plan.set_aside(one.path))}" if edited else ""
        one.plan.put(one.path, one.shipped.encode(), remark)
        one.plan.record["files"][one.file] = one.shipped
    return _apply(chosen)


def copy(sources: list[Installed], targets: list[Installed]) -> list[Plan]:
    """Merge one host's edits into the other's files, keeping the other's own."""
    edited = {one.key: one for one in sources if one.state.startswith("edited")}
    for target in targets:
        if source := edited.get(target.key):
            merged = merge(source.base, editable.current(target.path) or target.base, files.read_text(source.path))
            if merged is None:
                target.plan.keep(
                    target.path, "both hosts changed the same lines; reset one, or merge by hand", "conflict"
                )
            else:
                target.plan.put(target.path, merged.encode(), f"edits from {source.plan.host}")
    return _apply(targets)
