"""Seeing, resetting and copying the user's edits to installed skills, agents and steering."""

import difflib
from typing import Literal, NamedTuple

from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.knowledge import schemas
from memkit.knowledge.schema import SkillSchema
from memkit.store import journal
from memkit.store.memory import Memory
from memkit.text.merging import merge

from . import editable, hosts, setup
from .plan import Plan
from .shipped import Shipped

State = Literal["missing", "as shipped", "outdated", "edited", "edited, outdated"]


class Installed(NamedTuple):
    """One editable file in one host's folder."""

    plan: Plan
    shipped: Shipped

    @property
    def path(self) -> str:
        return self.plan.path(self.shipped.file)

    @property
    def base(self) -> str:
        """The text that it was installed from."""
        return self.plan.record.editable.get(self.shipped.file, self.shipped.text)

    @property
    def text(self) -> str | None:
        return editable.current_text(self.plan, self.shipped)

    @property
    def state(self) -> State:
        text = self.text
        if text is None:
            return "missing"
        if text == self.shipped.text:
            return "as shipped"
        if text == self.base:
            return "outdated"
        if self.base == self.shipped.text:
            return "edited"
        return "edited, outdated"

    @property
    def is_edited(self) -> bool:
        return self.state in ("edited", "edited, outdated")


class Listing(NamedTuple):
    files: list[Installed]
    schemas: dict[str, SkillSchema]  # by the skill's name
    problems: list[str]


def _find(memory: Memory, name: str | None, host: str | None) -> list[Installed]:
    everything = []
    for record in setup.installed(memory):
        if host in (None, record.host):
            plan = Plan(memory, record.host, record.root)
            installer = hosts.for_folder(record.host, record.root)
            everything += [Installed(plan, one) for one in installer.editable_files(memory)]
    if not everything:
        raise MemkitError(f"memkit is not installed for {host or 'any host'}. Run `memkit install`.")
    if name is None:
        return everything
    chosen = [one for one in everything if one.shipped.name in (name, f"memkit-{name}")]
    if not chosen:
        names = dict.fromkeys(one.shipped.name for one in everything)
        raise MemkitError(f"Nothing installed is named `{name}`. Choose from: {', '.join(names)}.")
    return chosen


def listing(memory: Memory, name: str | None, host: str | None) -> Listing:
    journal.refresh(memory)
    chosen = []
    if setup.installed(memory):
        chosen = _find(memory, name, host)
    loaded = schemas.load(memory)
    declared = dict(sorted(loaded.skills.items()))
    if name and chosen:
        names = {one.shipped.name for one in chosen}
        declared = {skill: schema for skill, schema in declared.items() if skill in names}
    return Listing(chosen, declared, loaded.problems)


def diffs(memory: Memory, name: str | None, host: str | None) -> dict[str, str]:
    """How each file differs from the shipped text, by path. Those that do not are left out."""
    found = {}
    for one in _find(memory, name, host):
        current = one.text or ""
        old_lines = one.shipped.text.splitlines(keepends=True)
        new_lines = current.splitlines(keepends=True)
        diff = "".join(difflib.unified_diff(old_lines, new_lines, "as shipped", display_path(one.path)))
        if diff:
            found[one.path] = diff
    return found


def reset(memory: Memory, name: str, host: str | None) -> list[Plan]:
    """Go back to the shipped text. The edited text is set aside, not lost."""
    chosen = _find(memory, name, host)
    for one in chosen:
        remark = ""
        if one.is_edited:
            kept = one.plan.set_aside(one.path)
            remark = f"your version is kept in {display_path(kept)}"
        editable.put(one.plan, one.shipped, one.shipped.text, remark)
        one.plan.record.editable[one.shipped.file] = one.shipped.text
    return _apply(chosen)


def copy(memory: Memory, name: str | None, from_host: str, to_host: str | None) -> list[Plan]:
    """Merge one host's edits into the others' files, keeping the others' own."""
    targets = [one for one in _find(memory, name, to_host) if one.plan.host != from_host]
    if not targets:
        raise MemkitError("memkit is installed in no other host. Run `memkit install --target` for it first.")
    edited = {one.shipped.key: one for one in _find(memory, name, from_host) if one.is_edited}
    for target in targets:
        if target.shipped.key in edited:
            _merge_edits(edited[target.shipped.key], target)
    return _apply(targets)


def _merge_edits(source: Installed, target: Installed) -> None:
    current = target.text or target.base
    merged = merge(source.base, current, source.text or "")
    if merged is None:
        target.plan.keep(target.path, "both hosts changed the same lines; reset one, or merge by hand", "conflict")
    else:
        editable.put(target.plan, target.shipped, merged, f"edits from {source.plan.host}")


def _apply(chosen: list[Installed]) -> list[Plan]:
    plans = list(dict.fromkeys(one.plan for one in chosen))
    for plan in plans:
        plan.apply()
    return plans
