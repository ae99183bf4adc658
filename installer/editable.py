"""Files that memkit installs and users may edit: skills, steering and agents.

The record keeps the text that each was installed from. That is the base for a three-way merge.
"""

from __future__ import annotations

import os

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store.memory import Memory
from memkit.text.merging import merge

from .plan import Plan


def current(path: str) -> str | None:
    return files.read_text(path) if os.path.exists(path) else None


def render(memory: Memory, folder: str, name: str, **values: object) -> str:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined)
    template = environment.from_string(files.read_text(files.packaged(folder, *name.split("/"))))
    return template.render(drafts=display_path(memory.path("drafts")), **values)


def skills(memory: Memory) -> dict[str, str]:
    """The packaged skills' files, by their path in a host's folder."""
    folder = files.packaged("skills")
    return {
        "skills/" + os.path.relpath(path, folder).replace(os.sep, "/"): files.read_text(path).replace(
            "~/.memkit", display_path(memory.root)
        )
        for path in sorted(files.signatures(folder, (".md", ".yaml", ".j2")))
    }


def install(plan: Plan, shipped: dict[str, str]) -> None:
    bases = plan.record["files"]
    for name in sorted(bases.keys() - shipped.keys()):
        _remove(plan, name, bases[name])
    for name, text in shipped.items():
        path = os.path.join(plan.root, *name.split("/"))
        base, present = bases.get(name), current(path)
        if present == text:
            plan.keep(path, "", "unchanged")
        elif present is None or present == base:
            plan.put(path, text.encode())
        elif base is None:
            plan.keep(path, "not installed from here; `memkit skills diff` compares it")
            continue
        elif base == text:
            plan.keep(path, "your edits")
        elif (merged := merge(base, present, text)) is None:
            plan.keep(
                path, "your edits collide with the new version, and were kept; see `memkit skills diff`", "conflict"
            )
            continue
        else:
            plan.put(path, merged.encode(), "your edits and the new version", verdict="merged")
        bases[name] = text


def _remove(plan: Plan, name: str, base: str) -> None:
    path = os.path.join(plan.root, *name.split("/"))
    if current(path) in (None, base):
        plan.put(path, None)
        plan.record["files"].pop(name, None)
    else:
        plan.keep(path, "your edits; the host still loads it until you delete it")


def uninstall(plan: Plan, shipped: dict[str, str]) -> None:
    for name, base in {**shipped, **plan.record["files"]}.items():
        _remove(plan, name, base)
