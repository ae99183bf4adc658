"""A note and its evidence, as the rest of memkit sees them."""

import os
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from memkit.folder.guard import Guard, guard_from_json
from memkit.folder.kinds import GLOBAL, TEAM, Maturity, Status
from memkit.text.jsontext import JsonObject

IN_USE: tuple[Status, ...] = ("active", "proposed")
NOTE_ENDINGS = (".md", ".markdown")

_NO_KEYS: Mapping[str, object] = MappingProxyType({})
_EVIDENCE_KEYS = {"quote": str, "sentence": str, "session": str, "date": str, "ref": str, "repeat": bool}
_NOTE_KEYS = {
    **dict.fromkeys(("type", "title", "scope", "status", "maturity", "created", "review_after"), str),
    **dict.fromkeys(("cues", "paths", "topics", "supersedes", "compatible"), list),
    **dict.fromkeys(("superseded_by", "revises", "proposed_status", "proposed_scope", "conflict"), str),
    **dict.fromkeys(("source", "client"), str),
    **dict.fromkeys(("confirmed", "imported", "rejected", "withdrawn", "checked"), str),
    "user_backed": bool,
}


class Evidence(NamedTuple):
    quote: str = ""
    session: str = ""
    date: str = ""
    verified: bool | None = None  # None where there is no quote to check, or a hand-written entry does not say
    ref: str = ""
    repeat: bool = False  # said after the note was saved
    sentence: str = ""  # the whole sentence, if the quote is only a part of it
    other_keys: Mapping[str, object] = _NO_KEYS

    def to_json(self) -> dict[str, object]:
        keys: dict[str, object] = {"quote": self.quote} if self.quote else {"ref": self.ref}
        keys.update(sentence=self.sentence, session=self.session, date=self.date, verified=self.verified, ref=self.ref)
        keys["repeat"] = self.repeat or None
        stated = {key: value for key, value in keys.items() if value not in (None, "")}
        return {**self.other_keys, **stated}


class Note(NamedTuple):
    """Apart from the first three and the last, the fields are named as their keys in the frontmatter."""

    id: str
    path: str
    body: str
    type: str
    title: str
    scope: str = GLOBAL
    status: Status = "active"
    maturity: Maturity = "confirmed"  # a file that a person wrote need not say so
    cues: Sequence[str] = ()
    paths: Sequence[str] = ()
    topics: Sequence[str] = ()
    evidence: Sequence[Evidence] = ()
    guard: Guard | None = None
    supersedes: Sequence[str] = ()
    superseded_by: str = ""
    compatible: Sequence[str] = ()  # ids of the notes that only look as if they contradict it
    source: str = ""  # the file that it was imported from
    client: str = ""  # the client that owns its project

    # Of a proposal
    revises: str = ""  # the id of the note that it is a new version of
    proposed_status: str = ""  # `archived`, where it proposes to retire what it supersedes
    proposed_scope: str = ""  # a scope outside the client. The note stays the client's until the person agrees.
    user_backed: bool = False  # the person has said it since they confirmed the old note
    conflict: str = ""

    # Dates
    created: str = ""
    review_after: str = ""
    confirmed: str = ""
    imported: str = ""
    rejected: str = ""
    withdrawn: str = ""
    checked: str = ""

    other_keys: Mapping[str, object] = _NO_KEYS  # whatever else the frontmatter holds

    @property
    def belongs_to_team(self) -> bool:
        return self.scope.startswith(TEAM)

    @property
    def is_in_use(self) -> bool:
        """Whether it is active or proposed, and so not retired."""
        return self.status in IN_USE

    @property
    def repeats(self) -> int:
        """How often the person has said it again. Before the note was saved, each session counts only once."""
        said = [entry for entry in self.evidence if entry.verified]
        since_saved = sum(entry.repeat for entry in said)
        earlier_occasions = {entry.session or entry.quote for entry in said if not entry.repeat}
        return since_saved + max(len(earlier_occasions) - 1, 0)

    @property
    def first_stated(self) -> str:
        """A note may be saved long after the words that it quotes."""
        dates = [self.created, *(entry.date for entry in self.evidence)]
        return min(filter(None, dates), default="")

    @property
    def last_supported(self) -> str:
        return max(self.created, self.confirmed, self.imported, *(entry.date for entry in self.evidence))

    @property
    def links(self) -> list[str]:
        """The ids of the other notes that it names."""
        return [id for id in (*self.supersedes, *self.compatible, self.superseded_by, self.revises) if id]

    def without_links(self, ids: Collection[str]) -> "Note":
        return self._replace(
            supersedes=[id for id in self.supersedes if id not in ids],
            compatible=[id for id in self.compatible if id not in ids],
            superseded_by="" if self.superseded_by in ids else self.superseded_by,
            revises="" if self.revises in ids else self.revises,
        )

    def frontmatter(self) -> dict[str, object]:
        keys = dict(self.other_keys)
        for key, kind in _NOTE_KEYS.items():
            if value := getattr(self, key):
                keys[key] = kind(value)
        if self.evidence:
            keys["evidence"] = [entry.to_json() for entry in self.evidence]
        if self.guard:
            keys["guard"] = self.guard.to_json()
        return keys


def id_of(path: str) -> str:
    """A note's id is the name of its file, without the ending."""
    return os.path.splitext(os.path.basename(path))[0]


def _is_of_kind(value: object, kind: type) -> bool:
    if isinstance(value, list):
        return kind is list and all(isinstance(item, str) for item in value)
    return isinstance(value, kind)


def _take_fields(keys: JsonObject, kinds: Mapping[str, type]) -> JsonObject:
    """Take out the keys that hold a value of their field's kind. People use a name like `source` in their own way."""
    names = [key for key, value in keys.items() if value and key in kinds and _is_of_kind(value, kinds[key])]
    return {key: keys.pop(key) for key in names}


def evidence_from_json(keys: JsonObject) -> Evidence:
    rest = dict(keys)
    fields = _take_fields(rest, _EVIDENCE_KEYS)
    return Evidence(**fields, verified=rest.pop("verified", None), other_keys=rest)


def note_from_json(id: str, path: str, body: str, frontmatter: JsonObject) -> Note:
    """From frontmatter that has been checked, and has a type and a title."""
    rest = dict(frontmatter)
    fields = {"type": "", "title": "", **_take_fields(rest, _NOTE_KEYS)}
    if rest.get("evidence"):
        fields["evidence"] = [evidence_from_json(entry) for entry in rest.pop("evidence")]
    if rest.get("guard"):
        fields["guard"] = guard_from_json(rest.pop("guard"))
    return Note(id, path, body, **fields, other_keys=rest)
