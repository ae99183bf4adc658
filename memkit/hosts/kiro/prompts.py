"""Telling what a person typed from what Kiro wrote in the same place."""

from memkit.transcripts.prompts import without_tags

REJECTIONS = ("The user rejected this tool call", "Tool use was denied by the user", "I deny this tool request")
INTERRUPTIONS = ("Response was interrupted by the user", "Tool uses were interrupted", "The user interrupted the tool")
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
