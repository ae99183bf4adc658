"""YAML as people write it. Importing this is slow, so hooks do it only when a file has changed."""

import json
import math
import re
from collections.abc import Callable
from typing import Any

import yaml
from yaml.constructor import ConstructorError, SafeConstructor

from memkit.errors import MemkitError

MAX_DEPTH = 20
MAX_VALUES = 100_000
MAX_NUMBER = 10**18  # SQLite can hold it, and a sum of such numbers stays finite

_TAG = "tag:yaml.org,2002:"
_DIGITS_AND_MINUS = "-0123456789"
_COLLECTION_OPENERS = ("[", "{", "- ", "? ")
_MAX_OPENERS_FOR_C_PARSER = 1000  # it overflows the stack on deep nesting, where the Python one raises an error
_UNWRAPPED_WIDTH = 10**6
_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")

_NOT_A_CHARACTER = re.compile(r"[\x00\ud800-\udfff]")  # no path can hold a null, and no file a lone surrogate
_DATE = re.compile(r"[12]\d{3}-(0[1-9]|1[0-2])-[0-3]\d")
_BEFORE_TOP_LEVEL_KEY = re.compile(r"(?m)^(?=[^\s\-\]}#])")
_OPENS_BLOCK_OF_TEXT = re.compile(r"(?m)[|>][+-]?[ \t]*$")
_BARE_VALUE = r"""[ \t]*(?![ \t]|[|>][+-]?[ \t]*$|(?P<q>["']).*(?P=q)[ \t]*(?:#.*)?$)(?P<value>.+)$(?!\n[ \t]+\S)"""
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*\n")
_UNINDENTED_COMMENT_LINE = re.compile(r"(?m)^#.*\n")


def _construct_text(loader: SafeConstructor, node: yaml.ScalarNode) -> str:
    text = str(loader.construct_scalar(node))
    if _NOT_A_CHARACTER.search(text):
        raise ConstructorError(problem="found an escape that is not a character of text", problem_mark=node.start_mark)
    return text


def _construct_bool(loader: SafeConstructor, node: yaml.ScalarNode) -> bool | str:
    text = _construct_text(loader, node)
    return loader.bool_values.get(text.lower(), text)


def _construct_number(loader: SafeConstructor, node: yaml.ScalarNode) -> float | str:
    """A value that is tagged as a number stays text if it is none, or is infinite or huge."""
    text = _construct_text(loader, node)
    construct: Callable[[yaml.ScalarNode], float] = loader.construct_yaml_float
    if node.tag == _TAG + "int":
        construct = loader.construct_yaml_int
    try:
        value = construct(node)
    except (ValueError, IndexError, OverflowError):
        return text
    if _is_ordinary_number(value):
        return value
    return text


def _is_ordinary_number(value: float) -> bool:
    return abs(value) < MAX_NUMBER and math.isfinite(value)


def _construct_set(loader: SafeConstructor, node: yaml.MappingNode) -> list[object]:
    return list(loader.construct_mapping(node))


def _loader(base: type) -> Any:
    """A loader that leaves "no", "1.10", "12:30" and dates as the text that was typed, and makes only JSON's types."""
    loader: Any = type("Loader", (base,), {"yaml_implicit_resolvers": {}})

    def recognise(kind: str, pattern: str, first_characters: list[str]) -> None:
        loader.add_implicit_resolver(_TAG + kind, re.compile(pattern), first_characters)

    recognise("null", r"(?:~|null|Null|NULL|)$", ["~", "n", "N", ""])
    recognise("bool", r"(?:true|True|TRUE|false|False|FALSE)$", list("tTfF"))
    recognise("int", r"-?(?:0|[1-9][0-9]{0,17})$", list(_DIGITS_AND_MINUS))
    recognise("float", r"-?[0-9]{1,17}\.(?:0|[0-9]{0,16}[1-9])$", list(_DIGITS_AND_MINUS))

    constructors = {
        "str": _construct_text,
        "binary": _construct_text,
        "timestamp": _construct_text,
        "bool": _construct_bool,
        "int": _construct_number,
        "float": _construct_number,
        "set": _construct_set,
        "omap": SafeConstructor.construct_yaml_seq,
        "pairs": SafeConstructor.construct_yaml_seq,
    }
    for kind, constructor in constructors.items():
        loader.add_constructor(_TAG + kind, constructor)
    return loader


_C_LOADER = _loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader))
_PYTHON_LOADER = _loader(yaml.SafeLoader)


class _TooLargeError(Exception):
    """A document has more than MAX_DEPTH levels or MAX_VALUES values."""


