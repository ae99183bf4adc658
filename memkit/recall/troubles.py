"""What the person should be told, because memkit is not doing its job."""

from typing import Literal, NamedTuple

from memkit.access.view import View
from memkit.capture import catch_up, signals
from memkit.knowledge import keeping, principles, schemas, topics
from memkit.recall.brief import Brief
from memkit.store import problems, session_index
from memkit.text.clip import count

_WORDLESS_SESSIONS = 5
_LATEST_SESSIONS = 30  # among which sessions in apps are looked for


class Trouble(NamedTuple):
    kind: Literal["settings", "folder", "capture", "transcripts", "words", "notes", "delivery"]
    text: str


def _of_capture(view: View, earlier_failure: str) -> list[Trouble]:
    failure = problems.capture_failure(view.memory)
    found = []
    if failure and not view.settings.broken:  # broken settings stop capture, and are named already
        found.append(Trouble("capture", f"Capture has been failing: {failure}"))
    if earlier_failure and not failure:
        found.append(Trouble("capture", f"Capture had been failing ({earlier_failure}) and is working again."))
    return found + [Trouble("transcripts", text) for text in catch_up.not_understood(view.memory)]


def _of_words(view: View) -> list[Trouble]:
    """Troubles where sessions are captured, but nothing can be learned from them."""
    found = [
        f"None of your words were kept from the last {_WORDLESS_SESSIONS} {host} sessions. "
        "If you typed in them, their format has changed: upgrade memkit."
        for host in session_index.wordless_hosts(view.memory, _WORDLESS_SESSIONS)
    ]
    undecided = view.settings.learn_from_apps is None and not view.settings.learn_from_headless
    if undecided and (in_apps := len(view.sessions.in_apps_without_person(_LATEST_SESSIONS))):
        found.append(
            f"{count(in_apps, 'recent session')} came from an app built on the agent's SDK, which may be you or a "
            "script, so notes from there stay unconfirmed. If that is you, put `learn_from_apps: true` in "
            "config.yaml; if not, `learn_from_apps: false`."
        )
    return [Trouble("words", text) for text in found]


def _of_notes(view: View) -> list[Trouble]:
    found = []
    if unreadable := view.notes.unreadable():
        found.append(Trouble("notes", f"{count(len(unreadable), 'note')} cannot be read. {unreadable[0].problem}"))
    active = principles.active_count(view.memory)
    if active > principles.MOST_ACTIVE:
        found.append(Trouble("notes", f"{active} principles are active; keep at most {principles.MOST_ACTIVE}."))
    return found


def _shortfalls(brief: Brief) -> list[str]:
    found = []
    if brief.unreachable:
        found.append(
            f"The brief here has no room for {count(len(brief.unreachable), 'note')} that no topic on its map "
            "leads to. Ask the agent for the memkit-dream skill, which files them."
        )
    if brief.map_is_cut:
        found.append(
            "The map of topics is too large for the brief here, and is cut short. Ask the agent for the memkit-dream "
            "skill, to merge topics, or move notes that concern one project into its scope."
        )
    return found


def find(view: View, brief: Brief, earlier_failure: str = "") -> list[Trouble]:
    """The gravest first.

    `earlier_failure` is why capture was failing before this process tried it.
    """
    memory = view.memory
    found = []
    if view.settings.broken:
        found.append(Trouble("settings", view.settings.broken))
    if memory.unwritable:
        found.append(Trouble("folder", f"Nothing is being saved: {memory.unwritable}."))
    found += _of_capture(view, earlier_failure)
    found += _of_words(view)
    found += [Trouble("delivery", text) for text in _shortfalls(brief)]
    found += _of_notes(view)
    of_tuning = [keeping.load(memory).problem, topics.load(memory).problem, signals.load(memory).problem]
    of_tuning += [*schemas.load(memory).problems, *view.settings.ignored]
    return found + [Trouble("settings", text) for text in of_tuning if text]
