"""What the readers of other tools' files have in common."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.exchange import markup
from memkit.folder.files import display_path
from memkit.folder.kinds import Maturity, Status
from memkit.knowledge import notefile
from memkit.text import dates, yamltext
from memkit.text.jsontext import JsonObject

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SIMPLE_LINE = re.compile(r"(?m)^\s*([\w-]+): +(.+)$")
_LINE_WITH_HASH = re.compile(r"""(?m)^(title|name|description): +([^"'|>\s].* #.*)$""")


class Document(NamedTuple):
    path: str
    keys: JsonObject  # of its frontmatter, in lower case
    body: str  # in Markdown


class Found(NamedTuple):
    """What a reader found in a file. The import makes a note of it."""

    type: str
    title: str
    body: str
    maturity: Maturity
    status: Status = "active"
    created: str = ""
    cues: Sequence[str] = ()
    part: str = ""  # tells apart several notes that come from one file
    paths: Sequence[str] = ()
    names: Sequence[str] = ()  # by which other ADRs refer to it: its file's name without the ending, and its number
    successors: Sequence[str] = ()  # such names of the ADRs that supersede it
    doubt: str = ""  # why its status is not known


def parse(path: str, text: str) -> Document:
    """Others' frontmatter is not always valid YAML, so failing that its simple lines are taken."""
    name = display_path(path)
    front, body = notefile.split(text, name)
    try:
        keys = yamltext.load(front, name)
    except MemkitError:
        keys = {key: value.strip("\"' ") for key, value in _SIMPLE_LINE.findall(front)}
    keys.update(_LINE_WITH_HASH.findall(front))  # unquoted, "PR #44" would end at the hash
    nested = keys.get("metadata")
    if isinstance(nested, dict):
        keys = {**nested, **keys}
    return Document(path, {key.lower(): value for key, value in keys.items()}, markup.as_markdown(path, body))


def first_date(*candidates: object) -> str:
    """The first of these that holds a date, as YYYY-MM-DD, or nothing."""
    for candidate in filter(None, candidates):
        written = str(candidate)
        if within := ISO_DATE.search(written):
            written = within[0]
        try:
            return dates.parse(written)
        except ValueError:
            continue
    return ""
