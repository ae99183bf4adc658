"""memkit's permission rules in Claude Code's settings, and its entry for the sandbox."""

from memkit.commands import PERSONS, SAFE
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.hosts.claude_code import SHELL_TOOLS
from memkit.store.memory import Memory

from .. import launcher
from ..edits import hook_groups
from ..edits.json_settings import Settings, sync_owned_entries


def _edit_rule(memory: Memory, inner: str) -> str:
    root = launcher.forward_slashes(display_path(memory.root))
    if not root.startswith("~"):
        # With one slash, the path would start at the settings file.
        root = "//" + files.posix_path(memory.root).lstrip("/")
    return f"Edit({root}/{inner})"


def _rules(memory: Memory) -> dict[str, list[str]]:
    allow = [f"{tool}(memkit {name} *)" for tool in SHELL_TOOLS for name in SAFE]
    allow.append(_edit_rule(memory, "drafts/**"))
    ask = [f"{tool}(memkit {name} *)" for tool in SHELL_TOOLS for name in PERSONS]
    ask += [_edit_rule(memory, inner) for inner in launcher.PROTECTED]
    return {"allow": allow, "ask": ask}


def _sync_sandbox(settings: Settings, writable: list[str]) -> None:
    if isinstance(settings.document.get(("sandbox",)), dict):
        sync_owned_entries(settings, ("sandbox", "filesystem", "allowWrite"), writable)


def adopt_unrecorded(settings: Settings, memory: Memory) -> None:
    """If memkit was installed from another machine, or the record was lost, its rules are known by their text."""
    if settings.edits.added:
        return
    if hook_groups.find_ours(settings.document.get(("hooks", "SessionStart"))):
        for effect, rules in _rules(memory).items():
            settings.edits.added[f"permissions.{effect}"] = rules


def add(settings: Settings, memory: Memory) -> None:
    for effect, rules in _rules(memory).items():
        sync_owned_entries(settings, ("permissions", effect), rules)
    _sync_sandbox(settings, [display_path(memory.root)])


def remove(settings: Settings, memory: Memory) -> None:
    for effect in _rules(memory):
        sync_owned_entries(settings, ("permissions", effect), [])
    _sync_sandbox(settings, [])
