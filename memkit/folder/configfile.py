"""Reading and editing config.yaml. Hooks load this only when the file has changed."""

import difflib
from collections.abc import Mapping, Sequence

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.settings import KEYS, Settings
from memkit.text import yamltext

_MISSPELT_AT = 0.8  # how like a setting's name an unknown key must be to count as a misspelling of it
_MOST_DIGITS = 18


def _whole_number(value: object) -> int:
    digits = str(value).strip().removesuffix(".0").replace("_", "")
    if not digits.isdecimal():
        raise ValueError("must be a whole number, 0 or more, in digits alone")
    if len(digits) > _MOST_DIGITS:
        raise ValueError(f"must have at most {_MOST_DIGITS} digits")
    return int(digits)


def _hosts(value: object, known_hosts: Sequence[str]) -> list[str]:
    hosts = [host.lower() for host in yamltext.texts(value)]
    if not set(hosts) <= set(known_hosts):
        raise ValueError(f"can hold only {', '.join(known_hosts)}")
    return hosts


def _places(entry: object) -> list[str]:
    """A client's places, which may be grouped under names such as `folders` and `remotes`."""
    if isinstance(entry, dict):
        return [place for group in entry.values() for place in yamltext.texts(group)]
    return yamltext.texts(entry)


def _first_text(entry: object) -> str:
    return next(iter(yamltext.texts(entry)), "")


def _setting(key: str, value: object, known_hosts: Sequence[str]) -> object:
    default = Settings._field_defaults[key]
    if isinstance(default, bool | None):
        return yamltext.flag(value)
    if isinstance(default, int):
        return _whole_number(value)
    if key == "hosts":
        return _hosts(value, known_hosts)
    if not isinstance(default, Mapping):
        return yamltext.texts(value)
    if not isinstance(value, dict):
        raise ValueError("must be `name: value` lines")
    if key == "clients":
        return {name.lower(): _places(entry) for name, entry in value.items()}
    return {name: _first_text(entry) for name, entry in value.items()}


def parse(path: str, known_hosts: Sequence[str]) -> dict[str, object]:
    """The fields of `Settings` that the file gives, checked."""
    text = files.read_text(path)
    fields: dict[str, object] = {}
    ignored = []
    for written, value in yamltext.load(text, display_path(path)).items():
        key = yamltext.key_name(written)
        where = f"{display_path(path)}, line {yamltext.line_of(text, key)}: `{written}`"
        if key not in KEYS:
            meant = difflib.get_close_matches(key, KEYS, 1, _MISSPELT_AT)
            if meant:  # a misspelt `exclude` must stop capture, not let it run
                raise MemkitError(f"{where} is not a setting. Did you mean `{meant[0]}`?")
            ignored.append(f"{where} is not a setting, and is ignored.")
        elif value is not None:
            try:
                fields[key] = _setting(key, value, known_hosts)
            except ValueError as error:
                raise MemkitError(f"{where} {error}. Fix that line.") from error
    return {**fields, "ignored": ignored}


def set_key(path: str, key: str, value: object) -> None:
    """Set one key, or remove it if the value is empty. Other keys and all comment lines stay."""
    name = display_path(path)
    text = files.read_text(path) if files.signature(path) else ""
    wanted = {other: kept for other, kept in yamltext.load(text, name).items() if yamltext.key_name(other) != key}
    if value:
        wanted[key] = value
    edited = yamltext.with_keys(text, {key: value or None})
    if yamltext.load(edited, name) != wanted:
        raise MemkitError(f"{name} is laid out in a way that memkit cannot edit. Set `{key}` by hand.")
    files.write(path, edited.encode())
