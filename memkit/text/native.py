"""The C parts of `json` and `hashlib`, without their wrappers.

The wrappers import `re` and OpenSSL, which would double the cost of a hook that runs on every tool call.
"""

from __future__ import annotations

from _blake2 import blake2b
from _json import encode_basestring, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Rules:
    strict = False
    object_hook = None
    object_pairs_hook = None
    parse_float = float
    parse_int = int
    parse_constant = float


_scan = make_scanner(_Rules())  # type: ignore[arg-type]


def loads(text: str) -> Any:
    """Parse one JSON value. Raises ValueError for anything else."""
    text = text.lstrip(" \t\r\n\ufeff")
    try:
        value, end = _scan(text, 0)
    except (StopIteration, RecursionError, SystemError) as error:  # SystemError: the scanner misses json.decoder
        raise ValueError("not JSON") from error
    if text[end:].strip():
        raise ValueError("text after the JSON value")
    return value


def dumps(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{encode_basestring(str(key))}:{dumps(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join([dumps(item) for item in value]) + "]"
    if value is None:
        return "null"
    return str(value).lower()


def digest(text: str) -> str:
    """Twelve hex digits that stand for this text, the same in every release."""
    return digest_bytes(text.encode("utf-8", "replace"))


def digest_bytes(data: bytes) -> str:
    return blake2b(data, digest_size=6).hexdigest()
