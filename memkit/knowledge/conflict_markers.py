"""Finding the markers that an unfinished git merge has left in a note."""

from memkit.errors import MemkitError
from memkit.knowledge import notefile
from memkit.text import markdown

_FENCE = ("```", "~~~")
_OPENING_MARKER = "<<<<<<< "
_CLOSING_MARKER = "\n>>>>>>> "


def first_line(text: str) -> int | None:
    """The number of the line where git's conflict markers start. Those in a code block are an example."""
    if _CLOSING_MARKER not in text:
        return None
    in_code = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(_FENCE):
            in_code = not in_code
        elif line.startswith(_OPENING_MARKER) and not in_code:
            return number
    return None


def problem(name: str, line: int) -> str:
    return f"{name}, line {line}: git conflict markers. Keep one side, and delete the other and the markers."


def require_settled_head(text: str, name: str) -> None:
    """A conflict in the body leaves the rule itself in force. One in the frontmatter or the title does not."""
    line = first_line(text)
    if line is None:
        return
    above = "".join(text.splitlines(keepends=True)[: line - 1])
    try:
        keys, body = notefile.read(above, name)
    except MemkitError as error:
        raise MemkitError(problem(name, line)) from error
    if not keys.get("title") and not markdown.first_heading(body):
        raise MemkitError(problem(name, line))
