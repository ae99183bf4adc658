"""Telling what a person sent from what Copilot CLI, or a hook, wrote in the same place."""

_MACHINE_OPENINGS = (
    "[memkit]",
    "<system_notification>",
    "<skill-context",
    "You have not yet marked the task as complete",
)
_SKILL_OPENING = "The user explicitly invoked the "
_SKILL_ARGUMENTS = "\nARGUMENTS: "
_PLAN_OPENING = "[[PLAN]]"
_PLAN_REQUEST = "\nMy request: "


def is_machines(text: str) -> bool:
    """Known by its wording: a hook's payload, and an older version's record, do not say who wrote it."""
    return text.lstrip().startswith(_MACHINE_OPENINGS)


def unexpanded(prompt: str) -> str:
    """The person's part of a prompt that a skill or plan mode has expanded before the hook."""
    if prompt.startswith(_SKILL_OPENING):
        arguments = prompt.partition(_SKILL_ARGUMENTS)[2]
        return arguments.removesuffix("</skill-context>").strip()
    if prompt.startswith(_PLAN_OPENING):
        return prompt.partition(_PLAN_REQUEST)[2] or prompt.removeprefix(_PLAN_OPENING).strip()
    return prompt
