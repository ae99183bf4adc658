"""`memkit allow`: the person lets one call past a guard."""

from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder.note import Note
from memkit.store import allowances


def _why_it_stops_nothing(note: Note) -> str:
    """Empty if its guard does stop calls."""
    if not note.guard:
        return "has no guard"
    if note.status != "active":
        return f"is {note.status}"
    if not note.guard.stops_calls or not (note.belongs_to_team or note.maturity == "confirmed"):
        return "has a guard that only reminds"
    return ""


def allow(view: View, note: Note) -> str:
    """Returns when the allowance lapses."""
    if cause := _why_it_stops_nothing(note):
        raise MemkitError(
            f"`{note.id}` {cause}, so it stops nothing. Nothing was allowed.\n"
            "The message of a blocked call names the id to give."
        )
    return allowances.grant(view.memory, note.id, note.scope)
