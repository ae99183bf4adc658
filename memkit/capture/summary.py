"""A session's summary: Markdown that people can read and that the cache can be rebuilt from.

Under the header, each item is a line `- KIND REF TIME [DETAILS]` and its text, indented by two spaces.
"""

from __future__ import annotations

from typing import cast

from memkit.text import jsontext
from memkit.transcripts.items import Item, ItemKind, details_from_json

FIELDS = ("session", "host", "project", "cwd")


def header(values: dict[str, str]) -> str:
    return "---\n" + "".join(f"{name}: {jsontext.dumps(values[name])}\n" for name in FIELDS) + "---\n"


def render(items: list[Item]) -> str:
    lines = []
    for item in items:
        lines.append(
            f"- {item.kind} {item.ref} {item.time}"
            + (f" {jsontext.dumps(item.details.to_json())}" if any(item.details) else "")
        )
        if item.text:
            lines.append("  " + item.text.replace("\n", "\n  "))
    return "\n".join(lines) + "\n"


def _json(text: str, expected: type) -> object:
    try:
        value = jsontext.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, expected) else None


def parse(data: bytes) -> tuple[dict[str, str], list[Item]]:
    head, *entries = data.decode("utf-8", "replace").replace("\r\n", "\n").split("\n- ")
    values = dict.fromkeys(FIELDS, "")
    for line in head.split("\n"):
        name, _, value = line.partition(": ")
        if name in values:
            values[name] = str(_json(value, str) or "")
    items = []
    for entry in entries:
        first, _, text = entry.partition("\n")
        kind, ref, time, details = [*first.split(" ", 3), "", "", ""][:4]
        extra = _json(details, dict) if details else None
        if ref:
            text = text.replace("\n  ", "\n").strip()
            items.append(Item(cast(ItemKind, kind), ref, time, text, details_from_json(extra)))
    return values, items
