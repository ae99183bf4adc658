"""Reading other tools' knowledge: ADRs, Claude Code's auto memory, and instruction files."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from typing import Any

from memkit.errors import MemkitError
from memkit.exchange.exporting import END, START
from memkit.folder.files import display_path
from memkit.knowledge import notefile
from memkit.text import yamltext

PASSAGE_CHARS = 1100
_INSTRUCTION_FILES = ("claude.md", "claude.local.md", "agents.md", ".cursorrules")
_INSTRUCTION_FOLDERS = ("/.kiro/steering/", "/.cursor/rules/", "/.claude/rules/")
_ADR_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "architecture-decisions")
_AUTO_TYPES = {"user": "preference", "feedback": "correction", "project": "domain", "reference": "domain"}
_STATUSES = {
    "proposed": ("proposed", "draft", "pending", "on hold", "open", "in review"),
    "superseded": ("superseded", "replaced"),
    "archived": ("rejected", "deprecated", "withdrawn", "obsolete", "abandoned"),
}


@dataclass
class Found:
    """A note to be. `part` tells apart several from one file."""

    meta: dict[str, Any]
    body: str
    part: str = ""
    successors: list[str] = field(default_factory=list)  # file names or numbers of the ADRs that supersede it


def _split(text: str, name: str) -> tuple[dict[str, Any], str]:
    """Others' frontmatter is not always valid YAML, so failing that its simple lines are taken."""
    front, body = notefile.split(text, name)
    try:
        values = yamltext.load(front, name)
    except MemkitError:
        values = {key: value.strip("\"' ") for key, value in re.findall(r"(?m)^\s*([\w-]+): +(.+)$", front)}
    # Unquoted, "PR #44" would end at the hash.
    values |= dict(re.findall(r"""(?m)^(title|name|description): +([^"'|>\s].* #.*)$""", front))
    nested = values.get("metadata")
    return {
        key.lower(): value for key, value in {**(nested if isinstance(nested, dict) else {}), **values}.items()
    }, body


def _date(*candidates: object) -> str | None:
    for candidate in filter(None, candidates):
        try:
            return notefile.date((re.findall(r"\d{4}-\d\d-\d\d", str(candidate)) or [candidate])[0])
        except ValueError:
            continue
    return None


def kind_of(path: str, text: str, known: list[str]) -> str:
    """`instructions`, `auto memory`, `adr`, or why the file is skipped. `known` holds all notes' ids."""
    folder, name = os.path.split(path.replace(os.sep, "/").lower())
    if (
        name in _INSTRUCTION_FILES
        or name.endswith(".mdc")
        or any(mark in f"{folder}/" for mark in _INSTRUCTION_FOLDERS)
    ):
        return "skipped: memkit's own steering" if name == "memkit.md" else "instructions"
    front, body = _split(text, display_path(path))
    if front.get("memkit") in known:
        return "skipped: exported from this memory"
    indexed = os.path.isfile(os.path.join(os.path.dirname(path), "MEMORY.md"))
    if indexed or ("description" in front and str(front.get("type")) in _AUTO_TYPES):
        return "auto memory"
    if not name[0].isdigit() and ("template" in name or name.startswith(("readme", "index", "_index"))):
        return "skipped: a template or an index"
    sections = " ".join(notefile.sections(body))
    shaped = "decision" in sections and ("context" in sections or "status" in sections)
    numbered = re.match(r"(adr[-_ ]?)?\d+[-_ .]", name)
    if re.fullmatch(r"\d+[-_](adr[-_])?template\.md", name):
        return "skipped: a template or an index"
    if shaped or (
        numbered
        and ("adr" in folder.split("/")[-2:] or os.path.basename(folder) in _ADR_FOLDERS or _labelled(body, "status"))
    ):
        return "adr"
    return "skipped: not an ADR, auto memory or instruction file"


