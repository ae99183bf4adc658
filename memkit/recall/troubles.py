"""What the person should be told, because memkit is not doing its job."""

from typing import Literal, NamedTuple

from memkit.access.view import View
from memkit.capture import catch_up, signals
from memkit.knowledge import principles, schemas
from memkit.store import problems
from memkit.text.clip import count


class Trouble(NamedTuple):
    kind: Literal["settings", "folder", "capture", "transcripts", "notes"]
    text: str


def _of_capture(view: View, earlier_failure: str) -> list[Trouble]:
    failure = problems.capture_failure(view.memory)
    found = []
    if failure and not view.settings.broken:  # broken settings stop capture, and are named already
        found.append(Trouble("capture", f"Capture has been failing: {failure}"))
    if earlier_failure and not failure:
        found.append(Trouble("capture", f"Capture had been failing ({earlier_failure}) and is working again."))
    return found + [Trouble("transcripts", text) for text in catch_up.not_understood(view.memory)]


def _of_notes(view: View) -> list[Trouble]:
    found = []
    if unreadable := view.notes.unreadable():
        found.append(Trouble("notes", f"{count(len(unreadable), 'note')} cannot be read. {unreadable[0].problem}"))
    active = principles.active_count(view.memory)
    if active > principles.MOST_ACTIVE:
        found.append(Trouble("notes", f"{active} principles are active; keep at most {principles.MOST_ACTIVE}."))
    return found


def find(view: View, earlier_failure: str = "") -> list[Trouble]:
    """The gravest first. `earlier_failure` is why capture was failing before this process tried it."""
    memory = view.memory
    found = []
    if view.settings.broken:
        found.append(Trouble("settings", view.settings.broken))
    if memory.unwritable:
        found.append(Trouble("folder", f"Nothing is being saved: {memory.unwritable}."))
    found += _of_capture(view, earlier_failure)
    found += _of_notes(view)
    of_tuning = [signals.load(memory).problem, *schemas.load(memory).problems, *view.settings.ignored]
    return found + [Trouble("settings", text) for text in of_tuning if text]
