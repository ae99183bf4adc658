"""Notes put before the agent during a session: few, short, and each only once."""

from collections.abc import Sequence

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.folder.projects import project_label
from memkit.hosts.host import Limit
from memkit.store import usage
from memkit.store.session_state import SessionState
from memkit.text.clip import line

MAX_NOTES = 3
MAX_CHARS = 1500
MAX_DEFERRED = 9
_OPENING = "[memkit] From the user's notes:"
_WHOLE_BODY_CHARS = 500  # a longer one is cut to its point
_PROJECT_CHARS = 80
_MARKS_CHARS = 300


def _marks(view: View, note: Heading) -> str:
    from memkit.recall.entries import Entries  # most prompts and calls bring no note

    marks = []
    if note.scope not in view.scopes:
        marks.append(f"from project {line(project_label(note.scope), _PROJECT_CHARS)}")
    if note.maturity == "tentative":
        marks.append("unconfirmed")
    marks += Entries(view).marks(note)
    return f" ({line('; '.join(marks), _MARKS_CHARS)})" if marks else ""


def _flattened(body: str) -> str:
    if len(body) > _WHOLE_BODY_CHARS:
        from memkit.text import gist

        return f"{gist.point(body)} (`memkit show` has the rest.)"
    lines = []
    for text in body.split("\n"):
        if text.startswith("##"):
            text = f"{text.lstrip('# ')}:"
        lines.append(text)
    return "\n".join(lines)


def _entry(view: View, note: Heading, room: int, limit: Limit) -> str:
    text = f"- {note.title}{_marks(view, note)}"
    if body := view.headings.body(note):
        text += f": {_flattened(body)}"
    text = " ".join(text.split())
    while limit.measure(text) > room and len(text) > 1:
        length = min(room, len(text) - 1)  # the limit may count bytes, so one cut is not always enough
        text = text[: max(length - 1, 0)] + "…"
    return text


def compose(view: View, notes: Sequence[Heading], facts: Sequence[str], limit: Limit) -> str:
    """These notes with title and body, sharing the room that the facts leave, and then the facts."""
    fact_lines = [f"[memkit] {fact}" for fact in facts]
    room = min(MAX_CHARS, limit.size) - limit.measure("\n".join([_OPENING, *fact_lines]))
    lines = [_OPENING] if notes else []
    for number, note in enumerate(notes):
        share = room // (len(notes) - number)
        entry = _entry(view, note, share - 1, limit)
        lines.append(entry)
        room -= limit.measure(entry) + 1
    return "\n".join([*lines, *fact_lines])


def deliver(view: View, state: SessionState, candidates: Sequence[Heading], facts: Sequence[str], limit: Limit) -> str:
    """The text for the first few of these notes that the session has not been shown. It is recorded as shown."""
    notes: list[Heading] = []
    for note in candidates:
        if len(notes) < MAX_NOTES and state.claim_reminder(note.id, note.title):
            notes.append(note)
    text = compose(view, notes, facts, limit)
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
    return [
        note
        for note in notes
        if note.status == "active"
        and note.id not in view.headings.excepted_ids
        and view.walls.can_recall(note.scope, note.note_class)
    ]
