"""A note's line in the brief, in a topic or in a reminder, with the marks that depend on other notes."""

from memkit.access.headings import Heading
from memkit.access.view import View
from memkit.text.clip import line

TITLE_CHARS = 320
_OTHER_TITLE_CHARS = 100


class Entries:
    def __init__(self, view: View) -> None:
        self._proposed = view.headings.proposed_changes()
        self._conflicts = {conflict.row: conflict for conflict in view.headings.conflicts()}

    def marks(self, note: Heading) -> list[str]:
        marks = [note.label] if note.label else []
        if said := self._proposed.get(note.id):
            marks.append(f"the user has since said {said}, which waits for them to confirm")
        if conflict := self._conflicts.get(note.row):
            other = line(conflict.other_title, _OTHER_TITLE_CHARS)
            marks.append(f'{conflict.date}; may conflict with "{other}" of {conflict.other_date}')
        return marks

    def text(self, note: Heading, *, mark_unconfirmed: bool = False) -> str:
        marks = self.marks(note)
        if mark_unconfirmed and note.maturity == "tentative":
            marks.insert(0, "unconfirmed")
        entry = f"- {line(note.title, TITLE_CHARS)}"
        return f"{entry} ({'; '.join(marks)})" if marks else entry
