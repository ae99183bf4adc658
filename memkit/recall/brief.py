"""The brief: as many titles as the budget holds, the most important first. It states facts and gives no orders."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.folder.kinds import GLOBAL, RULE_TYPES
from memkit.folder.projects import project_label
from memkit.recall import news
from memkit.store.session_state import KnownNotes
from memkit.text.clip import count, line, units

HOST_LIMIT = 9900  # hosts cut hook output at 10,000 UTF-16 units or 10,240 bytes
TITLE_CHARS = 320
MAP_CHARS = 800
_PROJECT_CHARS = 100
_PROJECT_WEIGHT = 0.1
_OPENING = "[memkit] What this user has said and decided before. `memkit show WORDS OF A TITLE` gives the reasons."
_SECTIONS = {
    "principle": "Principles, by which the user judges work:",
    "project": "In this project ({project}):",
    "global": "In every project:",
    "tentative": "Unconfirmed (inferred, not stated by the user):",
}
Measure = Callable[[str], int]


class Brief(NamedTuple):
    text: str
    shown: list[Heading]
    left_out: list[Heading]


def _order(note: Heading) -> tuple[bool, bool, float, str]:
    weight = note.weight + (0 if note.scope == GLOBAL else _PROJECT_WEIGHT)
    return note.type != "principle", note.maturity == "tentative", -weight, note.id


def _applicable(view: View) -> list[Heading]:
    """The active notes of this place, in the order in which they earn room."""
    proposed = view.headings.proposed_changes()
    notes = []
    for note in view.headings.applicable():
        if note.id in proposed:
            note = note._replace(label=f"the user has since said {proposed[note.id]}, which waits for them to confirm")
        notes.append(note)
    return sorted(notes, key=_order)


def _section(note: Heading) -> str:
    if note.maturity == "tentative":
        return "tentative"
    if note.type == "principle":
        return "principle"
    return "global" if note.scope == GLOBAL else "project"


def _entry(note: Heading) -> str:
    label = f" ({note.label})" if note.label else ""
    return f"- {line(note.title, TITLE_CHARS)}{label}"


def _fit(view: View, notes: list[Heading], room: int, measure: Measure) -> Brief:
    """As many whole entries as there is room for, under their headings."""
    project = line(project_label(view.project.id), _PROJECT_CHARS)
    sections: dict[str, list[str]] = {name: [] for name in _SECTIONS}
    shown = []
    for note in notes:
        name = _section(note)
        lines = [_entry(note)]
        if not sections[name]:
            lines.insert(0, _SECTIONS[name].format(project=project))
        room -= sum(measure(text) + 1 for text in lines)
        if room < 0:
            break
        sections[name] += lines
        shown.append(note)
    return Brief("\n".join(text for lines in sections.values() for text in lines), shown, notes[len(shown) :])


def budget(view: View) -> int:
    return min(view.settings.brief_chars, HOST_LIMIT)


def _map(notes: list[Heading], room: int, measure: Measure) -> str:
    """One line that says what the rest is about, the largest topics first."""
    topics = Counter(note.topic for note in notes)
    opening = f"{count(len(notes), 'more note')}, by topic (`memkit list --topic TOPIC` opens one): "
    closing = "and the others in `memkit list --here`."
    named: list[str] = []
    for topic in sorted(filter(None, topics), key=lambda topic: (-topics[topic], topic)):
        entry = f"{topic} {topics[topic]}"
        if measure(opening + ", ".join([*named, entry, closing])) > room:
            break
        named.append(entry)
    if not named:
        text = f"{count(len(notes), 'more note')}: `memkit list --here`."
    elif len(named) < len(topics):
        text = opening + ", ".join([*named, closing])
    else:
        text = f"{opening}{', '.join(named)}."
    return text if measure(text) <= room else ""


def compose(view: View, footer: Sequence[str], measure: Measure = units) -> Brief:
    """The footer's lines take at most a third of the budget. `measure` counts as the host does."""
    notes = _applicable(view)
    closing: list[str] = []
    for fact in footer:
        if measure("\n".join([*closing, fact])) <= budget(view) // 3:
            closing.append(fact)
    room = budget(view) - measure("\n".join([_OPENING, *closing]))
    if room < 0 or not (notes or closing):
        return Brief("", [], notes)
    fitted = _fit(view, notes, room, measure)
    rest = ""
    if fitted.left_out:
        reserve = min(MAP_CHARS, room // 3)
        fitted = _fit(view, notes, room - reserve, measure)
        rest = _map(fitted.left_out, reserve - 1, measure)
    return fitted._replace(text="\n".join(filter(None, [_OPENING, fitted.text, rest, *closing])))


def changes(view: View, now: Brief, known: KnownNotes, footer: Sequence[str], measure: Measure) -> str:
    """What a resumed session lacks of the brief that it would get now. All of it, if the changes do not fit."""
    fresh = [note for note in now.shown if not known.has(note.id, note.title)]
    gone = known.ids - {note.id for note in (*now.shown, *now.left_out)}
    lines = [_fit(view, fresh, 2 * HOST_LIMIT, measure).text] if fresh else []
    lines += [news.withdrawn(note) for note in view.headings.with_ids(sorted(gone))]
    lines += footer
    if not lines:
        return ""
    text = "\n".join(["[memkit] Changed since this session's brief:", *lines])
    return text if measure(text) <= budget(view) else now.text


def for_subagent(view: View) -> str:
    """The rules alone: a subagent has one task, and cannot ask the user."""
    opening = "[memkit] This user's standing rules:"
    notes = [note for note in _applicable(view) if note.maturity != "tentative"]
    notes.sort(key=lambda note: note.type not in ("principle", *RULE_TYPES))
    room = min(view.settings.subagent_chars, HOST_LIMIT) - units(opening)
    lines = []
    for entry in map(_entry, notes):
        room -= units(entry) + 1
        if room < 0:
            break
        lines.append(entry)
    return "\n".join([opening, *lines]) if lines else ""
