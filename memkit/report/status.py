"""Whether memkit is working: what is known, what waits, what had to be repeated, and what it costs."""

from collections import Counter
from typing import NamedTuple

from memkit import hosts
from memkit.access.notes import ACTIVE
from memkit.access.view import View
from memkit.capture import orphans, queue
from memkit.folder.kinds import PROJECT, RULE_TYPES
from memkit.folder.note import Evidence, Note
from memkit.hosts import plugins
from memkit.knowledge import advice, verdicts
from memkit.recall import brief_footer, delivery, troubles
from memkit.recall.brief import Brief
from memkit.store import installs, journal, usage
from memkit.text import clock

RECENT_DAYS = 30
_REPEATS_WORTH_ADVICE = 2


class Sessions(NamedTuple):
    captured: int
    waiting: int  # that have items to judge
    items: int


class Repeated(NamedTuple):
    id: str
    title: str
    repeats: int
    since_saved: int
    advice: str


class Guards(NamedTuple):
    active: int
    fired: dict[str, int]  # by mode


class Characters(NamedTuple):
    brief: int
    per_session: int  # that hooks added, on average
    sessions: int


class Delivery(NamedTuple):
    """How many of the notes that apply in this folder reach the agent, and by which way."""

    in_brief: int
    on_map: int
    unreachable: int


class Stranded(NamedTuple):
    """A note of a project that is known only by a folder which has gone."""

    id: str
    title: str
    folder: str


class Status(NamedTuple):
    notes: dict[str, int]  # by type
    to_review: int
    sessions: Sessions
    repeated: list[Repeated]
    guards: Guards
    characters: Characters
    delivery: Delivery
    stranded: list[Stranded]
    client: str
    last_sync: str | None
    problems: list[str]

    def to_json(self) -> dict[str, object]:
        return {
            **self._asdict(),
            "sessions": self.sessions._asdict(),
            "repeated": [one._asdict() for one in self.repeated],
            "stranded": [one._asdict() for one in self.stranded],
            "guards": self.guards._asdict(),
            "delivery": self.delivery._asdict(),
            "characters": self.characters._asdict(),
        }


def _sessions(view: View) -> Sessions:
    entries = queue.worth_judging(view, queue.waiting(view))
    return Sessions(view.sessions.count(), len({entry.session for entry in entries}), len(entries))


def repeats_since_saved(note: Note) -> list[Evidence]:
    """The times that the person had to say a rule again although memkit knew it."""
    if not _is_repeated_rule(note):
        return []
    return [entry for entry in note.evidence if entry.repeat]


def _is_repeated_rule(note: Note) -> bool:
    return note.status == "active" and note.type in RULE_TYPES and note.repeats > 0


def _repeated(note: Note) -> Repeated:
    since_saved = len(repeats_since_saved(note))
    tip = advice.on_repeats(note) if note.repeats >= _REPEATS_WORTH_ADVICE else ""
    return Repeated(note.id, note.title, note.repeats, since_saved, tip)


def _guards(view: View, active: list[Note]) -> Guards:
    firings = usage.firings(view.memory)
    visible = {note.id for note in view.headings.with_ids(list({firing.note for firing in firings}))}
    fired = Counter(str(firing.mode) for firing in firings if firing.note in visible)
    return Guards(sum(note.guard is not None for note in active), dict(fired))


def _characters(view: View, brief_text: str) -> Characters:
    added = usage.characters_by_session(view.memory, clock.ago(RECENT_DAYS * clock.DAY))
    average = round(added.total() / len(added)) if added else 0
    return Characters(len(brief_text), average, len(added))


def _stranded(view: View, active: list[Note]) -> list[Stranded]:
    scopes = {note.scope for note in active if note.scope.startswith(PROJECT)}
    lost = {scope for scope in scopes if orphans.is_orphan(view, scope.removeprefix(PROJECT))}
    return [Stranded(note.id, note.title, note.scope.removeprefix(PROJECT)) for note in active if note.scope in lost]


def delivery_of(told: Brief) -> Delivery:
    return Delivery(len(told.shown), len(told.left_out) - len(told.unreachable), len(told.unreachable))


def _plugin_problems(view: View) -> list[str]:
    installed = [host for host in hosts.every() if installs.is_installed(view.memory, host.name)]
    found = [plugins.find(host.name, host.folders()[0]) for host in installed]
    return [text for plugin in found if plugin for text in (plugin.failure, plugin.advice) if text]


def gather(view: View) -> Status:
    active = view.notes.find(ACTIVE)
    told = delivery.brief_here(view, brief_footer.without_offers(view))
    last_sync = journal.last(view.memory, "synced")
    return Status(
        notes=dict(Counter(note.type for note in active).most_common()),
        to_review=len(verdicts.waiting(view)),
        sessions=_sessions(view),
        repeated=[_repeated(note) for note in active if _is_repeated_rule(note)],
        guards=_guards(view, active),
        characters=_characters(view, told.text),
        delivery=delivery_of(told),
        stranded=_stranded(view, active),
        client=", ".join(view.walls.clients),
        last_sync=last_sync.time if last_sync else None,
        problems=[*(trouble.text for trouble in troubles.find(view, told)), *_plugin_problems(view)],
    )
