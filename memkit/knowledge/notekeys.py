"""The values of a note's keys: checked, and put into their usual form. A wrong one raises ValueError."""

import os
from collections.abc import Callable, Sequence

from memkit.folder import remotes
from memkit.folder.guard import PATTERN_KEYS
from memkit.folder.kinds import CLIENT, GLOBAL, GUARD_MODES, MATURITIES, PROJECT, STATUSES
from memkit.text import dates, yamltext
from memkit.text.jsontext import JsonObject

_MISSPELT_AT = 0.8


def scope(value: object) -> str:
    kind, _, name = str(value).partition(":")
    kind, name = kind.strip().lower(), name.strip()
    if kind == "global" and not name:
        return GLOBAL
    if kind == "client" and name:
        return CLIENT + name.lower()
    if kind == "project" and name:
        return PROJECT + remotes.plain_id(os.path.expanduser(name))
    raise ValueError("must be global, project:ID or client:NAME")


def _choice(value: object, choices: Sequence[str]) -> str:
    chosen = str(value).strip().lower()
    if chosen not in choices:
        raise ValueError(f"must be one of {', '.join(choices)}, not `{value}`")
    return chosen


def guard(value: object) -> JsonObject:
    if not isinstance(value, dict):
        raise ValueError("must be keys and values, such as {command: npm install}")
    checked: JsonObject = {}
    for written, patterns in value.items():
        key = yamltext.key_name(written)
        if key in ("mode", "proposed_mode"):
            checked[key] = _choice(patterns, GUARD_MODES)
        elif key not in PATTERN_KEYS:
            raise ValueError(f"has `{written}`, but its keys are {', '.join(PATTERN_KEYS)}, mode")
        elif listed := yamltext.texts(patterns):
            checked[key] = listed if isinstance(patterns, list) else str(patterns)
    if not checked.keys() & {"command", "path", "content", "requires"}:
        raise ValueError("needs a command, path, content or requires")
    return checked


def _evidence_entry(written: object) -> JsonObject:
    pairs = written.items() if isinstance(written, dict) else [("quote", written)]
    entry = {yamltext.key_name(key): value for key, value in pairs if value is not None}
    for key in entry.keys() & {"quote", "session", "ref"}:
        entry[key] = str(entry[key])
    if "date" in entry:
        entry["date"] = dates.parse(entry["date"])
    if "verified" in entry:
        entry["verified"] = yamltext.flag(entry["verified"])
    return entry


def _evidence(value: object) -> list[JsonObject]:
    entries = value if isinstance(value, list) else [value]
    return [_evidence_entry(entry) for entry in entries]


def _one_line(value: object) -> str:
    return " ".join(" ".join(yamltext.texts(value)).split())


def _cues(value: object) -> list[str]:
    return yamltext.texts(value.split(",") if isinstance(value, str) else value)


def _topics(value: object) -> object:
    """Before memkit had topics, people could put anything under this key. Such a note must still open."""
    try:
        return _cues(value)
    except ValueError:
        return value


READERS: dict[str, Callable[[object], object]] = {
    "type": lambda value: _one_line(value).lower(),
    "title": _one_line,
    "scope": scope,
    "proposed_scope": scope,
    "status": lambda value: _choice(value, STATUSES),
    "maturity": lambda value: _choice(value, MATURITIES),
    "cues": _cues,
    "paths": yamltext.texts,
    "topics": _topics,
    "supersedes": yamltext.texts,
    "superseded_by": _one_line,
    "created": dates.parse,
    "confirmed": dates.parse,
    "imported": dates.parse,
    "review_after": dates.parse,
    "evidence": _evidence,
    "guard": guard,
}


def misspelt(keys: Sequence[str]) -> dict[str, str]:
    """Unknown keys are kept, but one that is nearly a known key was probably meant as that."""
    import difflib

    found = {}
    for key in keys:
        meant = difflib.get_close_matches(key.lower(), READERS, 1, _MISSPELT_AT)
        if meant and key not in READERS:
            found[key] = meant[0]
    return found
