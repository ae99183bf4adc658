"""Telling from its text that a Markdown file is no note: a template, a daily note, an empty file or INDEX.md."""

import re

from memkit.errors import MemkitError
from memkit.knowledge import index, notefile, notekeys
from memkit.store.note_index import PassedOver
from memkit.text import markdown

_PLACEHOLDER = r"(?:\{\{[^{}\n]*\}\}|<%[^%\n]*%>)"
_UNFILLED_TITLE = rf"(?:\w+(?: \w+)? ?[:-] ?)?{_PLACEHOLDER}(?:[ :-]*{_PLACEHOLDER})*"
_UNFILLED_KEY = rf"""(?m)^[\w-]+: *["']?{_PLACEHOLDER}["']? *$"""
_DAY = r"\d{4}[-_.]\d\d[-_.]\d\d(?:[ ,_-]+(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*)?"
_DAY_OR_WEEK = rf"{_DAY}|\d{{4}}-W\d\d"
_AS_MEMKIT_WRITES = re.compile(r"---\ntype: .+\ntitle: (?:.+\n)+?created: '?\d{4}-")


def _is_daily_note(name: str, title: str, *, in_types_folder: bool) -> bool:
    """A decision may well be filed under its date, but then it has a title of its own."""
    if not re.fullmatch(_DAY_OR_WEEK, name):
        return False
    return not in_types_folder or not title or bool(re.fullmatch(_DAY_OR_WEEK, title))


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
