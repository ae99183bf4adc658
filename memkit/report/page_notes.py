"""The notes as the page shows them, each with what a verdict would do and the commands that act on it."""

import os
import shlex
from collections import Counter

from memkit.access.view import View
from memkit.folder.files import display_path
from memkit.folder.note import Note
from memkit.folder.projects import project_label
from memkit.knowledge import effects, showing, topics, verdicts
from memkit.knowledge.effects import Effect
from memkit.knowledge.showing import Shown
from memkit.report import page_markdown
from memkit.text.jsontext import JsonObject

_NOTE_KEYS = frozenset(
    """id type title status maturity confidence evidence cues paths client supersedes superseded_by created repeats
    warning""".split()
)


def command_line(command: str, name: str, *options: str) -> str:
    """A command, quoted for a POSIX shell. A name comes from a file, so it may hold anything or look like an option."""
    if name.startswith("-"):
        return shlex.join(["memkit", command, *options, "--", name])
    return shlex.join(["memkit", command, name, *options])


def _key(note: Note, files_by_id: Counter[str]) -> str:
    """What names this note and no other, in a command and in the page's address."""
    if note.belongs_to_team:
        return f"team/{note.id}"
    if files_by_id[note.id] > 1:
        return f"{os.path.basename(os.path.dirname(note.path))}/{note.id}"
    return note.id


def _commands(note: Note, key: str) -> dict[str, str]:
    """The commands that act on a note, by their label. A team's note has none: it is changed in its repository."""
    if note.belongs_to_team:
        return {}
    commands = {"Fix": command_line("edit", key)}
    if note.status == "active" and not verdicts.reason_to_judge(note):
        if note.maturity != "confirmed":
            commands["Confirm"] = command_line("confirm", key)
        commands["Retire"] = command_line("reject", key)
    commands["Destroy"] = command_line("forget", key)
    return commands


def _waiting_json(effect: Effect, key: str, place: int) -> JsonObject:
    options = []
    if effect.mode:
        options = ["--guard", effect.mode]
    return {
        "place": place,
        "effect": effect.headline,
        "differences": effect.differences,
        "ifConfirmed": " ".join(effect.if_confirmed),
        "ifRejected": effect.if_rejected,
        "confirm": command_line("confirm", key, *options),
        "reject": command_line("reject", key),
    }


def _note_json(note: Note, shown: Shown, key: str) -> JsonObject:
    keys = {name: value for name, value in shown.to_json().items() if name in _NOTE_KEYS}
    keys.update(
        key=key,
        scope=project_label(shown.note.scope),
        topics=topics.names_in(note),
        html=page_markdown.to_html(note.body),
        guard=effects.guard_text(note.guard),
        why=shown.confidence.steps,
        file=display_path(note.path),
        belongsToTeam=note.belongs_to_team,
        commands=_commands(note, key),
    )
    return {name: value for name, value in keys.items() if value not in ("", [])}


def to_json(view: View, notes: list[Note]) -> list[JsonObject]:
    files_by_id = Counter(note.id for note in notes if not note.belongs_to_team)
    places = {waiting.note.path: place for place, waiting in enumerate(verdicts.waiting(view))}
    listed = []
    for note, shown in zip(notes, showing.show_all(view, notes), strict=True):
        key = _key(note, files_by_id)
        keys = _note_json(note, shown, key)
        if note.path in places:
            keys["waits"] = _waiting_json(effects.of(view, note), key, places[note.path])
        listed.append(keys)
    return listed
