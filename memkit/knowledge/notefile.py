"""The note format: reading it as people write it, and rewriting it without disturbing what they wrote."""

from __future__ import annotations

import json
import os
import re
import time
from typing import Any

from memkit.errors import MemkitError
from memkit.folder import projects
from memkit.folder.files import display_path
from memkit.knowledge.note import GUARD_KEYS, GUARD_MODES, MATURITIES, STATUSES, Note
from memkit.text import yamltext

_FRONT = re.compile(r"\A\s*?---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_BARE_TITLE = re.compile(
    r"""^(title[ \t]*:)[ \t]*(?![ \t]|[|>][+-]?[ \t]*$|(["']).*\2[ \t]*(?:#.*)?$)(.+)$(?!\n[ \t]+\S)""", re.I | re.M
)
_BARE_GLOB = re.compile(r"^(paths[ \t]*:[ \t]+|[ \t]+path[ \t]*:[ \t]+|[ \t]*-[ \t]+)(\*[*./]\S*)[ \t]*$", re.I | re.M)
_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)$|^(\S.*)\n=+[ \t]*$", re.MULTILINE)
_DATE_FORMATS = ("%Y %m %d", "%Y%m%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y")
_ORDER = ("type", "title", "scope", "status", "maturity", "cues", "paths", "created", "evidence", "guard")


def split(text: str, name: str) -> tuple[str, str]:
    """The frontmatter and the body."""
    match = _FRONT.match(text)
    if not match and re.match(r"\s*---[ \t]*\n[\w-]+ *:", text):
        raise MemkitError(f"{name}, line 1: the frontmatter has no closing `---`. Add that line.")
    return (match[1], text[match.end() :]) if match else ("", text)


def _load(front: str, name: str) -> dict[str, Any]:
    # A title is a sentence, so its colons and hashes are text; and a bare glob is not a YAML alias.
    front = _BARE_TITLE.sub(lambda m: f"{m[1]} {json.dumps(m[3].strip(), ensure_ascii=False)}", front)
    return yamltext.load(_BARE_GLOB.sub(r"\1'\2'", front), name, first_line=2)


def date(value: Any) -> str:
    """A date in any common spelling, as YYYY-MM-DD. One that could be read two ways is refused."""
    text = re.sub(r"(?:T|,? )\d{1,2}:\d\d.*", "", str(value).strip())
    text = " ".join(
        re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-/.,年月日]|^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*", " ", text).split()
    )
    for formats in (_DATE_FORMATS, ("%d %m %Y", "%m %d %Y")):
        readings = set()
        for spelling in formats:
            try:
                readings.add(time.strftime("%Y-%m-%d", time.strptime(text, spelling)))
            except ValueError:
                continue
            if formats is _DATE_FORMATS or "." in str(value):  # dotted dates put the day first
                break
        if len(readings) == 1:
            return readings.pop()
    raise ValueError(f"has `{value}`, which is not a date that can be read one way only; write it as YYYY-MM-DD")


def scope(value: Any) -> str:
    kind, _, name = (part.strip() for part in str(value).partition(":"))
    if kind.lower() == "global" and not name:
        return "global"
    if kind.lower() == "client" and name:
        return f"client:{name.lower()}"
    if kind.lower() == "project" and name:
        return f"project:{projects.normalise_remote(os.path.expanduser(name))}"
    raise ValueError("must be global, project:ID or client:NAME")


def _choice(value: Any, choices: tuple[str, ...]) -> str:
    if str(value).strip().lower() not in choices:
        raise ValueError(f"must be one of {', '.join(choices)}, not `{value}`")
    return str(value).strip().lower()


