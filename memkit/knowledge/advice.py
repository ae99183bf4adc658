"""What the agent is told after saving a note, so that it can do better."""

from __future__ import annotations

from memkit.knowledge.note import Note
from memkit.knowledge.request import Request

_REPEATS_WORTH_A_WORD = (2, 5, 10)


def on_repeats(note: Note) -> str:
    if note.guard.get("mode", "remind") != "remind":
        advice = f"Its guard may be too narrow: see `memkit backtest {note.id}`."
    elif note.guard:
        advice = (
            f"Its guard only reminds; the user can make it stop the call: `memkit confirm {note.id} --guard block`."
        )
    else:
        advice = "Consider a sharper title (--title), or a guard (--guard) if a command or a path gives the slip away."
    return f"The user has had to repeat this {note.repeats} times. {advice}"


def after_saving(note: Note, request: Request, repeats_before: int, *, added: bool) -> list[str]:
    tips, is_rule = [], note.type in ("correction", "preference")
    repeated = any(repeats_before < mark <= note.repeats for mark in _REPEATS_WORTH_A_WORD)
    if is_rule and repeated and not (request.title or request.guard):
        tips.append(on_repeats(note))
    if request.guard and (mode := note.guard.get("proposed_mode")):
        tips.append(f"The guard only reminds until the user runs `memkit confirm {note.id} --guard {mode}`.")
    elif request.guard:
        tips.append(f"Its guard reminds. `memkit backtest {note.id}` shows what it would have caught.")
    if is_rule and added and note.scope.startswith("project:"):
        tips.append(f"It applies in that project alone. If it is a habit: memkit update {note.id} --scope global")
    return tips
