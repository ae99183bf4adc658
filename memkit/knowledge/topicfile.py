"""Reading and editing topics.yaml, which holds `name: when it applies` on a line for each topic."""

import re
from collections.abc import Mapping

from memkit.errors import MemkitError
from memkit.knowledge import topics
from memkit.text import yamltext

MAX_WHEN_CHARS = 200
_TOPIC_KEY = r"[^\s#:][^:\n]*:(?=[ \t])"
_START_OF_ENTRY = r"(?m)^(?=[^\s-])"


def _usual_key(written: str) -> str:
    client, name = topics.split_key(written.strip().strip("\"'"))
    return topics.key_of(client.strip().lower(), topics.name_of(name))


def parse(text: str, name: str) -> dict[str, str]:
    """The line of each key. `name` is the file's, for errors."""
    quoted = yamltext.quote_sentences(text, _TOPIC_KEY)
    lines = {}
    for written, value in yamltext.load(quoted, name).items():
        try:
            when = ", ".join(yamltext.texts(value))
        except ValueError as error:
            where = f"{name}, line {yamltext.line_of(text, written)}"
            raise MemkitError(f"{where}: a topic needs one line that says when it applies. Fix it.") from error
        lines[_usual_key(written)] = " ".join(when.split())
    return lines


def edited(text: str, name: str, changes: Mapping[str, str | None]) -> str:
    """The text with these lines set, or with None removed. Other lines and comments stay as they are."""
    before = parse(text, name)
    to_do = {key: when for key, when in changes.items() if before.get(key) != when}
    if not to_do:
        return text
    entries = []
    for entry in re.split(_START_OF_ENTRY, text.removesuffix("\n") + "\n" if text else ""):
        key = _usual_key(entry.partition(":")[0])
        if entry.startswith("#") or key not in to_do:
            entries.append(entry)
            continue
        when = to_do.pop(key)
        if when is not None:
            entries.append(yamltext.dump_key(key, when))
        blank_lines = entry[len(entry.rstrip("\n")) + 1 :]
        entries.append(blank_lines)
    entries += [yamltext.dump_key(key, when) for key, when in to_do.items() if when is not None]
    result = "".join(entries)
    if parse(result, name) != {key: when for key, when in {**before, **changes}.items() if when is not None}:
        raise MemkitError(f"{name} is laid out in a way that memkit cannot edit. Give each topic a line of its own.")
    return result
