"""Who sent a record of type `user`, as far as the record says."""

from memkit.hosts.claude_code import SDK_ENTRYPOINTS
from memkit.text.jsontext import JsonObject
from memkit.transcripts.items import Sender

_GITHUB_ACTION = "claude-code-github-action"


def is_human(record: JsonObject) -> bool:
    origin = record.get("origin")
    if isinstance(origin, dict):
        return origin.get("kind") == "human"
    return record.get("promptSource") == "typed"


def is_machine(record: JsonObject) -> bool:
    """Whether the host wrote it."""
    if record.get("isMeta") or record.get("isCompactSummary") or record.get("isVisibleInTranscriptOnly"):
        return True
    if record.get("promptSource") == "system":
        return True
    origin = record.get("origin")
    return isinstance(origin, dict) and origin.get("kind") not in (None, "human")


def of_prompt(record: JsonObject) -> Sender:
    entrypoint = str(record.get("entrypoint") or "")
    if entrypoint == _GITHUB_ACTION:
        return "script"
    if is_human(record):
        return "person"
    if entrypoint in SDK_ENTRYPOINTS:
        return "app"
    if entrypoint.startswith("sdk") or (entrypoint in ("", "cli") and record.get("promptSource") == "sdk"):
        return "script"
    return "person"
