"""Telling from its text that a Markdown file is no note, or is in the middle of a git merge."""

import re

from memkit.errors import MemkitError
from memkit.knowledge import index, notefile, notekeys
from memkit.store.note_index import PassedOver
from memkit.text import markdown

_PLACEHOLDER = r"(?:\{\{[^{}\n]*\}\}|<%[^%\n]*%>)"
_UNFILLED_TITLE = rf"(?:\w+(?: \w+)? ?[:-] ?)?{_PLACEHOLDER}(?:[ :-]*{_PLACEHOLDER})*"
_UNFILLED_KEY = rf"""(?m)^[\w-]+: *["']?{_PLACEHOLDER}["']? *$"""
_DAY = r"\d{4}[-_.]\d\d[-_.]\d\d(?:[ ,_-]+(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*)?"
_AS_MEMKIT_WRITES = re.compile(r"---\ntype: .+\ntitle: (?:.+\n)+?created: '?\d{4}-")
_FENCE = ("```", "~~~")
_OPENING_MARKER = "<<<<<<< "
_CLOSING_MARKER = "\n>>>>>>> "


def _is_daily_note(name: str, title: str, *, in_types_folder: bool) -> bool:
    """A decision may well be filed under its date, but then it has a title of its own."""
    if not re.fullmatch(_DAY, name):
        return False
    return not in_types_folder or not title or bool(re.fullmatch(_DAY, title))


def reason(text: str, name: str, *, in_types_folder: bool) -> PassedOver | None:
    """Why the file with this text and this name, less its ending, is no note."""
    if index.is_listing(text.encode()):
        return "listing"
    if _AS_MEMKIT_WRITES.match(text):
        return None
    try:
        keys, body = notefile.read(text, name)
    except MemkitError:
        return "template" if re.search(_UNFILLED_KEY, text) else None
    if not body.strip() and keys.keys().isdisjoint(notekeys.READERS):
        return "empty file"
    title = str(keys.get("title") or markdown.first_heading(body))
    if re.fullmatch(_UNFILLED_TITLE, title):
        return "template"
    states_type = keys.get("type") not in (None, "daily", "daily-note", "journal")
    if not states_type and _is_daily_note(name, title, in_types_folder=in_types_folder):
        return "daily note"
    return None


def conflict_line(text: str) -> int | None:
    """The number of the line where git's conflict markers start. Those in a code block are an example."""
    if _CLOSING_MARKER not in text:
        return None
    in_code = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(_FENCE):
            in_code = not in_code
        elif line.startswith(_OPENING_MARKER) and not in_code:
            return number
    return None


def conflict_problem(name: str, line: int) -> str:
    return f"{name}, line {line}: git conflict markers. Keep one side, and delete the other and the markers."


def require_settled_head(text: str, name: str) -> None:
    """A conflict in the body leaves the rule itself in force. One in the frontmatter or the title does not."""
    line = conflict_line(text)
    if line is None:
        return
    above = "".join(text.splitlines(keepends=True)[: line - 1])
    try:
        keys, body = notefile.read(above, name)
    except MemkitError as error:
        raise MemkitError(conflict_problem(name, line)) from error
    if not keys.get("title") and not markdown.first_heading(body):
        raise MemkitError(conflict_problem(name, line))
