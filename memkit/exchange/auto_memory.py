"""Reading Claude Code's auto memory. An agent wrote it, so its notes are tentative."""

import os
import re

from memkit.access.view import View
from memkit.exchange import foreign
from memkit.exchange.foreign import Document, Found
from memkit.knowledge import notefile
from memkit.store import checkouts
from memkit.text import markdown

_INDEX = "MEMORY"
_TYPES = {"user": "preference", "feedback": "correction", "project": "domain", "reference": "domain"}
_TITLES_AND_LINKS = re.compile(r"(?m)^# .*\n|^[-*] +\[[^\]]*\]\([^)]*\.md\).*\n?")


def recognises(document: Document) -> bool:
    if os.path.isfile(os.path.join(os.path.dirname(document.path), f"{_INDEX}.md")):
        return True
    return "description" in document.keys and str(document.keys.get("type")) in _TYPES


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
    from_name = notefile.id_of(document.path).replace("_", " ")
    title = keys.get("description") or keys.get("name") or markdown.first_heading(document.body) or from_name
    cues = []
    if keys.get("name"):
        cues.append(str(keys["name"]).replace("_", " "))
    return Found(
        type=_TYPES.get(str(keys.get("type")), "domain"),
        title=str(title),
        body=document.body.strip(),
        maturity="tentative",
        created=foreign.first_date(keys.get("modified")),
        cues=cues,
    )


def _read_section(subject: str, heading: str, text: str) -> Found:
    type_name = "domain"
    if "preference" in heading.lower():
        type_name = "preference"
    title = heading
    if subject:
        title = f"{subject}: {heading}"
    return Found(type_name, title, text.strip(), "tentative", part=heading)


def _read_index(body: str) -> list[Found]:
    title = markdown.first_heading(body.partition("\n## ")[0])
    subject = re.sub(r"(?i)\s*\b(?:auto|project)? ?memory\b(?: index)?", "", title).strip(" -:")
    parts = re.split(r"(?m)^## +(.+)$", _TITLES_AND_LINKS.sub("", body + "\n"))
    headings = ["Notes", *parts[1::2]]
    texts = parts[::2]
    sections = zip(headings, texts, strict=True)
    return [_read_section(subject, heading, text) for heading, text in sections if text.strip()]


def read(document: Document) -> list[Found]:
    """A topic file is a note, as is each section of text in the index."""
    if notefile.id_of(document.path) == _INDEX:
        return _read_index(document.body)
    return [_read_topic(document)]
