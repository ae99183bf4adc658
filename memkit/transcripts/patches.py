"""The patches that GPT models write in place of edits: `*** Begin Patch`, and then any number of files."""

from memkit.transcripts.action import Write, usable_path

_UPDATE = "*** Update File:"
_MOVE = "*** Move to:"
_HEADERS = ("*** Add File:", "*** Delete File:", _UPDATE, _MOVE)


def writes(patch: str) -> tuple[Write, ...]:
    """Each file that the patch touches, with the lines that it adds there. A move touches two."""
    added: dict[str, list[str]] = {}
    lines: list[str] = []
    has_context_lines = False
    for line in patch.replace("\r\n", "\n").split("\n"):
        if not has_context_lines:  # those open with a space, and may look like a header
            line = line.lstrip()
        if line.startswith(_HEADERS):
            path = usable_path(line.partition(":")[2].strip())
            lines = added.setdefault(path, [])
            has_context_lines = line.startswith((_UPDATE, _MOVE))
        elif line.startswith("+"):
            lines.append(line.removeprefix("+"))
    return tuple(Write(path, "\n".join(text)) for path, text in added.items() if path)
