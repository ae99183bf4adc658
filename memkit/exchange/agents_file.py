"""memkit's section of AGENTS.md."""

import re

from memkit.access.notes import NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.exchange import public
from memkit.folder import files
from memkit.folder.files import display_path

START = "<!-- memkit:start -->"
END = "<!-- memkit:end -->"
# Around the steering, in a host whose only place for it is the user's own file.
STEERING_START = "<!-- memkit steering: start -->"
STEERING_END = "<!-- memkit steering: end -->"


def section(view: View) -> str:
    """Titles only: what the user said and why stays private."""
    notes = view.notes.applicable(NoteFilter(statuses=["active"], tentative=False))
    notes = public.without_team_copies(notes)
    principles_first = sorted(notes, key=lambda note: note.type != "principle")
    titles_by_type: dict[str, list[str]] = {}
    for note in principles_first:
        title = public.field(view.project, note, note.title).replace("<!--", "&lt;!--")
        titles_by_type.setdefault(note.type, []).append(title)
    lines = [START, "## Standing knowledge"]
    for type_name, titles in titles_by_type.items():
        lines += ["", f"### {type_name.capitalize()}", ""]
        lines += [f"- {title}" for title in titles]
    return "\n".join([*lines, END]) + "\n"


def _with_blank_line_after(content: bytes, line_end: bytes) -> bytes:
    if not content or content.endswith(2 * line_end):
        return content
    return content.removesuffix(line_end) + 2 * line_end


def write(view: View, path: str) -> None:
    """Only the marked section is memkit's. The rest of the file keeps its bytes."""
    present = files.read(path) or b""
    start, end = START.encode(), END.encode()
    markers = re.findall(b"%s|%s" % (start, end), present)
    if b"\0" in present or markers not in ([], [start, end]):
        raise MemkitError(
            f"{display_path(path)} is not UTF-8, or its memkit markers are not one pair. Nothing was changed."
        )
    line_end = b"\r\n" if b"\r\n" in present else b"\n"
    ours = section(view).encode().replace(b"\n", line_end)
    if markers:
        before, _, rest = present.partition(start)
        _, _, after = rest.partition(end)
        content = before + ours.rstrip() + after
    else:
        content = _with_blank_line_after(present, line_end) + ours
    files.write(path, content, files.SHARED_MODE)
