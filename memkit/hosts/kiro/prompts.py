"""Telling what a person typed from what Kiro wrote in the same place."""

from memkit.transcripts.prompts import without_tags

REJECTIONS = ("The user rejected this tool call", "Tool use was denied by the user", "I deny this tool request")
INTERRUPTIONS = ("Response was interrupted by the user", "Tool uses were interrupted", "The user interrupted the tool")
_REJECTED_RESULTS = (*REJECTIONS, "User denied tool execution")
_BEFORE_REASON = (
    "The user rejected this tool call:",
    "Tool use was denied by the user. Reason:",
    "User denied tool execution:",
    "User denied tool execution. Reason:",
)
_INJECTED = ("[memkit]", "[Session Start Hook Output]", "[AGENT SYSTEM PROMPT]", "[Subagent completion event]")
_INSERTS = ("HOOK_INSTRUCTION", "session_context", "system-reminder", "EnvironmentContext")
_STEERING = "[LIVE STEERING"


def steering_messages(text: str) -> list[str]:
    """The messages inside a notice that the person typed during a turn."""
    if not text.lstrip().startswith(_STEERING):
        return []
    messages = []
    for piece in text.split("<user_message")[1:]:
        after_tag = piece.partition(">")[2]
        messages.append(after_tag.partition("</user_message>")[0].strip())
    return messages


def is_rejection(error: str) -> bool:
    """Whether Kiro's message about a call that never ran says that the person turned it down."""
    first_line = error.partition("\n")[0]
    return any(mark in first_line for mark in _REJECTED_RESULTS)


def rejection_reason(error: str) -> str:
    """What the person typed when they turned a call down, if anything."""
    if not error.startswith(_BEFORE_REASON):
        return ""
    reason = error.partition(":")[2].strip()
    if reason.startswith(_REJECTED_RESULTS):  # Kiro's stand-in for a reason
        return ""
    return reason


def persons_words(text: str) -> str:
    if text.lstrip().startswith(_STEERING):
        return "\n".join(steering_messages(text))
    text = without_tags(text, *_INSERTS)
    if text.startswith("--- CONTEXT ENTRY BEGIN ---"):
        _, end_mark, text = text.rpartition("--- CONTEXT ENTRY END ---")
        if not end_mark:
            return ""
    text = text.strip().removeprefix("--- USER MESSAGE BEGIN ---")
    text = text.removesuffix("--- USER MESSAGE END ---").strip()
    if text.startswith(_INJECTED + REJECTIONS + INTERRUPTIONS):
        return ""
    return text
