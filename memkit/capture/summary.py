"""A session's summary: Markdown that people can read and that the cache can be rebuilt from.

Under the header, each item is a line `- KIND REF TIME [DETAILS]` and its text, indented by two spaces.
"""

from typing import NamedTuple, cast

from memkit.store.session_index import Header
from memkit.text import jsontext
from memkit.transcripts.items import Item, ItemKind, details_from_json


class Summary(NamedTuple):
    header: Header
    items: list[Item]


def render_header(header: Header) -> str:
    lines = [f"{name}: {jsontext.dumps(value)}\n" for name, value in header._asdict().items()]
    return f"---\n{''.join(lines)}---\n"


def render_items(items: list[Item]) -> str:
    lines = []
    for item in items:
        heading = f"- {item.kind} {item.ref} {item.time}"
        if any(item.details):
            heading += f" {jsontext.dumps(item.details.to_json())}"
        lines.append(heading)
        if item.text:
            lines.append("  " + item.text.replace("\n", "\n  "))
    return "\n".join(lines) + "\n"


def _json_or_none(text: str) -> object:
    try:
        return jsontext.loads(text) if text else None
    except ValueError:
        return None


def _parse_header(text: str) -> Header:
    values = dict.fromkeys(Header._fields, "")
    for line in text.split("\n"):
        name, _, written = line.partition(": ")
        value = _json_or_none(written)
        if name in values and isinstance(value, str):
            values[name] = value
    return Header(**values)


def _parse_item(entry: str) -> Item:
    heading, _, text = entry.partition("\n")
    kind, _, rest = heading.partition(" ")
    ref, _, rest = rest.partition(" ")
    time, _, details = rest.partition(" ")
    text = text.replace("\n  ", "\n").strip()
    return Item(cast(ItemKind, kind), ref, time, text, details_from_json(_json_or_none(details)))


def parse(data: bytes) -> Summary:
    text = data.decode("utf-8", "replace").replace("\r\n", "\n")
    header, *entries = text.split("\n- ")
    return Summary(_parse_header(header), [item for item in map(_parse_item, entries) if item.ref])
