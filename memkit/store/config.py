"""config.yaml. Every key has a default."""

from __future__ import annotations

from typing import Any

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts import NAMES as HOSTS
from memkit.store.memory import Memory

DEFAULTS: dict[str, Any] = {
    "exclude": [],
    "hosts": list(HOSTS),
    "aliases": {},
    "clients": {},
    "sync_clients": [],
    "learn_from_headless": False,
    "brief_chars": 9000,
    "subagent_chars": 1500,
    "remind_to_save": True,
    "auto_learn": True,
    "learn_at_items": 5,
    "learn_after_hours": 24,
    "learn_batches_per_session": 1,
    "learn_batches_per_day": 3,
    "claim_minutes": 30,
    "auto_upkeep": True,
    "stale_days": 60,
    "auto_dream": True,
    "dream_after_hours": 24,
    "dream_after_sessions": 5,
}


def _value(key: str, value: Any) -> Any:
    from memkit.text import yamltext

    default = DEFAULTS[key]
    if value is None:
        return default
    if isinstance(default, bool):
        return yamltext.flag(value)
    if isinstance(default, int):
        digits = str(value).strip().removesuffix(".0").replace("_", "")
        if not digits.isdecimal():
            raise ValueError("must be a whole number, 0 or more, in digits alone")
        return int(digits)
    if key == "hosts":
        hosts = [host.lower() for host in yamltext.texts(value)]
        if not set(hosts) <= set(HOSTS):
            raise ValueError(f"can hold only {' and '.join(HOSTS)}")
        return hosts
    if isinstance(default, list):
        return yamltext.texts(value)
    if not isinstance(value, dict):
        raise ValueError("must be `name: value` lines")
    if key == "clients":
        lists = {name: list(entry.values()) if isinstance(entry, dict) else [entry] for name, entry in value.items()}
        return {
            name.lower(): [place for part in parts for place in yamltext.texts(part)] for name, parts in lists.items()
        }
    return {name: "".join(yamltext.texts(entry)[:1]) for name, entry in value.items()}


def _parse(path: str) -> dict[str, Any]:
    import difflib

    from memkit.text import yamltext

    text = files.read_text(path)
    values: dict[str, Any] = {"unknown": []}
    for written, value in yamltext.load(text, display_path(path)).items():
        key = yamltext.key_name(written)
        where = f"{display_path(path)}, line {yamltext.line_of(text, key)}: `{written}`"
        if key in DEFAULTS:
            try:
                values[key] = _value(key, value)
            except ValueError as error:
                raise MemkitError(f"{where} {error}. Fix that line.") from error
        elif meant := difflib.get_close_matches(key, DEFAULTS, 1, 0.8):
            # A misspelt `exclude` must stop capture, not let it run.
            raise MemkitError(f"{where} is not a setting. Did you mean `{meant[0]}`?")
        else:
            values["unknown"].append(f"{where} is not a setting, and is ignored.")
    return values


def load(memory: Memory) -> dict[str, Any]:
    """The settings. Raises if the file is broken."""
    if "config" not in memory.loaded:
        path = memory.path("config.yaml")
        signature = files.signature(path)
        written = memory.compiled("config", signature, lambda: _parse(path)) if signature else {}
        memory.loaded["config"] = {**DEFAULTS, "unknown": [], **written}
    config: dict[str, Any] = memory.loaded["config"]
    return config


def save(memory: Memory, key: str, value: Any) -> None:
    """Set one key in the file. Other keys and all comment lines stay."""
    from memkit.text import yamltext

    path = memory.path("config.yaml")
    with memory.folder_lock():
        text = files.read_text(path) if files.signature(path) else ""
        wanted = {
            name: item
            for name, item in yamltext.load(text, display_path(path)).items()
            if yamltext.key_name(name) != key
        }
        text = yamltext.with_keys(text, {key: value or None})
        if yamltext.load(text, display_path(path)) != {**wanted, **({key: value} if value else {})}:
            raise MemkitError(
                f"{display_path(path)} is laid out in a way that memkit cannot edit. Set `{key}` by hand."
            )
        files.write(path, text.encode())
    memory.loaded.pop("config", None)


def load_or_last(memory: Memory) -> str:
    """Fall back on the last settings that could be read, so that recall goes on. Returns the problem, if any."""
    try:
        load(memory)
    except MemkitError as error:
        last = memory.get("config")
        if not last:
            raise
        memory.loaded["config"] = {**DEFAULTS, **last[1], "broken": str(error)}
        return str(error)
    return ""
