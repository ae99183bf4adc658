"""Filing notes under a topic, many at a time. It changes nothing that a note says, so a confirmed one may be filed."""

from collections.abc import Sequence
from typing import NamedTuple

from memkit.access.notes import OWN, NoteFilter
from memkit.access.view import View
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.kinds import ALWAYS, CLIENT
from memkit.folder.note import Note
from memkit.knowledge import index, lookup, naming, topicfile, topics
from memkit.knowledge.change import Change
from memkit.text.clip import line
from memkit.text.redact import printable, redact

ACTION = "file"
MAX_NAME_CHARS = 40
_SHORTEST_HANDLE_WORDS = 2
_NAMED_CHARS = 80


class Filing(NamedTuple):
    name: str
    when: str | None = None
    add: Sequence[str] = ()  # ids, their first words, or words of titles
    remove: Sequence[str] = ()
    merge: Sequence[str] = ()  # topics whose notes move here
    batch: str = ""  # the dream or run that this is part of


class Filed(NamedTuple):
    name: str
    added: list[str]
    removed: list[str]
    when: str  # the line that it was given, if any


def checked_name(written: str) -> str:
    name = topics.name_of(redact(printable(written)))
    if not name or len(name) > MAX_NAME_CHARS:
        raise MemkitError(
            f"A topic's name is a few words of at most {MAX_NAME_CHARS} characters, such as git-branches, "
            f"and not `{line(written, _NAMED_CHARS)}`. Nothing was changed."
        )
    return name


def _checked_when(written: str) -> str:
    when = line(redact(printable(written)))
    if not when or len(when) > topicfile.MAX_WHEN_CHARS:
        raise MemkitError(
            f"--when takes one line of at most {topicfile.MAX_WHEN_CHARS} characters that says when the topic "
            "applies. Nothing was changed."
        )
    return when


def with_topics(note: Note, names: Sequence[str]) -> Note:
    """The note under these topics alone, and still in `always` if it was."""
    pinned = [ALWAYS] if ALWAYS in topics.names_in(note) else []
    wanted = list(dict.fromkeys([*pinned, *names]))
    if set(wanted) == set(topics.names_in(note)):
        return note
    if note.other_keys.get("topics"):
        raise MemkitError(
            f"{display_path(note.path)} keeps something other than names under `topics`. "
            "Rename that key in the file, then file the note. Nothing was changed."
        )
    return note._replace(topics=wanted)


def _shared_words(first: list[str], second: list[str]) -> int:
    """How many words two ids open with in common."""
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return position
    return min(len(first), len(second))


def handles(ids: Sequence[str]) -> dict[str, str]:
    """By id, the shortest start of it that no other id has. Hundreds of whole ids are slow to type."""
    in_order = [id.split("-") for id in sorted(set(ids))]
    found = {}
    for position, parts in enumerate(in_order):
        neighbours = in_order[max(position - 1, 0) : position] + in_order[position + 1 : position + 2]
        shared = max((_shared_words(parts, other) for other in neighbours), default=0)
        found["-".join(parts)] = "-".join(parts[: max(shared + 1, _SHORTEST_HANDLE_WORDS)])
    return found


def _named_note(view: View, own: list[Note], written: str) -> Note:
    return lookup.with_id(view, written) or naming.by_handle(own, written) or naming.to_change(view, written)


def _is_id(view: View, written: str) -> bool:
    """A whole id, or what looks like the first words of one."""
    return ("-" in written and " " not in written) or bool(lookup.with_id(view, written))


def _named_notes(view: View, own: list[Note], given: Sequence[str]) -> list[Note]:
    """One value may hold several ids, between commas. Words of a title may have commas too."""
    names = []
    for value in given:
        parts = [part.strip() for part in value.split(",") if part.strip()]
        is_phrase = " " in value.strip() and not any(_is_id(view, part) for part in parts)
        if is_phrase:
            parts = [value]
        names += parts
    return [_named_note(view, own, name) for name in names]


def _refuse_unpinning(notes: list[Note]) -> None:
    if notes:
        raise MemkitError(
            f"Only the user takes a note out of `{ALWAYS}`, with `memkit edit {notes[0].id} --topic NAME`. "
            "Nothing was changed."
        )


def _require_topics(view: View, names: list[str], notes: list[Note]) -> None:
    known = {*topics.lines_here(view), *(name for note in notes for name in topics.names_in(note))}
    for name in names:
        if name not in known:
            raise MemkitError(f"No topic here is named `{name}`. See `memkit topics`. Nothing was changed.")


def _owner(view: View, notes: list[Note]) -> str:
    """The client that owns a topic's line. Empty outside a client's project, or if no note is a client's."""
    if not view.walls.clients:
        return ""
    if notes and not any(view.walls.owners(note.scope) for note in notes):
        return ""
    return view.walls.clients[0]


def _edit_lines(view: View, change: Change, lines: dict[str, str | None]) -> None:
    path = topics.path(view.memory)
    text = files.read_text(path) if files.signature(path) else ""
    edited = topicfile.edited(text, display_path(path), lines)
    if edited != text:
        change.put(path, edited.encode())
        change.show_only_in([CLIENT + client for client in view.walls.clients])


def _lines_left_unused(view: View, merged: list[str], moved: list[Note]) -> list[str]:
    """The keys of the merged topics' lines, unless notes that cannot be seen from here still need them."""
    keys = []
    for name in merged:
        keys += [topics.key_of(client, name) for client in view.walls.clients]
        if view.notes.total_in_topic(name) == sum(name in topics.names_in(note) for note in moved):
            keys.append(name)
    return keys


def file(view: View, filing: Filing) -> Filed:
    name = checked_name(filing.name)
    merged = [other for other in map(checked_name, filing.merge) if other != name]
    with view.memory.folder_lock():
        index.refresh(view.memory)
        own = view.notes.find(OWN)
        moved = [note for note in own if not set(merged).isdisjoint(topics.names_in(note))]
        _require_topics(view, merged, moved)
        if ALWAYS in merged:
            _refuse_unpinning([note for note in moved if ALWAYS in topics.names_in(note)])
        added = {note.path: note for note in [*_named_notes(view, own, filing.add), *moved]}
        removed = [note for note in _named_notes(view, own, filing.remove) if name in topics.names_in(note)]
        if name == ALWAYS:
            _refuse_unpinning(removed)

        change = Change(view.memory)
        for note in added.values():
            kept = [other for other in topics.names_in(note) if other not in merged]
            change.edit(note, with_topics(note, [*kept, name]))
        for note in removed:
            change.edit(note, with_topics(note, [other for other in topics.names_in(note) if other != name]))
        lines: dict[str, str | None] = dict.fromkeys(_lines_left_unused(view, merged, moved))
        when = ""
        if filing.when is not None:
            when = _checked_when(filing.when)
            filed = [*view.notes.find(NoteFilter(topic=name)), *added.values()]
            lines[topics.key_of(_owner(view, filed), name)] = when
        if lines:
            _edit_lines(view, change, lines)
        change.commit("agent", ACTION, f"under {name}", filing.batch)
    return Filed(name, [note.id for note in added.values()], [note.id for note in removed], when)
