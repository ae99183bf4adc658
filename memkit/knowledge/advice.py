"""What the agent is told after saving a note, so that it can do better."""

from memkit.folder.kinds import CLIENT, PROJECT, RULE_TYPES
from memkit.folder.note import Note
from memkit.knowledge.request import Request
from memkit.store.conflicts import Conflict

_REPEATS_WORTH_A_WORD = (2, 5, 10)


def on_repeats(note: Note) -> str:
    if not note.guard:
        advice = "Consider a sharper title (--title), or a guard (--guard) if a command or a path gives the slip away."
    elif note.guard.stops_calls:
        advice = f"Its guard may be too narrow: see `memkit backtest {note.id}`."
    else:
        command = f"memkit confirm {note.id} --guard block"
        advice = f"Its guard only reminds; the user can make it stop the call: `{command}`."
    return f"The user has had to repeat this {note.repeats} times. {advice}"


def _on_guard(note: Note) -> str:
    if note.guard and note.guard.proposed_mode:
        command = f"memkit confirm {note.id} --guard {note.guard.proposed_mode}"
        if note.revises and note.status == "proposed":
            return f"Nothing about the guard changes until the user runs `{command}`."
        return f"The guard only reminds until the user runs `{command}`."
    return f"Its guard reminds. `memkit backtest {note.id}` shows what it would have caught."


def on_conflict(note: Note, conflict: Conflict) -> str:
    return (
        f'It may contradict {conflict.other_id}: "{conflict.other_title}" ({conflict.other_date}). Both are marked '
        f"until that is settled. If it replaces that one: memkit update {note.id} --supersedes {conflict.other_id}. "
        f"If both hold: memkit update {note.id} --compatible {conflict.other_id}."
    )


def after_saving(note: Note, request: Request, repeats_before: int, *, added: bool) -> list[str]:
    tips = []
    is_rule = note.type in RULE_TYPES
    repeated = any(repeats_before < mark <= note.repeats for mark in _REPEATS_WORTH_A_WORD)
    if is_rule and repeated and not (request.title or request.guard):
        tips.append(on_repeats(note))
    if request.guard:
        tips.append(_on_guard(note))
    if is_rule and added and note.scope.startswith(CLIENT) and not request.scope:
        tips.append(
            "It stays in this client's projects. If it is a habit of the user's that says nothing of the client, "
            f"propose it for all: memkit update {note.id} --scope global"
        )
    if is_rule and added and note.scope.startswith(PROJECT) and not note.supersedes and not note.client:
        tips.append(f"It applies in that project alone. If it is a habit: memkit update {note.id} --scope global")
    return tips
