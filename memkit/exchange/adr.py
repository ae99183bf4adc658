"""Reading architecture decision records, in the layouts that people use."""

import os
import re

from memkit.exchange import foreign
from memkit.exchange.foreign import Document, Found
from memkit.folder.kinds import Status
from memkit.knowledge import notefile
from memkit.text import markdown

_FOLDERS = ("adr", "adrs", "decisions", "decision-records", "architecture-decisions")
_STATUS_OPENINGS: dict[Status, tuple[str, ...]] = {
    "proposed": ("proposed", "draft", "pending", "on hold", "open", "in review"),
    "superseded": ("superseded", "replaced"),
    "archived": ("rejected", "deprecated", "withdrawn", "obsolete", "abandoned"),
}
_NUMBER_BEFORE_TITLE = re.compile(r"(?i)^(?:\[?ADR[- ]?\d+\]?\s*[:.–—-]?|\d+[.:]|\d{3,4}\s*[–—-]?)\s+")


def _labelled(body: str, label: str) -> str:
    """The value of `Label: value` near the top, or the first paragraph under `## Label`."""
    outside_code = re.sub(r"(?ms)^```.*?^```", "", body)
    top = outside_code.partition("\n## ")[0]
    if line := re.search(rf"(?im)^[-* ]*\**{label}\**:\** *(.+(?:\n(?![-*#]|\w+:).+)*)", top):
        return line[1]
    return markdown.sections(outside_code).get(label, "").partition("\n\n")[0]


def recognises(document: Document) -> bool:
    headings = " ".join(markdown.sections(document.body))
    if "decision" in headings and ("context" in headings or "status" in headings):
        return True
    folder, name = os.path.split(document.path.lower())
    if not re.match(r"(adr[-_ ]?)?\d+[-_ .]", name):
        return False
    above, folder_name = os.path.split(folder)
    return folder_name in _FOLDERS or os.path.basename(above) == "adr" or bool(_labelled(document.body, "status"))


def _title(document: Document) -> str:
    from_name = notefile.id_of(document.path).replace("-", " ")
    title = document.keys.get("title") or markdown.first_heading(document.body) or from_name
    return _NUMBER_BEFORE_TITLE.sub("", str(title))


def _status(stated: str) -> Status:
    plain = stated.replace("*", "").strip().lower()
    if re.match(r"accepted\W+(?:then|later|now) superseded", plain):
        return "superseded"
    for status, openings in _STATUS_OPENINGS.items():
        if plain.startswith(openings):
            return status
    return "active"


def _successors(stated: str) -> list[str]:
    start = stated.lower().find("superseded")
    if _status(stated) != "superseded" or start < 0:
        return []
    names = re.findall(r"([\w.-]+\.md)\)", stated[start:])
    numbers = re.findall(r"(?i)ADR[- ]?(\d+)", stated[start:])
    return [*names, *numbers]


def read(document: Document) -> Found:
    stated = str(document.keys.get("status") or _labelled(document.body, "status"))
    date_in_status = next(iter(foreign.ISO_DATE.findall(stated)), "")
    return Found(
        type="decision",
        title=_title(document),
        body=re.sub(r"\A\s*# .*\n", "", document.body).strip(),
        maturity="established",
        status=_status(stated),
        created=foreign.first_date(document.keys.get("date"), _labelled(document.body, "date"), date_in_status),
        successors=_successors(stated),
    )


def refers_to(successor: str, path: str) -> bool:
    """Whether a file name or a number, as one ADR gives it, means the ADR at this path."""
    name = os.path.basename(path)
    if successor.isdecimal():
        return bool(re.match(rf"(?i)(adr\W?)?0*{successor.lstrip('0')}\D", name))
    return name == successor