def _expanded(document: Any) -> Any:
    """A copy with text for keys, and with each alias written out."""
    values_seen = 0

    def copy(value: Any, depth: int) -> Any:
        nonlocal values_seen
        values_seen += 1
        if depth > MAX_DEPTH or values_seen > MAX_VALUES:
            raise _TooLargeError
        if isinstance(value, dict):
            return {str(key): copy(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [copy(item, depth + 1) for item in value]
        return value

    return copy(document, 0)


def _parse(text: str) -> Any:
    openers = sum(text.count(opener) for opener in _COLLECTION_OPENERS)
    if openers > _MAX_OPENERS_FOR_C_PARSER:
        return yaml.load(text, _PYTHON_LOADER)
    return yaml.load(text, _C_LOADER)


def _lines_before_error(error: yaml.MarkedYAMLError) -> int:
    """An unclosed quote or bracket is reported where it opens. A block may open far above its faulty line."""
    mark = error.problem_mark
    if error.context and "block" not in error.context:
        mark = error.context_mark
    if mark is None:
        return 0
    return mark.line


def _lines_before_character(text: str, character: str) -> int:
    position = max(text.find(character), 0)
    return text.count("\n", 0, position)


def load(text: str, name: str, first_line: int = 1) -> dict[str, Any]:
    """Parse a mapping into values that JSON can hold. Errors name the file and the line."""
    try:
        document = _expanded(_parse(text))
    except yaml.MarkedYAMLError as error:
        line = first_line + _lines_before_error(error)
        raise MemkitError(f"{name}, line {line}: not valid YAML ({error.problem}). Fix that line.") from error
    except yaml.reader.ReaderError as error:
        line = first_line + _lines_before_character(text, chr(error.character))
        raise MemkitError(f"{name}, line {line}: holds a control character. Fix that line.") from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise MemkitError(f"{name}, line {first_line}: not valid YAML ({error}). Fix the file.") from error
    except (_TooLargeError, RecursionError) as error:
        limits = f"{MAX_DEPTH} levels or {MAX_VALUES:,} values"
        raise MemkitError(f"{name}, line {first_line}: YAML of more than {limits}. Simplify it.") from error
    if document is None:
        return {}
    if not isinstance(document, dict):
        raise MemkitError(f"{name}, line {first_line}: expected `key: value` lines. Fix the file.")
    return document


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    """Dates go without quotes, and text with line breaks or control characters goes on one line, with escapes."""
    if _DATE.fullmatch(text):
        return dumper.represent_scalar(_TAG + "timestamp", text)
    if text.isprintable():
        return dumper.represent_scalar(_TAG + "str", text)
    return dumper.represent_scalar(_TAG + "str", text, style='"')


_Dumper.add_representer(str, _represent_text)


def dump_key(key: str, value: Any) -> str:
    """One top-level key, with flat lists and mappings on one line."""
    flow_style: bool | None = False
    if isinstance(value, (list, dict)):
        flow_style = None  # PyYAML then uses brackets for collections that hold no others
    return yaml.dump(
        {key: value},
        Dumper=_Dumper,
        allow_unicode=True,
        sort_keys=False,
        width=_UNWRAPPED_WIDTH,
        default_flow_style=flow_style,
    )


def _comments_in(block: str) -> list[str]:
    if _OPENS_BLOCK_OF_TEXT.search(block):  # there, an indented `#` is part of the text
        return _UNINDENTED_COMMENT_LINE.findall(block)
    return _COMMENT_LINE.findall(block)


def with_keys(text: str, changes: dict[str, Any]) -> str:
    """Set top-level keys in a block mapping, or with None remove them. Other keys and comment lines stay as written."""
    if text and not text.endswith("\n"):
        text += "\n"
    remaining = dict(changes)
    pieces = []
    for block in _BEFORE_TOP_LEVEL_KEY.split(text):
        key = _leading_key(block)
        if key not in remaining or block.startswith("#"):
            pieces.append(block)
            continue
        value = remaining.pop(key)
        if value is not None:
            pieces.append(dump_key(key, value))
        pieces.extend(_comments_in(block))
    for key, value in remaining.items():
        if value is not None:
            pieces.append(dump_key(key, value))
    return "".join(pieces)


def quote_sentences(text: str, key_pattern: str) -> str:
    """Put quotes around the values of the keys that match, so that a colon or a hash in them is read as text.

    A value is left alone if it is quoted, opens a block of text, or goes on below.
    """

    def quoted(match: re.Match[str]) -> str:
        return f"{match['key']} {json.dumps(match['value'].strip(), ensure_ascii=False)}"

    return re.sub(f"(?m)^(?P<key>{key_pattern}){_BARE_VALUE}", quoted, text)


def key_name(key: str) -> str:
    """A key in its usual spelling: "Review-After" becomes "review_after"."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def _leading_key(text: str) -> str:
    written, _, _ = text.partition(":")
    return key_name(written.strip("\"'"))


def line_of(text: str, key: str, first_line: int = 1) -> int:
    """The number of the first line that sets this key, or `first_line` if none does."""
    wanted = key_name(key)
    for line_number, line in enumerate(text.split("\n"), first_line):
        if _leading_key(line) == wanted:
            return line_number
    return first_line


def texts(value: Any) -> list[str]:
    """A list of text, from a list or from the single value that someone wrote in its place."""
    if not isinstance(value, list):
        value = [value]
    if any(isinstance(item, (dict, list)) for item in value):
        raise ValueError("must be text or a list of text (put quotes around text with a colon)")
    stripped = [str(item).strip() for item in value if item is not None]
    return [text for text in stripped if text]


def number(value: Any) -> float:
    """A number that is safe to add up and to print as JSON. `float` alone would also take "inf" and "nan"."""
    parsed = float(value)
    if not _is_ordinary_number(parsed):
        raise ValueError("must be a finite number of at most 18 digits")
    return parsed


def flag(value: Any) -> bool:
    word = str(value).strip().lower()
    if word in _TRUE_WORDS:
        return True
    if word in _FALSE_WORDS:
        return False
    raise ValueError("must be true or false")
