"""The brief: every title while they fit, and past that a map of the rest. It states facts and gives no orders.

It may be larger than one hook can send. Then the session start sends the first part, and the next hook the rest.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.folder.kinds import GLOBAL, RULE_TYPES, Tier
from memkit.folder.projects import project_label
from memkit.hosts.host import Limit
from memkit.knowledge import building
from memkit.recall import news, rationing, topic_map
from memkit.recall.entries import Entries
from memkit.store.session_state import KnownNotes
from memkit.text.clip import count, line

REMINDER_ROOM = 1500  # of the prompt hook's limit, which the rest of the brief leaves to reminders
_MAP_SHARE = 0.5  # of the budget, at most
_FOOTER_SHARE = 1 / 3
_HEADINGS_SHARE = 0.03  # of the room, kept for the sections' headings when titles are chosen
_PROJECT_CHARS = 100
_OPENING = "[memkit] What this user has said and decided before. `memkit show WORDS OF A TITLE` gives the reasons."
_CONTINUED = "[memkit] What this user has said and decided before, continued."
_SECTIONS = {
    "principle": "Principles, by which the user judges work:",
    "project": "In this project ({project}):",
    "global": "In every project:",
    "tentative": "Unconfirmed (inferred, not stated by the user):",
}

_EntryOf = Callable[[Heading], str]


class Brief(NamedTuple):
    first: str = ""
    rest: str = ""  # what exceeds the first hook's limit
    shown: Sequence[Heading] = ()
    left_out: Sequence[Heading] = ()
    unreachable: Sequence[Heading] = ()  # left out, and under no topic on the map
    map_is_cut: bool = False
    map_text: str = ""

    @property
    def has_map(self) -> bool:
        return len(self.left_out) > len(self.unreachable)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.first, self.rest]))

    @property
    def titles(self) -> dict[str, str]:
        """The titles that it shows, by note id."""
        return {note.id: note.title for note in self.shown}


def _section(note: Heading) -> str:
    if note.maturity == "tentative":
        return "tentative"
    if note.type == "principle":
        return "principle"
    return "global" if note.scope == GLOBAL else "project"


class _Part:
    """Entries under their headings, as many as there is room for."""

    def __init__(self, view: View, limit: Limit, room: int) -> None:
        self.room = room
        self._measure = limit.measure
        self._project = line(project_label(view.project.id), _PROJECT_CHARS)
        self._sections: dict[str, list[str]] = {name: [] for name in _SECTIONS}

    def add(self, note: Heading, entry: str) -> bool:
        """Returns whether it fitted."""
        name = _section(note)
        if not self._sections[name]:
            entry = f"{_SECTIONS[name].format(project=self._project)}\n{entry}"
        needed = self._measure(entry) + 1
        if needed > self.room:
            return False
        self.room -= needed
        self._sections[name].append(entry)
        return True

    def lines(self) -> list[str]:
        return [entry for entries in self._sections.values() for entry in entries]


def budget(view: View, limit: Limit) -> int:
    """The `brief_chars` setting, or what two hooks can send if that is less."""
    return min(view.settings.brief_chars, 2 * limit.size - REMINDER_ROOM)


def _fill(parts: list[_Part], notes: list[Heading], entry_of: _EntryOf) -> list[Heading]:
    """Add notes in order until one fits no part. Returns those that were added."""
    for number, note in enumerate(notes):
        entry = entry_of(note)
        for part in parts:
            if part.add(note, entry):
                break
        else:
            return notes[:number]
    return notes


def _unfiled_line(number: int) -> str:
    return f"{count(number, 'more note')} under no topic here: `memkit list --here`."


def _joined(opening: str, lines: list[str]) -> str:
    return "\n".join([opening, *lines]) if lines else ""


def _with_map(
    view: View, limit: Limit, notes: list[Heading], entry_of: _EntryOf, rooms: list[int], footer: list[str]
) -> Brief:
    """The map goes at the end of the second part, next to the first prompt, unless the budget leaves that too small."""
    map_budget = int(budget(view, limit) * _MAP_SHARE)
    second_has_room = rooms[1] >= min(map_budget, rooms[0]) / 2
    map_part = 1 if second_has_room else 0
    unfiled_room = limit.measure(_unfiled_line(len(notes))) + 1
    map_room = min(map_budget, rooms[map_part]) - unfiled_room - 1
    the_map = topic_map.compose(topic_map.topics_of(view, notes), map_room, limit.measure)
    parts = [_Part(view, limit, room) for room in rooms]
    parts[map_part].room -= limit.measure(the_map.text) + 1 + unfiled_room
    room = int(sum(max(part.room, 0) for part in parts) * (1 - _HEADINGS_SHARE))
    chosen = rationing.choose(notes, room, lambda note: limit.measure(entry_of(note)) + 1)
    shown = _fill(parts, chosen, entry_of)

    rows = {note.row for note in shown}
    left_out = [note for note in notes if note.row not in rows]
    unreachable = [note for note in left_out if the_map.named.isdisjoint(note.topics.split())]
    lines = [part.lines() for part in parts]
    if the_map.text:
        lines[map_part].append(the_map.text)
    if unreachable and rooms[map_part] >= unfiled_room:
        lines[map_part].append(_unfiled_line(len(unreachable)))
    first = "\n".join([_OPENING, *lines[0], *footer])
    return Brief(first, _joined(_CONTINUED, lines[1]), shown, left_out, unreachable, the_map.is_cut, the_map.text)


def _fitting(footer: Sequence[str], room: float, limit: Limit) -> list[str]:
    kept: list[str] = []
    for fact in footer:
        if limit.measure("\n".join([*kept, fact])) <= room:
            kept.append(fact)
    return kept


def compose(view: View, footer: Sequence[str], limit: Limit) -> Brief:
    """The footer's lines close the first part. `limit` is that of one hook in the host that it is for."""
    notes = view.headings.applicable()
    first_size = min(budget(view, limit), limit.size)
    closing = _fitting(footer, first_size * _FOOTER_SHARE, limit)
    rooms = [
        first_size - limit.measure("\n".join([_OPENING, *closing])),
        budget(view, limit) - first_size - limit.measure(_CONTINUED) - 1,
    ]
    if rooms[0] < 0:
        return Brief(left_out=notes, unreachable=notes)
    entry_of = cache(Entries(view).text)  # where a map is needed, an entry is measured up to three times
    first, second = (_Part(view, limit, room) for room in rooms)
    if len(_fill([first, second], notes, entry_of)) < len(notes):
        return _with_map(view, limit, notes, entry_of, rooms, closing)
    return Brief(_joined(_OPENING, [*first.lines(), *closing]), _joined(_CONTINUED, second.lines()), notes)


