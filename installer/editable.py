"""Installing files that users may edit: skills, steering and agents.

The record keeps the text that each was installed from. That is the base for a three-way merge.
"""

import os

from memkit.folder import files
from memkit.text.merging import merge

from .edits import sections
from .plan import Plan, Verdict
from .shipped import Shipped


def current_text(plan: Plan, shipped: Shipped) -> str | None:
    path = plan.path(shipped.file)
    if shipped.is_section:
        return sections.read(path)
    if not os.path.exists(path):
        return None
    return files.read_text(path)


def put(plan: Plan, shipped: Shipped, text: str | None, remark: str = "", verdict: Verdict | None = None) -> None:
    """Plan for it to hold this text, or with None, to go."""
    if shipped.is_section:
        sections.put(plan, shipped.file, text, remark, verdict)
    elif text is None:
        plan.put(plan.path(shipped.file), None, remark, verdict=verdict)
    else:
        plan.put(plan.path(shipped.file), text.encode(), remark, verdict=verdict)


def install(plan: Plan, shipped: list[Shipped]) -> None:
    no_longer_shipped = plan.record.editable.keys() - {one.file for one in shipped}
    for file in sorted(no_longer_shipped):
        _remove(plan, _as_recorded(plan, file))
    for one in shipped:
        _update(plan, one)


def uninstall(plan: Plan, shipped: list[Shipped]) -> None:
    bases = {file: _as_recorded(plan, file) for file in plan.record.editable}
    for one in shipped:
        bases[one.file] = one._replace(text=plan.record.editable.get(one.file, one.text))
    for base in bases.values():
        _remove(plan, base)


def _as_recorded(plan: Plan, file: str) -> Shipped:
    return Shipped(file, file, file, plan.record.editable[file], is_section=file in plan.record.edits)


def _update(plan: Plan, shipped: Shipped) -> None:
    path = plan.path(shipped.file)
    base = plan.record.editable.get(shipped.file)
    current = current_text(plan, shipped)
    if current == shipped.text:
        plan.keep(path, "", "unchanged")
    elif current is None or current == base:
        put(plan, shipped, shipped.text)
    elif base is None:
        plan.keep(path, "not installed from here; `memkit skills diff` compares it")
        return
    elif base == shipped.text:
        plan.keep(path, "your edits")
    else:
        merged = merge(base, current, shipped.text)
        if merged is None:
            remark = "your edits collide with the new version, and were kept; see `memkit skills diff`"
            plan.keep(path, remark, "conflict")
            return
        put(plan, shipped, merged, "your edits and the new version", verdict="merged")
    plan.record.editable[shipped.file] = shipped.text


def _remove(plan: Plan, base: Shipped) -> None:
    if current_text(plan, base) in (None, base.text):
        put(plan, base, None)
        plan.record.editable.pop(base.file, None)
    else:
        plan.keep(plan.path(base.file), "your edits; the host still loads it until you delete it")
