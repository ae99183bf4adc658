"""memkit's section of AGENTS.md."""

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


def _with_blank_line_after(content: bytes) -> bytes:
    if not content or content.endswith(b"\n\n"):
        return content
    return content.removesuffix(b"\n") + b"\n\n"


def write(view: View, path: str) -> None:
    """Only the marked section is memkit's. The rest of the file keeps its bytes."""
    present = files.read(path) or b""
    starts = present.count(START.encode())
    ends = present.count(END.encode())
    if b"\0" in present or starts != ends or ends > 1:
        raise MemkitError(
            f"{display_path(path)} is not UTF-8, or its memkit markers are not one pair. Nothing was changed."
        )
    ours = section(view).encode()
    if b"\r\n" in present:
        ours = ours.replace(b"\n", b"\r\n")
    if starts:
        before, _, rest = present.partition(START.encode())
        _, _, after = rest.partition(END.encode())
        content = before + ours.rstrip() + after
    else:
        content = _with_blank_line_after(present) + ours
    files.write(path, content, files.SHARED_MODE)