def _withdrawn_lines(view: View, now: Brief, known: KnownNotes) -> list[str]:
    """A line for each note that the session knows, and that no longer applies."""
    gone = known.ids - {note.id for note in (*now.shown, *now.left_out)}
    return [news.withdrawn(note) for note in view.headings.with_ids(sorted(gone))]


def changes(view: View, now: Brief, known: KnownNotes, footer: Sequence[str], limit: Limit) -> str | None:
    """What a resumed session lacks of the brief that it would get now, or None if that is more than one hook sends."""
    part = _Part(view, limit, limit.size)
    fresh = [note for note in now.shown if not known.has(note.id, note.title)]
    if len(_fill([part], fresh, Entries(view).text)) < len(fresh):
        return None
    withdrawn = _withdrawn_lines(view, now, known)
    text = _joined("[memkit] Changed since this session's brief:", [*part.lines(), *withdrawn, *footer])
    if limit.measure(text) > min(budget(view, limit), limit.size):
        return None
    return text


def missing_parts(view: View, now: Brief, known: KnownNotes, limit: Limit) -> list[str]:
    """What a partial brief lacked of this one, in parts that each leave a hook room for reminders."""
    opening = "[memkit] What this user has said and decided before, which the partial brief lacked."
    room = limit.size - REMINDER_ROOM - limit.measure(opening) - 1
    closing = _withdrawn_lines(view, now, known)[: news.MAX_WITHDRAWN]
    if now.map_text:
        closing.append(now.map_text)
    if now.unreachable:
        closing.append(_unfiled_line(len(now.unreachable)))
    parts = [_Part(view, limit, room - limit.measure("\n".join(closing)) - 1)]
    entries = Entries(view)
    for note in now.shown:
        if known.has(note.id, note.title):
            continue
        entry = entries.text(note)
        fitted = parts[-1].add(note, entry)
        if not fitted:
            parts.append(_Part(view, limit, room))
            parts[-1].add(note, entry)
    first, *later = (part.lines() for part in parts)
    return [_joined(opening, lines) for lines in ([*first, *closing], *later) if lines]


def for_subagent(view: View, limit: Limit) -> str:
    """The rules in the brief's order, and then what else fits. A subagent has one task, and cannot ask the user."""
    opening = "[memkit] This user's standing rules:"
    notes = [note for note in view.headings.applicable() if note.maturity != "tentative"]
    notes.sort(key=lambda note: note.tier > Tier.ALWAYS and note.type not in RULE_TYPES)
    entries = Entries(view)
    closing = "{} more: `memkit brief` gives them."
    caveat = []
    if not building.is_complete(view):
        caveat.append("Not all notes are indexed yet, so these are partial. `memkit brief` gives the rest.")
    frame = "\n".join([opening, closing.format(len(notes)), *caveat])
    room = min(view.settings.subagent_chars, limit.size) - limit.measure(frame)
    lines = []
    for entry in map(entries.text, notes):
        room -= limit.measure(entry) + 1
        if room < 0:
            break
        lines.append(entry)
    if lines and len(lines) < len(notes):
        lines.append(closing.format(len(notes) - len(lines)))
    return _joined(opening, [*lines, *caveat])
