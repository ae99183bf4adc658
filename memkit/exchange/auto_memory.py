"""Reading Claude Code's auto memory. An agent wrote it, so its notes are tentative."""

import os
import re

from memkit.access.view import View
from memkit.exchange import foreign, outline, titles
from memkit.exchange.foreign import Document, Found
from memkit.folder import files
from memkit.folder.note import id_of
from memkit.store import checkouts

_INDEX = "MEMORY"
_SECTION_LEVEL = 2
_TYPES = {"user": "preference", "feedback": "correction", "project": "domain", "reference": "domain"}
_LINK_TO_TOPIC = re.compile(r"[-*] +\[[^\]]*\]\([^):]*\.md\)")
_REPOSITORY_FILES = ("readme", "license", "licence", "changelog", "contributing", "security", "code_of_conduct")


def is_hosts_folder(folder: str) -> bool:
    """Whether it is `projects/NAME/memory`, where the host keeps nothing else."""
    above, name = os.path.split(folder)
    return name == "memory" and os.path.basename(os.path.dirname(above)) == "projects"


def _is_in_index(path: str) -> bool:
    """Whether the index beside it has a line for it. A link in passing does not make a file a memory."""
    folder, name = os.path.split(path)
    index = os.path.join(folder, f"{_INDEX}.md")
    if not os.path.isfile(index) or os.path.exists(os.path.join(folder, ".git")):
        return False
    return bool(re.search(rf"(?m)^[-*] +\[[^\]]*\]\((?:\./)?{re.escape(name)}\)", files.read_text(index)))


def recognises(document: Document) -> bool:
    name = id_of(document.path)
    if name == _INDEX or ("description" in document.keys and str(document.keys.get("type")) in _TYPES):
        return True
    if name.lower() in _REPOSITORY_FILES:
        return False
    return is_hosts_folder(os.path.dirname(document.path)) or _is_in_index(document.path)


def working_folder(view: View, path: str) -> str:
    """The folder that a file of `projects/NAME/memory/` is about. Empty for a file that lies elsewhere."""
    above, name = os.path.split(os.path.dirname(os.path.dirname(path)))
    if os.path.basename(above) != "projects":
        return ""
    sessions = sorted(view.sessions.find(), key=lambda session: session.row)
    known = [*(session.cwd for session in sessions), *checkouts.projects_by_folder(view.memory), view.project.main]
    for folder in known:
        # The host makes the name from the folder's path, with a dash for all but letters and digits.
        if re.sub(r"[^A-Za-z0-9]", "-", folder) == name:
            return folder
    return name.replace("-", "/")


def _read_topic(document: Document) -> Found:
    keys = document.keys
    title = str(keys.get("description") or "")
    if not title:
        sections = outline.sections(document.body)
        headings = [str(keys.get("name") or ""), *(section.heading for section in sections)]
        subject = next(filter(None, headings), id_of(document.path)).replace("_", " ")
        title = titles.of_section(subject, [block for section in sections for block in section.blocks]) or subject
    cues = []
    if keys.get("name"):
        cues.append(str(keys["name"]).replace("_", " "))
    return Found(
        type=_TYPES.get(str(keys.get("type")), "domain"),
        title=title,
        body=document.body.strip(),
        maturity="tentative",
        created=foreign.first_date(keys.get("modified")),
        cues=cues,
    )


def _read_section(heading: str, blocks: list[outline.Block]) -> Found | None:
    own = [block for block in blocks if not _LINK_TO_TOPIC.match(block.text)]
    title = titles.of_section(heading, [block for block in own if block.kind != "heading"])
    if not title:
        return None
    type_name = "domain"
    if "preference" in heading.lower():
        type_name = "preference"
    return Found(type_name, title, "".join(block.text for block in own).strip(), "tentative", part=heading)


def _read_index(body: str) -> list[Found]:
    heading = "Notes"
    blocks_by_heading: dict[str, list[outline.Block]] = {heading: []}
    for section in outline.sections(outline.without_comments(body)):
        if section.level == _SECTION_LEVEL:
            heading = section.heading
        blocks = blocks_by_heading.setdefault(heading, [])
        if section.level > _SECTION_LEVEL:
            blocks.append(outline.Block("heading", section.opening))
        blocks += section.blocks
    found = [_read_section(heading, blocks) for heading, blocks in blocks_by_heading.items()]
    return list(filter(None, found))


def read(document: Document) -> list[Found]:
    """A topic file is a note, as is each section of text in the index."""
    if id_of(document.path) == _INDEX:
        return _read_index(document.body)
    return [_read_topic(document)]
