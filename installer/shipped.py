"""The texts that ship with memkit, filled in for one memory folder and host."""

import os
from typing import NamedTuple

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.host import Host
from memkit.store.memory import Memory


class Shipped(NamedTuple):
    """A file that memkit installs and the user may edit."""

    name: str  # what `memkit skills` calls it. The files of one skill share a name.
    key: str  # the same on every host, so that edits can be copied between them
    file: str  # its path in the host's folder, with forward slashes
    text: str
    is_section: bool = False  # the file is the user's, and this text stands between marks in it


def render(memory: Memory, folder: str, name: str, **values: object) -> str:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined)
    source = files.read_text(files.packaged(folder, *name.split("/")))
    return environment.from_string(source).render(drafts=display_path(memory.path("drafts")), **values)


def _undescribed_skills(memory: Memory, host: Host) -> dict[str, str]:
    """When to use each skill, by its name, where the host does not tell the model."""
    if host.describes_skills:
        return {}
    import frontmatter

    texts = {one.name: one.text for one in skills(memory) if one.file.endswith("/SKILL.md")}
    return {name: str(frontmatter.loads(texts[name])["description"]) for name in sorted(texts)}


def steering(memory: Memory, host: Host, file: str, header: str = "") -> Shipped:
    text = render(memory, "steering", "memkit.md", host=host, skills=_undescribed_skills(memory, host))
    return Shipped("steering", "steering", file, header + text)


def agents(memory: Memory) -> list[Shipped]:
    """The learner and the dreamer, as Markdown in `agents/`."""
    found = []
    for role in ("learner", "dreamer"):
        file = f"agents/memkit-{role}.md"
        text = render(memory, "templates", f"hosts/{role}.md.j2")
        found.append(Shipped(f"memkit-{role}", file, file, text))
    return found


def skills(memory: Memory) -> list[Shipped]:
    folder = files.packaged("skills")
    found = []
    for path in sorted(files.signatures(folder, (".md", ".yaml", ".j2"))):
        parts = os.path.relpath(path, folder).split(os.sep)
        file = "/".join(["skills", *parts])
        text = files.read_text(path).replace("~/.memkit", display_path(memory.root))
        found.append(Shipped(parts[0], file, file, text))
    return found


def signals() -> Shipped:
    """This one goes into the memory folder."""
    file = "signals.yaml"
    return Shipped("signals", file, file, files.read_text(files.packaged("templates", file)))