def guard(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("must be keys and values, such as {command: npm install}")
    checked: dict[str, Any] = {}
    for written, item in value.items():
        key = yamltext.key_name(written)
        if key in ("mode", "proposed_mode"):
            checked[key] = _choice(item, GUARD_MODES)
        elif key not in GUARD_KEYS:
            raise ValueError(f"has `{written}`, but its keys are {', '.join(GUARD_KEYS)}")
        elif listed := yamltext.texts(item):
            checked[key] = listed if isinstance(item, list) else str(item)
    if not checked.keys() & {"command", "path", "content", "requires"}:
        raise ValueError("needs a command, path, content or requires")
    return checked


def _evidence(value: Any) -> list[dict[str, Any]]:
    entries = []
    for item in value if isinstance(value, list) else [value]:
        pairs = item.items() if isinstance(item, dict) else [("quote", item)]
        entry = {yamltext.key_name(key): part for key, part in pairs if part is not None}
        entry.update({key: str(entry[key]) for key in ("quote", "session", "ref") if key in entry})
        entry.update({"date": date(entry["date"])} if "date" in entry else {})
        entry.update({"verified": yamltext.flag(entry["verified"])} if "verified" in entry else {})
        entries.append(entry)
    return entries


def _one(value: Any) -> str:
    return " ".join(" ".join(yamltext.texts(value)).split())


_READERS: dict[str, Any] = {
    "type": lambda value: _one(value).lower(),
    "title": _one,
    "scope": scope,
    "status": lambda value: _choice(value, STATUSES),
    "maturity": lambda value: _choice(value, MATURITIES),
    "cues": lambda value: yamltext.texts(value.split(",") if isinstance(value, str) else value),
    "paths": yamltext.texts,
    "supersedes": yamltext.texts,
    "superseded_by": _one,
    "created": date,
    "confirmed": date,
    "imported": date,
    "review_after": date,
    "evidence": _evidence,
    "guard": guard,
}


def frontmatter(text: str, name: str, *, lenient_scope: bool = False) -> tuple[dict[str, Any], str]:
    """The keys that a file states, checked and in their usual form, and its body.

    A draft's scope may be a bare `project`, so with `lenient_scope` it is left for the caller to check.
    """
    front, body = split(text, name)
    meta: dict[str, Any] = {}
    for written, value in _load(front, name).items():
        key = yamltext.key_name(written)
        if key not in _READERS:
            meta[written] = value
        elif value not in (None, "", {}):
            if key == "scope" and isinstance(value, dict) and len(value) == 1:
                value = ":".join(map(str, *value.items()))
            try:
                meta[key] = str(value) if key == "scope" and lenient_scope else _READERS[key](value)
            except ValueError as error:
                where = f"{name}, line {yamltext.line_of(front, key, 2)}"
                raise MemkitError(f"{where}: `{written}` {error}. Fix that line.") from error
    return meta, body


def scope_in(text: str) -> str:
    """A note's scope, even if the rest of it cannot be read."""
    try:
        return str(frontmatter(text, "a note")[0].get("scope", "global"))
    except MemkitError:
        written = re.search(r"(?im)^scope *: *[\"']?((?:client|project) *:[^\n\"']*[^\s\"'])", text)
        return scope(written[1]) if written else "global"


def misspelt(meta: dict[str, Any]) -> dict[str, str]:
    """Unknown keys are kept, but one that is nearly a known key was probably meant as that."""
    import difflib

    close = {key: difflib.get_close_matches(key.lower(), _READERS, 1, 0.8) for key in meta if key not in _READERS}
    return {key: meant[0] for key, meant in close.items() if meant}


def heading(body: str) -> str:
    match = _HEADING.search(re.sub(r"(?ms)^```.*?(?:^```|\Z)", "", body))
    return (match[1] or match[2]).strip() if match else ""


def parse(text: str, path: str, folder_type: str) -> Note:
    meta, body = frontmatter(text, display_path(path))
    id = os.path.splitext(os.path.basename(path))[0]
    defaults = {"type": folder_type, "title": "", "scope": "global", "status": "active", "maturity": "confirmed"}
    meta = {**defaults, **meta}
    if not meta["title"] and (opening := _HEADING.match(body.lstrip("\n"))):  # then it is the title, and not the body
        meta["title"], body = heading(body), body.lstrip("\n")[opening.end() :]
    meta["title"] = meta["title"] or heading(body) or " ".join(re.split(r"[-_\s]+", id))
    return Note(id, path, meta, body.lstrip("\n").rstrip())


def sections(body: str) -> dict[str, str]:
    """The text under each `##` heading, by the heading in lower case."""
    parts = re.split(r"(?m)^## +(.+)$", body)
    return {name.strip().lower(): text.strip() for name, text in zip(parts[1::2], parts[2::2], strict=True)}


def render(meta: dict[str, Any], body: str) -> str:
    keys = [*(key for key in _ORDER if key in meta), *(key for key in meta if key not in _ORDER)]
    front = "".join(yamltext.dump_key(key, meta[key]) for key in keys if meta[key] not in (None, [], {}))
    return f"---\n{front}---\n{body}\n" if body else f"---\n{front}---\n"


def rewrite(text: str, name: str, changes: dict[str, Any], body: str | None = None) -> str:
    """Set these keys (None removes one). Every other line, comments and all, stays as it was."""
    front, old_body = split(text, name)
    before = frontmatter(text, name)[0]
    todo = {key: value for key, value in changes.items() if before.get(key) != value}
    new_body = old_body if body is None else body.strip("\n") + "\n"
    wanted = {key: value for key, value in {**before, **todo}.items() if value not in (None, [], {})}
    result = f"---\n{yamltext.with_keys(front, {key: wanted.get(key) for key in todo})}---\n{new_body}"
    try:
        faithful = {
            key: value for key, value in frontmatter(result, name)[0].items() if value not in (None, [], {})
        } == wanted
    except MemkitError:
        faithful = False
    return result if faithful else render(wanted, "") + new_body
