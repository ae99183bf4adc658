"""What the person should be told, because memkit is not doing its job."""

from typing import Literal, NamedTuple

from memkit.access.view import View
from memkit.capture import catch_up, signals
from memkit.knowledge import principles, schemas, topics
from memkit.recall.brief import Brief
from memkit.store import problems
from memkit.text.clip import count


class Trouble(NamedTuple):
    kind: Literal["settings", "folder", "capture", "transcripts", "notes", "delivery"]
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


def _shortfalls(told: Brief) -> list[str]:
    found = []
    if told.unreachable:
        found.append(
            f"The brief here has no room for {count(len(told.unreachable), 'note')} that no topic on its map leads to. "
            "Ask the agent for /memkit-dream, which files them."
        )
    if told.map_is_cut:
        found.append(
            "The map of topics is too large for the brief here, and is cut short. Ask the agent for /memkit-dream, "
            "to merge topics, or move notes that concern one project into its scope."
        )
    return found


def find(view: View, told: Brief, earlier_failure: str = "") -> list[Trouble]:
    """The gravest first. `told` is the brief here.

    `earlier_failure` is why capture was failing before this process tried it.
    """
    memory = view.memory
    found = []
    if view.settings.broken:
        found.append(Trouble("settings", view.settings.broken))
    if memory.unwritable:
        found.append(Trouble("folder", f"Nothing is being saved: {memory.unwritable}."))
    found += _of_capture(view, earlier_failure)
    found += [Trouble("delivery", text) for text in _shortfalls(told)]
    found += _of_notes(view)
    of_tuning = [topics.load(memory).problem, signals.load(memory).problem]
    of_tuning += [*schemas.load(memory).problems, *view.settings.ignored]
    return found + [Trouble("settings", text) for text in of_tuning if text]
