"""Notes and their text as others may read them."""

import re

from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.note import Note
from memkit.folder.projects import Project

_HOMES = r"(?:~|\$HOME|/home/[^/\s]+|/Users/[^/\s]+|[A-Za-z]:\\Users\\[^\\\s]+|{})(?:[/\\][^\s`'\")]*)?(?<![.,;:])"
_PRIVATE = "[private]"
_FEWEST_QUOTED_WORDS = 3  # a shorter quote is everyday wording
_SHORT_SESSION_CHARS = 8


def without_team_copies(notes: list[Note]) -> list[Note]:
    """An export has each id once. Where a teammate has retitled a shared note, the person's own is kept."""
    own_ids = {note.id for note in notes if not note.belongs_to_team}
    return [note for note in notes if not (note.belongs_to_team and note.id in own_ids)]


def _without_quote(text: str, quote: str) -> str:
    words = quote.split()
    if len(words) < _FEWEST_QUOTED_WORDS:
        return text
    return re.sub(r"\s+".join(map(re.escape, words)), _PRIVATE, text, flags=re.IGNORECASE)


def _without_session(text: str, session: str) -> str:
    if len(session) < _SHORT_SESSION_CHARS:
        return text
    short = session[:_SHORT_SESSION_CHARS]
    return re.sub(f"{re.escape(session)}|{re.escape(short)}", _PRIVATE, text)


def _without_private_paths(text: str, project: Project) -> str:
    for top in (project.worktree, project.main):
        text = text.replace(f"{top}/", "").replace(f"{display_path(top)}/", "")
    in_a_home = _HOMES.format(re.escape(files.home()))
    return re.sub(rf"(?<![\w./~]){in_a_home}(?<!~)(?![\w~])", "[private path]", text)


def field(project: Project, note: Note, text: str) -> str:
    """A title or another value, without session ids, and with paths from the project's top or not at all."""
    for entry in note.evidence:
        text = _without_session(text, entry.session)
    return _without_private_paths(text, project)


def body(project: Project, note: Note) -> str:
    """Like `field`, and without the note's quotes too."""
    text = note.body
    for entry in note.evidence:
        text = _without_quote(text, entry.sentence)
        text = _without_quote(text, entry.quote)
        text = _without_session(text, entry.session)
    return _without_private_paths(text, project)
