"""YAML as people write it. Importing this is slow, so hooks do it only when a file has changed."""

from __future__ import annotations

import re
from typing import Any

import yaml

from memkit.errors import MemkitError

MAX_DEPTH = 20
MAX_VALUES = 100_000

_SCALARS = (
    ("null", r"(?:~|null|Null|NULL|)$", ["~", "n", "N", ""]),
    ("bool", r"(?:true|True|TRUE|false|False|FALSE)$", list("tTfF")),
    ("int", r"-?(?:0|[1-9][0-9]{0,17})$", list("-0123456789")),
    ("float", r"-?[0-9]{1,17}\.(?:0|[0-9]{0,16}[1-9])$", list("-0123456789")),
)


def _loader(base: type) -> Any:
    """A loader that leaves "no", "1.10", "12:30" and dates as the text that was typed."""
    loader: Any = type("Loader", (base,), {"yaml_implicit_resolvers": {}})
    for name, pattern, first in _SCALARS:
        loader.add_implicit_resolver(f"tag:yaml.org,2002:{name}", re.compile(pattern), first)
    return loader


_FAST = _loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader))
_CAREFUL = _loader(yaml.SafeLoader)


def _plain(value: Any, depth: int, budget: list[int]) -> Any:
    budget[0] -= 1
    if depth > MAX_DEPTH or budget[0] < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {str(key): _plain(item, depth + 1, budget) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, depth + 1, budget) for item in value]
    return value if value is None or isinstance(value, (str, int, float)) else str(value)


def load(text: str, name: str, first_line: int = 1) -> dict[str, Any]:
    """Parse a mapping into values that JSON can hold. Errors name the file and the line."""
    # The C parser overflows the stack on deep nesting, where the Python one raises an error.
    deep = sum(map(text.count, ("[", "{", "- ", "? "))) > 1000
    try:
        value = _plain(yaml.load(text, _CAREFUL if deep else _FAST), 0, [MAX_VALUES])
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if error.context and "block" not in error.context else error.problem_mark
        line = first_line + (mark.line if mark else 0)
        raise MemkitError(f"{name}, line {line}: not valid YAML ({error.problem}). Fix that line.") from error
    except yaml.reader.ReaderError as error:
        line = first_line + next((n for n, row in enumerate(text.split("\n")) if chr(error.character) in row), 0)
        raise MemkitError(f"{name}, line {line}: holds a control character. Fix that line.") from error
    except (yaml.YAMLError, ValueError) as error:
        raise MemkitError(f"{name}, line {first_line}: not valid YAML ({error}). Fix the file.") from error
    except RecursionError as error:
        limits = f"{MAX_DEPTH} levels or {MAX_VALUES:,} values"
        raise MemkitError(f"{name}, line {first_line}: YAML of more than {limits}. Simplify it.") from error
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise MemkitError(f"{name}, line {first_line}: expected `key: value` lines. Fix the file.")
    return value


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, value: str) -> yaml.ScalarNode:
    if re.fullmatch(r"[12]\d{3}-(0[1-9]|1[0-2])-[0-3]\d", value):
        return dumper.represent_scalar("tag:yaml.org,2002:timestamp", value)
    return dumper.represent_scalar("tag:yaml.org,2002:str", value, None if value.isprintable() else '"')


_Dumper.add_representer(str, _text)


def dump_key(key: str, value: Any) -> str:
    """One top-level key, with flat lists and mappings on one line."""
    nested = isinstance(value, (list, dict))
    style = None if nested else False
    return yaml.dump(
        {key: value}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=10**6, default_flow_style=style
    )


def with_keys(text: str, changes: dict[str, Any]) -> str:
    """Set top-level keys in a block mapping, or with None remove them. Other keys and comment lines stay as written."""
    todo, blocks = dict(changes), []
    for block in re.split(r"(?m)^(?=[^\s\-\]}#])", text if text.endswith("\n") or not text else text + "\n"):
        key = key_name(block.partition(":")[0].strip("\"'"))
        if key in todo and not block.startswith("#"):
            value = todo.pop(key)
            quoted = re.search(r"[|>][+-]?[ \t]*$", block, re.MULTILINE)  # a `#` line inside a block of text is text
            comments = re.findall(r"(?m)^#.*\n" if quoted else r"(?m)^[ \t]*#.*\n", block)
            block = ("" if value is None else dump_key(key, value)) + "".join(comments)
        blocks.append(block)
    return "".join([*blocks, *(dump_key(key, value) for key, value in todo.items() if value is not None)])


def key_name(key: str) -> str:
    """ "Review-After" as "review_after"."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def line_of(text: str, key: str, first_line: int = 1) -> int:
    for number, line in enumerate(text.split("\n")):
        if key_name(line.partition(":")[0].strip("\"'")) == key_name(key):
            return first_line + number
    return first_line


def texts(value: Any) -> list[str]:
    """A list of text, from a list or from the single value that someone wrote in its place."""
    values = value if isinstance(value, list) else [value]
    if any(isinstance(item, (dict, list)) for item in values):
        raise ValueError("must be text or a list of text (put quotes around text with a colon)")
    return [str(item).strip() for item in values if item is not None and str(item).strip()]


def flag(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("must be true or false")
    return word in ("true", "yes", "on", "1")
