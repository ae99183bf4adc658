"""Reading instruction files, such as CLAUDE.md: which files their rules are for, and their passages for the queue."""

import os
import re
from typing import NamedTuple

from memkit.exchange import outline
from memkit.exchange.agents_file import END, START, STEERING_END, STEERING_START
from memkit.folder.files import display_path
from memkit.knowledge import notefile

PASSAGE_CHARS = 1100
_FOR_THEIR_FOLDER = ("claude.md", "claude.local.md", "agents.md", "agents.override.md", "gemini.md")
_NAMES = (*_FOR_THEIR_FOLDER, "copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules")
_ENDINGS = (".mdc", ".instructions.md")
_FOLDERS = (
    "/.kiro/steering/",
    "/.cursor/rules/",
    "/.claude/rules/",
    "/.github/instructions/",
    "/.windsurf/rules/",
    "/.clinerules/",
)
# Bare globs are not valid YAML, and the tools that read these files take them all the same.
_GLOBS = re.compile(r"(?im)^(?:globs?|paths|applyTo|fileMatchPattern) *:(.*(?:\n(?:[ \t]|- |\]).*)*)")
_ONE_GLOB = re.compile(r""""([^"\n]+)"|'([^'\n]+)'|((?:\{[^{}\n]*\}|[^\s,"'])+)""")
_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{}]*\})")
_ALWAYS_APPLIES = re.compile(r"""(?im)^(?:alwaysApply *: *true|inclusion *: *["']?always)""")
_EVERY_FILE = ("*", "**", "**/*")
_NO_GLOB = ("", "-", "null", "~", "|", ">", ">-")


class Instructions(NamedTuple):
    body: str  # without what memkit exported to the file
    globs: list[str]  # of the files that its rules are for. With none, they are for all.


def is_folder_of_rules(folder: str) -> bool:
    return any(known in f"{folder.replace(os.sep, '/').lower()}/" for known in _FOLDERS)


def has_known_name(path: str) -> bool:
    name = os.path.basename(path).lower()
    return name in _NAMES or name.endswith(_ENDINGS)


def recognises(path: str) -> bool:
    return has_known_name(path) or is_folder_of_rules(os.path.dirname(path))


def _stated_globs(front: str) -> list[str]:
    stated = _GLOBS.search(front)
    if not stated or _ALWAYS_APPLIES.search(front):
        return []
    value = re.sub(r"(?m)\s#.*$", "", stated[1]).strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    values = ["".join(groups) for groups in _ONE_GLOB.findall(value)]
    globs = [glob.strip() for value in values for glob in _COMMA_OUTSIDE_BRACES.split(value)]
    if any(glob in _EVERY_FILE for glob in globs):
        return []
    return [glob for glob in globs if glob not in _NO_GLOB]


def _folder_globs(path: str, checkout: str) -> list[str]:
    """An AGENTS.md in a folder of a repository is for that folder."""
    folder, name = os.path.split(os.path.realpath(path))
    if not checkout or name.lower() not in _FOR_THEIR_FOLDER:
        return []
    within = os.path.relpath(folder, os.path.realpath(checkout)).replace(os.sep, "/")
    if within.startswith("."):
        return []
    return [f"{within}/**"]


def read(path: str, text: str, checkout: str) -> Instructions:
    """`checkout` is the top folder of the file's repository, if it is in one."""
    front, body = notefile.split(text, display_path(path))
    body = re.sub(f"(?s){START}.*?{END}|{STEERING_START}.*?{STEERING_END}", "", body)
    return Instructions(body, _stated_globs(front) or _folder_globs(path, checkout))


def _pieces(block: outline.Block) -> list[str]:
    """A long block may be split between its lines, unless it holds code."""
    holds_code = block.kind == "code" or "```" in block.text or "~~~" in block.text
    if holds_code or len(block.text) <= PASSAGE_CHARS:
        return [block.text]
    return block.text.splitlines(keepends=True)


def _passages_of_section(section: outline.Section) -> list[str]:
    found = []
    passage = ""
    for piece in [piece for block in section.blocks for piece in _pieces(block)]:
        leads_in = passage.rstrip().endswith(":")
        if passage.strip() and not leads_in and len(section.opening + passage + piece) > PASSAGE_CHARS:
            found.append(section.opening + passage)
            passage = ""
        passage += piece
    if passage.strip():
        found.append(section.opening + passage)
    return found


def passages(instructions: Instructions) -> list[str]:
    """The file in pieces that fit the queue, each under its heading and with the file's globs."""
    limit = ""
    if instructions.globs:
        limit = f"Only for the paths {', '.join(instructions.globs)}\n"
    sections = outline.sections(instructions.body)
    return [limit + passage for section in sections for passage in _passages_of_section(section)]
