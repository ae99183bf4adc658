"""Adding one entry to a list in someone else's TOML file, and taking exactly that out again.

The host edits the file too, so the entry is found by parsing and never by marks around it.
"""

import os
from typing import Any, NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text.jsontext import JsonObject

from ..plan import PRIVATE, Plan
from ..record import TextEdits

_BOM = "\ufeff"


class Entry(NamedTuple):
    table: str
    key: str
    value: str


class _Added(NamedTuple):
    """What was made to hold the entry. The fields' names are keys in the record."""

    value: str
    made_table: bool
    made_list: bool
    replaced: str = ""  # any spacing of the user's that gave way to the inserted text


def _text(path: str) -> str:
    try:
        return (files.read(path) or b"").decode()
    except UnicodeDecodeError as error:
        raise MemkitError(f"{display_path(path)} is not UTF-8 text. Save it as UTF-8.") from error


def _parse(text: str, path: str) -> JsonObject:
    """Hosts accept TOML 1.1, as with an inline table over several lines, which `tomllib` may not."""
    import tomlkit

    try:
        return tomlkit.parse(text.removeprefix(_BOM)).unwrap()
    except tomlkit.exceptions.TOMLKitError as error:
        raise MemkitError(f"{display_path(path)} is not valid TOML: {error}. Fix that.") from error


def read(path: str) -> JsonObject:
    return _parse(_text(path), path)


def _values(settings: JsonObject, entry: Entry, path: str) -> list[object]:
    table = settings.get(entry.table, {})
    if not isinstance(table, dict) or not isinstance(table.get(entry.key, []), list):
        raise MemkitError(f"In {display_path(path)}, `{entry.table}.{entry.key}` must be a list. Fix that.")
    return list(table.get(entry.key, []))


def _add_list(table: Any, entry: Entry) -> None:
    """The comments that end a table are usually about the next one, so the list goes before them."""
    import tomlkit

    if not isinstance(table, tomlkit.items.Table):
        table[entry.key] = [entry.value]
        return
    lines = table.value.body
    closing = []
    while lines and lines[-1][0] is None:  # it has no key
        closing.append(lines.pop())
    table[entry.key] = [entry.value]
    lines.extend(reversed(closing))


def _append(text: str, entry: Entry) -> str:
    import tomlkit

    body = text.removeprefix(_BOM)
    document = tomlkit.parse(body)
    if entry.table not in document:  # written apart, so that not even a blank line of the user's changes
        addition = tomlkit.dumps({entry.table: {entry.key: [entry.value]}})
        if body:
            addition = "\n" + addition
        return text + addition
    table = document.get(entry.table, {})
    if entry.key in table:
        table[entry.key].append(entry.value)
    else:
        _add_list(table, entry)
    return text.removesuffix(body) + document.as_string()


def _with_same_line_ends(edited: str, text: str) -> str:
    """tomlkit ends each line that it adds with a bare line feed."""
    if text.count("\r\n") != text.count("\n") or "\n" not in text:
        return edited
    return edited.replace("\r\n", "\n").replace("\n", "\r\n")


def _take_out(settings: JsonObject, entry: Entry, added: _Added) -> None:
    table = settings[entry.table]
    table[entry.key].remove(added.value)
    if added.made_list and not table[entry.key]:
        del table[entry.key]
    if added.made_table and not table:
        del settings[entry.table]


def _shared_length(one: str, other: str) -> int:
    """The length of the opening that two texts have in common."""
    for position, (ours, theirs) in enumerate(zip(one, other, strict=False)):
        if ours != theirs:
            return position
    return min(len(one), len(other))


def _inserted(before: str, after: str) -> str:
    """The passage in which the second text differs."""
    start = _shared_length(before, after)
    end = _shared_length(before[start:][::-1], after[start:][::-1])
    return after[start : len(after) - end]


def _parses_as(text: str, wanted: JsonObject) -> bool:
    try:
        return _parse(text, "") == wanted
    except MemkitError:
        return False


def _without(text: str, entry: Entry, edits: TextEdits, path: str) -> str:
    """Take out the very text that was put in, if that leaves all else as it is. Otherwise edit the document."""
    import tomlkit

    if not edits.rules:
        return text
    added = _Added(**edits.rules[0])
    wanted = _parse(text, path)
    if added.value not in _values(wanted, entry, path):
        return text
    _take_out(wanted, entry, added)
    shorter = text.replace(edits.snippet or "", added.replaced, 1)
    if _parses_as(shorter, wanted):
        return shorter
    body = text.removeprefix(_BOM)
    document = tomlkit.parse(body)
    _take_out(document, entry, added)
    return _checked(text.removesuffix(body) + document.as_string(), wanted, entry, path)


def _checked(text: str, wanted: JsonObject, entry: Entry, path: str) -> str:
    if not _parses_as(text, wanted):
        name = f"{entry.table}.{entry.key}"
        raise MemkitError(f"{display_path(path)} cannot be edited safely. Edit `{entry.value}` in `{name}` by hand.")
    return text


def install(plan: Plan, file: str, entry: Entry, remark: str) -> None:
    """An entry that the user had already stays theirs."""
    path = plan.path(file)
    text = _text(path)
    wanted = _parse(text, path)
    values = _values(wanted, entry, path)
    if entry.value in values:
        plan.keep(path, "", "unchanged")
        return
    added = _Added(entry.value, entry.table not in wanted, entry.key not in wanted.get(entry.table, {}))
    wanted.setdefault(entry.table, {})[entry.key] = [*values, entry.value]
    edited = _checked(_with_same_line_ends(_append(text, entry), text), wanted, entry, path)
    added = added._replace(replaced=_inserted(edited, text))
    edits = plan.record.text_edits(file, exists=os.path.lexists(path))
    plan.record.edits[file] = TextEdits(edits.created, [added._asdict()], _inserted(text, edited))
    plan.put(path, edited.encode(), remark, mode=PRIVATE)


def uninstall(plan: Plan, file: str, entry: Entry, remark: str) -> None:
    path = plan.path(file)
    edits = plan.record.text_edits(file, exists=True)
    plan.record.edits.pop(file, None)
    if not os.path.exists(path):
        return
    text = _without(_text(path), entry, edits, path)
    if edits.created and not text:
        plan.put(path, None)
    else:
        plan.put(path, text.encode(), remark)