def _labelled(body: str, label: str) -> str:
    """The value of `Label: value` near the top, or the first paragraph under `## Label`."""
    plain = re.sub(r"(?ms)^```.*?^```", "", body)
    line = re.search(rf"(?im)^[-* ]*\**{label}\**:\** *(.+(?:\n(?![-*#]|\w+:).+)*)", plain.partition("\n## ")[0])
    return line[1] if line else notefile.sections(plain).get(label, "").partition("\n\n")[0]


def adr(path: str, text: str) -> list[Found]:
    front, body = _split(text, display_path(path))
    heading = notefile.heading(body)
    title = str(front.get("title") or heading or os.path.splitext(os.path.basename(path))[0].replace("-", " "))
    title = re.sub(r"(?i)^(?:\[?ADR[- ]?\d+\]?\s*[:.–—-]?|\d+[.:]|\d{3,4}\s*[–—-]?)\s+", "", title)
    stated = str(front.get("status") or _labelled(body, "status"))
    plain = stated.replace("*", "").strip().lower()
    status = next((name for name, openings in _STATUSES.items() if plain.startswith(openings)), "active")
    status = "superseded" if re.match(r"accepted\W+(?:then|later|now) superseded", plain) else status
    after = stated[stated.lower().find("superseded") :] if status == "superseded" else ""
    successors = [*re.findall(r"([\w.-]+\.md)\)", after), *re.findall(r"(?i)ADR[- ]?(\d+)", after)]
    created = _date(front.get("date"), _labelled(body, "date"), *re.findall(r"\d{4}-\d\d-\d\d", stated)[:1])
    meta = {"type": "decision", "title": title, "status": status, "maturity": "established", "created": created}
    return [Found(meta, re.sub(r"\A\s*# .*\n", "", body).strip(), successors=successors)]


def auto_memory(path: str, text: str) -> list[Found]:
    """An agent wrote it, so it is tentative. A topic file is a note, as is each section of text in the index."""
    front, body = _split(text, display_path(path))
    name = os.path.splitext(os.path.basename(path))[0]
    if name != "MEMORY":
        title = front.get("description") or front.get("name") or notefile.heading(body) or name.replace("_", " ")
        kind = _AUTO_TYPES.get(str(front.get("type")), "domain")
        meta = {"type": kind, "title": str(title), "maturity": "tentative", "created": _date(front.get("modified"))}
        return [
            Found({**meta, "cues": [str(front["name"]).replace("_", " ")] if front.get("name") else []}, body.strip())
        ]
    subject = re.sub(
        r"(?i)\s*\b(?:auto|project)? ?memory\b(?: index)?", "", notefile.heading(body.partition("\n## ")[0])
    ).strip(" -:")
    parts = re.split(r"(?m)^## +(.+)$", re.sub(r"(?m)^# .*\n|^[-*] +\[[^\]]*\]\([^)]*\.md\).*\n?", "", body + "\n"))
    return [
        Found(
            {
                "type": "preference" if "preference" in heading.lower() else "domain",
                "title": f"{subject}: {heading}" if subject else heading,
                "maturity": "tentative",
            },
            content.strip(),
            heading,
        )
        for heading, content in zip(["Notes", *parts[1::2]], parts[::2], strict=True)
        if content.strip()
    ]


def passages(text: str, name: str) -> list[str]:
    """An instruction file in pieces that fit the queue, each under its heading."""
    body = re.sub(f"(?s){START}.*?{END}", "", notefile.split(text, name)[1])
    found: list[str] = []
    for section in re.split(r"(?m)^(?=#{1,3} )", body):
        heading, piece = (section.partition("\n")[0] + "\n" if section.startswith("#") else ""), ""
        for line in section[len(heading) :].splitlines(keepends=True):
            if piece.strip() and len(heading + piece + line) > PASSAGE_CHARS:
                found.append(heading + piece)
                piece = ""
            piece += line
        found += [heading + piece] if piece.strip() else []
    return found
