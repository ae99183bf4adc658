"""Notes put before the agent during a session: few, short, and each only once."""

from collections.abc import Sequence

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.folder.projects import project_label
from memkit.store import usage
from memkit.store.session_state import SessionState
from memkit.text.clip import line, units

MAX_NOTES = 3
MAX_CHARS = 1500
MAX_DEFERRED = 9
_OPENING = "[memkit] From the user's notes:"
_BODY_CHARS = 3000
_PROJECT_CHARS = 80
_MARKS_CHARS = 160


def _marks(view: View, note: Heading) -> str:
    marks = []
    if note.scope not in view.scopes:
        marks.append(f"from project {line(project_label(note.scope), _PROJECT_CHARS)}")
    if note.maturity == "tentative":
        marks.append("unconfirmed")
    if note.label:
        marks.append(note.label)
    return f" ({line('; '.join(marks), _MARKS_CHARS)})" if marks else ""


def _flattened(body: str) -> str:
    lines = [f"{text.lstrip('# ')}:" if text.startswith("##") else text for text in body[:_BODY_CHARS].split("\n")]
    return "\n".join(lines)


def _entry(view: View, note: Heading, room: int) -> str:
    text = f"- {note.title}{_marks(view, note)}"
    if body := view.headings.body(note):
        text += f": {_flattened(body)}"
    text = " ".join(text.split())
    while units(text) > room:
        text = text[: min(room, len(text) - 1) - 1] + "…"
    return text


def compose(view: View, notes: Sequence[Heading], facts: Sequence[str]) -> str:
    """These notes with title and body, sharing the room that the facts leave, and then the facts."""
    fact_lines = [f"[memkit] {fact}" for fact in facts]
    room = MAX_CHARS - units("\n".join([_OPENING, *fact_lines]))
    lines = [_OPENING] if notes else []
    for number, note in enumerate(notes):
        entry = _entry(view, note, room // (len(notes) - number) - 1)
        lines.append(entry)
        room -= units(entry) + 1
    return "\n".join([*lines, *fact_lines])


def deliver(view: View, state: SessionState, candidates: Sequence[Heading], facts: Sequence[str] = ()) -> str:
    """The text for the first few of these notes that the session has not been shown. It is recorded as shown."""
    notes: list[Heading] = []
    for note in candidates:
        if len(notes) < MAX_NOTES and state.claim_reminder(note.id, note.title):
            notes.append(note)
    text = compose(view, notes, facts)
    state.record_known({note.id: note.title for note in notes})
    usage.record_context(view.memory, view.session, text, [note.id for note in notes])
    return text


def defer(state: SessionState, notes: Sequence[Heading]) -> None:
    """Keep these for the next prompt, where a hook's words would be dropped or would force a turn."""
    ids = dict.fromkeys([*state.deferred_notes(), *(note.id for note in notes[:MAX_NOTES])])
    state.set_deferred_notes(list(ids)[-MAX_DEFERRED:])


def take_deferred(view: View, state: SessionState) -> list[Heading]:
    ids = state.deferred_notes()
    if not ids:
        return []
    state.set_deferred_notes([])
    notes = view.headings.with_ids(ids)
    return [note for note in notes if note.status == "active" and view.walls.can_recall(note.scope, note.note_class)]
