"""JSON files of hooks that are wholly memkit's. Each is known by its hook commands, since a host may rewrite it."""

import json
from collections.abc import Callable

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.text import jsontext
from memkit.text.jsontext import JsonObject

from . import hook_lines, launcher
from .plan import Plan


def commands_in(value: object) -> list[str]:
    """memkit's hook commands in parsed JSON of any layout."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [command for item in value for command in commands_in(item)]
    if isinstance(value, str) and hook_lines.is_hook_command(value):
        return [value]
    return []


def _any_json(content: bytes) -> bool:
    return True


def install(plan: Plan, file: str, value: JsonObject, *, host_reads: Callable[[bytes], bool] = _any_json) -> None:
    """A changed file is kept if it still has memkit's commands. `host_reads` is for a host that asks more of it."""
    path = plan.path(file)
    text = json.dumps(value, indent=2, ensure_ascii=False) + "\n"
    found = files.read(path)
    if found is not None and not _is_memkits(found):
        raise MemkitError(f"{display_path(path)} exists and is not memkit's. Rename it.")
    if found is None or found == text.encode() or _is_as_written(plan, file, found):
        plan.put(path, text.encode())
    elif _has_commands(found, commands_in(value)) and host_reads(found):
        plan.keep(path, "changed by you or by the host, and its hooks are in order")
        return
    else:
        plan.put(path, text.encode(), _set_aside(plan, path))
    plan.record.owned[file] = text


def uninstall(plan: Plan, file: str) -> None:
    path = plan.path(file)
    found = files.read(path)
    if found is not None and not _is_memkits(found):
        return
    if found is None or _is_as_written(plan, file, found):
        plan.put(path, None)
    else:
        plan.put(path, None, _set_aside(plan, path))
    plan.record.owned[file] = ""


def _is_memkits(content: bytes) -> bool:
    return launcher.HOOK_SCRIPT.encode() in content


def _is_as_written(plan: Plan, file: str, content: bytes) -> bool:
    return content == plan.record.owned.get(file, "").encode()


def _has_commands(content: bytes, commands: list[str]) -> bool:
    try:
        present = commands_in(jsontext.loads(content.decode()))
    except ValueError:
        return False
    return set(commands) <= set(present)


def _set_aside(plan: Plan, path: str) -> str:
    copy = plan.set_aside(path)
    return f"the changed file is kept in {display_path(copy)}"
