"""JSON as memkit stores it: compact, and in any script."""

import json
from typing import Any

JsonObject = dict[str, Any]  # as parsed. It becomes a record in the function that reads it.

_DECODER = json.JSONDecoder(strict=False)  # some hosts leave control characters unescaped
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def loads(text: str) -> Any:
    """Parse one JSON value. Raises ValueError for anything else."""
    try:
        return _DECODER.decode(text.removeprefix("\ufeff"))
    except RecursionError as error:
        raise ValueError("JSON that is nested too deeply") from error


def dumps(value: object) -> str:
    return _ENCODER.encode(value)
