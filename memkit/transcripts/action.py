"""A tool call, in the same terms for every host."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CLAUDE_SHELLS = ("Bash", "PowerShell")
CLAUDE_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
KIRO_SHELLS = ("execute_bash", "execute_pwsh", "execute_cmd", "shell")
KIRO_EDITORS = ("fs_write", "fs_append", "str_replace", "write", "delete_file")
_PATH_KEYS = ("file_path", "notebook_path", "path", "targetFile", "filePath")
_TEXT_KEYS = ("content", "new_string", "new_source", "text", "newStr", "new_str", "file_text")


def text_in(values: Any, *keys: str) -> str:
    """The first of these keys that holds text."""
    found = [values.get(key) for key in keys] if isinstance(values, dict) else []
    text = next((value for value in found if value and isinstance(value, str)), "")
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


class Action:
    """A shell command, a plan, or a path and the text being written there. Other tools make an empty action."""

    def __init__(self, tool: object = "", given: Any = None) -> None:
        self.command = text_in(given, "command") if tool in CLAUDE_SHELLS + KIRO_SHELLS else ""
        self.plan = text_in(given, "plan") if tool == "ExitPlanMode" else ""
        self.path = self.text = ""
        if tool in CLAUDE_EDITORS + KIRO_EDITORS:
            self.path = text_in(given, *_PATH_KEYS).replace("\0", "")[:4096]
            edits = given.get("edits") if self.path else None
            self.text = "\n".join(
                [text_in(edit, *_TEXT_KEYS) for edit in (edits if isinstance(edits, list) else [given])]
            )
