"""A note's card in `review`: the effect first, then before and after, then the note."""

import difflib

from rich.text import Text

from memkit.cli import console
from memkit.folder.projects import scope_label
from memkit.knowledge.effects import Difference, Effect
from memkit.knowledge.showing import Shown

_COLOURS = {"+": "green", "-": "red"}


def _difference_lines(difference: Difference) -> list[str]:
    if difference.what == "body":
        compared = difflib.unified_diff(difference.before.splitlines(), difference.after.splitlines(), n=0, lineterm="")
        _, _, *hunks = compared
        return [f"{line[0]} {line[1:]}" for line in hunks if line[0] in _COLOURS]
    return [
        f"- {difference.what}: {difference.before or '(none)'}",
        f"+ {difference.what}: {difference.after or '(none)'}",
    ]


def before_and_after(differences: list[Difference]) -> list[str]:
    return [line for difference in differences for line in _difference_lines(difference)]


def plain(shown: Shown, effect: Effect) -> list[str]:
    """The card as plain lines, for when there is no terminal."""
    lines = [console.headline(shown), f"If confirmed: {' '.join(effect.if_confirmed)}"]
    lines.append(f"If rejected: {effect.if_rejected}")
    lines += before_and_after(effect.differences)
    lines.append(f"To confirm: {effect.command}")
    return [effect.headline, *(f"  {line}" for line in lines)]


def header(shown: Shown, effect: Effect) -> Text:
    """The part of the card that stays in view while its body is paged."""
    text = Text()
    text.append(f"{effect.summary}.\n", "bold yellow")
    text.append(shown.note.title, "bold")
    text.append(f"  {shown.note.type}, {scope_label(shown.note.scope)}", "dim")
    return text


def body(shown: Shown, effect: Effect, replay_lines: list[str]) -> Text:
    text = Text()
    if effect.because:
        text.append(f"Because {effect.because}.\n")
    text.append("If you confirm: ", "bold")
    text.append("\n".join([" ".join(effect.if_confirmed), *replay_lines]))
    text.append("\nIf you reject: ", "bold")
    text.append(effect.if_rejected)
    if effect.differences:
        text.append("\n\nBefore (-) and after (+)", "bold")
    for line in before_and_after(effect.differences):
        text.append(f"\n{line}", _COLOURS[line[0]])
    text.append("\n\nThe note\n", "bold")
    text.append("\n".join(console.details(shown)).strip("\n"))
    return text
