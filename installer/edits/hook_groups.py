"""memkit's hooks among the user's, in a JSON file laid out as `{"hooks": {TRIGGER: [{"hooks": [HOOK]}]}}`."""

from typing import NamedTuple

from memkit.text.jsontext import JsonObject

from .. import hook_lines
from .jsonedit import Document


class Hook(NamedTuple):
    command: str
    timeout_seconds: int
    tools: tuple[str, ...] = ()  # for a tool's trigger, the tools that set it off


class Found(NamedTuple):
    group_position: int
    hook_position: int
    command: str


def find_ours(groups: object) -> list[Found]:
    """memkit's hooks in one trigger's groups, which are the user's JSON and may have any shape."""
    if not isinstance(groups, list):
        return []
    found = []
    for group_position, group in enumerate(groups):
        if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
            continue
        for hook_position, hook in enumerate(group["hooks"]):
            if isinstance(hook, dict) and hook_lines.is_hook_command(hook.get("command")):
                found.append(Found(group_position, hook_position, hook["command"]))
    return found


def installed_command(settings: JsonObject, trigger: str) -> str:
    """memkit's command for a trigger. Empty if it has none."""
    hooks = settings.get("hooks")
    if not isinstance(hooks, dict):
        return ""
    ours = find_ours(hooks.get(trigger))
    if not ours:
        return ""
    return ours[0].command


def sync_owned_hooks(document: Document, wanted: dict[str, Hook]) -> None:
    """Make `wanted`, by trigger, memkit's whole share of the hooks. New ones go after the user's."""
    triggers = list(wanted)
    present = document.get(("hooks",))
    if isinstance(present, dict):
        triggers += [trigger for trigger in present if trigger not in wanted]
    for trigger in triggers:
        _sync_trigger(document, trigger, wanted.get(trigger))


def _sync_trigger(document: Document, trigger: str, wanted: Hook | None) -> None:
    ours = find_ours(document.get(("hooks", trigger)))
    if wanted and [found.command for found in ours] == [wanted.command]:
        return  # a timeout that the user has changed is kept, here and below
    if wanted and len(ours) == 1:
        group = ("hooks", trigger, ours[0].group_position)
        if document.get((*group, "matcher")) == _group(wanted).get("matcher"):
            document.set((*group, "hooks", ours[0].hook_position, "command"), wanted.command)
            return
    for found in reversed(ours):
        group = ("hooks", trigger, found.group_position)
        if len(document.items((*group, "hooks"))) == 1:
            document.delete(group)
        else:
            document.delete((*group, "hooks", found.hook_position))
    if wanted:
        document.append(("hooks", trigger), _group(wanted))


def _group(hook: Hook) -> JsonObject:
    group: JsonObject = {}
    if hook.tools:
        group["matcher"] = "|".join(hook.tools)
    group["hooks"] = [{"type": "command", "command": hook.command, "timeout": hook.timeout_seconds}]
    return group
