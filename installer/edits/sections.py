"""memkit's section of a Markdown file that is otherwise the user's. The rest keeps its bytes."""

import os
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.exchange.agents_file import STEERING_END, STEERING_START
from memkit.folder import files
from memkit.folder.files import display_path

from ..plan import Plan, Verdict

START = STEERING_START.encode()
END = STEERING_END.encode()


class _Parts(NamedTuple):
    before: bytes
    section: bytes | None  # between the marks
    after: bytes


def _split(content: bytes, path: str) -> _Parts:
    if b"\0" in content:
        raise MemkitError(f"{display_path(path)} is not UTF-8 text. Save it as UTF-8.")
    if START not in content and END not in content:
        return _Parts(content, None, b"")
    before, _, rest = content.partition(START)
    section, _, after = rest.partition(END)
    if content.count(START) != 1 or content.count(END) != 1 or END not in rest:
        marks = f"`{START.decode()}` and then `{END.decode()}`"
        raise MemkitError(f"{display_path(path)} must have {marks}, once each. Mend them, or delete that section.")
    return _Parts(before, section, after)


def read(path: str) -> str | None:
    """None if the file has no section. Blank lines next to the marks, which formatters add, are no edit."""
    section = _split(files.read(path) or b"", path).section
    if section is None:
        return None
    return files.decode(section, display_path(path)).strip("\n") + "\n"


def put(plan: Plan, file: str, text: str | None, remark: str = "", verdict: Verdict | None = None) -> None:
    """Plan for the section to hold this, or with None, to go. A new one is added at the end."""
    path = plan.path(file)
    content = files.read(path)
    parts = _split(content or b"", path)
    edits = plan.record.text_edits(file, exists=content is not None)
    newline = _line_end(parts)
    if text is not None:
        plan.record.edits[file] = edits
        plan.put(path, _with_section(parts, text, newline), remark, verdict=verdict)
        return
    plan.record.edits.pop(file, None)
    if parts.section is None:
        return
    rest = _without_section(parts, newline)
    if edits.created and not rest and not os.path.islink(path):
        plan.put(path, None)
    else:
        plan.put(path, rest, remark)


def _line_end(parts: _Parts) -> bytes:
    """A section keeps its own, whatever the lines around it have come to end with."""
    if b"\r\n" in (parts.section or parts.before):
        return b"\r\n"
    return b"\n"


def _with_section(parts: _Parts, text: str, newline: bytes) -> bytes:
    marked = START + newline + text.encode().replace(b"\n", newline) + END
    if parts.section is not None:
        return parts.before + marked + parts.after
    if parts.before:
        return parts.before + newline + marked + newline
    return marked + newline


def _without_section(parts: _Parts, newline: bytes) -> bytes:
    before = parts.before.removesuffix(newline)
    after = parts.after.removeprefix(newline)
    if after and not before.endswith(newline):  # two of the user's lines would be joined
        return parts.before + after
    return before + after
