"""Installing files that users may edit: skills, steering and agents.

The record keeps the text that each was installed from. That is the base for a three-way merge.
"""

import os

from memkit.folder import files
from memkit.text.merging import merge

from .plan import Plan
from .shipped import Shipped


def current_text(path: str) -> str | None:
    if not os.path.exists(path):
        return None
    return files.read_text(path)


def install(plan: Plan, shipped: list[Shipped]) -> None:
    no_longer_shipped = plan.record.editable.keys() - {one.file for one in shipped}
    for file in sorted(no_longer_shipped):
        _remove(plan, file, plan.record.editable[file])
    for one in shipped:
        _update(plan, one)


def uninstall(plan: Plan, shipped: list[Shipped]) -> None:
    bases = {one.file: one.text for one in shipped}
    bases.update(plan.record.editable)
    for file, base in bases.items():
        _remove(plan, file, base)


def _update(plan: Plan, shipped: Shipped) -> None:
    path = plan.path(shipped.file)
    base = plan.record.editable.get(shipped.file)
    current = current_text(path)
    if current == shipped.text:
        plan.keep(path, "", "unchanged")
    elif current is None or current == base:
        plan.put(path, shipped.text.encode())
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
        plan.put(path, merged.encode(), "your edits and the new version", verdict="merged")
    plan.record.editable[shipped.file] = shipped.text


def _remove(plan: Plan, file: str, base: str) -> None:
    path = plan.path(file)
    if current_text(path) in (None, base):
        plan.put(path, None)
        plan.record.editable.pop(file, None)
    else:
        plan.keep(path, "your edits; the host still loads it until you delete it")
