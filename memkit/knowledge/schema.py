"""What a skill's `state.yaml` declares: its note types, and what it may read and write."""

from typing import Literal, NamedTuple, get_args

from memkit.errors import MemkitError
from memkit.folder.kinds import NoteClass
from memkit.text.clip import line

FILE = "state.yaml"
Policy = Literal["replace", "supersede", "append"]
POLICIES: tuple[Policy, ...] = get_args(Policy)
_NAME_CHARS = 60


class NoteType(NamedTuple):
    skill: str  # that owns it
    note_class: NoteClass
    folder: str
    scope: str  # of a new note that names none: global, project or client
    on_update: Policy
    fields: dict[str, str]  # each with its description
    required: list[str]
    template: str

    def to_json(self) -> dict[str, object]:
        keys = self._asdict()
        del keys["skill"]
        return {"class": keys.pop("note_class"), **keys}


class SkillSchema(NamedTuple):
    path: str
    reads: list[NoteClass]
    writes: list[NoteClass]
    types: dict[str, NoteType]

    def to_json(self) -> dict[str, object]:
        return {**self._asdict(), "types": {name: declared.to_json() for name, declared in self.types.items()}}


class Schemas(NamedTuple):
    skills: dict[str, SkillSchema]
    types: dict[str, NoteType]
    problems: list[str]  # with the files that could not be read

    def of_type(self, name: str) -> NoteType:
        if name not in self.types:
            known = ", ".join(sorted(self.types))
            raise MemkitError(f"`{line(name, _NAME_CHARS)}` is not a type of note. Use one of: {known}.")
        return self.types[name]

    def of_skill(self, name: str) -> SkillSchema:
        if name not in self.skills:
            known = f"Skills with a {FILE}: {', '.join(sorted(self.skills))}."
            raise MemkitError("\n".join([f"`{line(name, _NAME_CHARS)}` has no state schema. {known}", *self.problems]))
        return self.skills[name]

    def class_of(self, type_name: str) -> NoteClass:
        """A type that no skill declares is kept private."""
        return self.types[type_name].note_class if type_name in self.types else "user"
