"""Reading instruction files, such as CLAUDE.md, for the queue."""

import os
import re

from memkit.exchange.agents_file import END, START
from memkit.folder.files import display_path
from memkit.knowledge import notefile

PASSAGE_CHARS = 1100
_NAMES = ("claude.md", "claude.local.md", "agents.md", ".cursorrules")
_FOLDERS = ("/.kiro/steering/", "/.cursor/rules/", "/.claude/rules/")


def recognises(path: str) -> bool:
    folder, name = os.path.split(path.replace(os.sep, "/").lower())
    return name in _NAMES or name.endswith(".mdc") or any(known in f"{folder}/" for known in _FOLDERS)


def _passages_of_section(section: str) -> list[str]:
    heading = ""
    if section.startswith("#"):
        heading = section.partition("\n")[0] + "\n"
    found = []
    piece = ""
    for line in section[len(heading) :].splitlines(keepends=True):
        if piece.strip() and len(heading + piece + line) > PASSAGE_CHARS:
            found.append(heading + piece)
            piece = ""
        piece += line
    if piece.strip():
        found.append(heading + piece)
    return found


def passages(path: str, text: str) -> list[str]:
    """The file in pieces that fit the queue, each under its heading. What memkit exported to it is left out."""
    _, body = notefile.split(text, display_path(path))
    body = re.sub(f"(?s){START}.*?{END}", "", body)
    sections = re.split(r"(?m)^(?=#{1,3} )", body)
    return [passage for section in sections for passage in _passages_of_section(section)]
