"""Reading the `state.yaml` beside each skill. Hooks load this only when one has changed."""

import os
from collections.abc import Sequence
from typing import TypeVar

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.kinds import CLASSES, PRIVATE_CLASSES, NoteClass
from memkit.knowledge.schema import POLICIES, NoteType, Schemas, SkillSchema
from memkit.text import yamltext
from memkit.text.jsontext import JsonObject

Choice = TypeVar("Choice", bound=str)


def _is_name(name: str) -> bool:
    return files.safe_name(name) == name and name.isascii() and name == name.lower()


def _with_usual_keys(parsed: JsonObject) -> JsonObject:
    return {yamltext.key_name(key): value for key, value in parsed.items()}


def _choose(declared: JsonObject, key: str, choices: Sequence[Choice], default: str = "") -> Choice:
    value = str(declared.get(key) or default).lower()
    for choice in choices:
        if choice == value:
            return choice
    raise ValueError(f"needs `{key}` to be one of {', '.join(choices)}")


def _note_type(name: str, skill: str, written: object) -> NoteType:
    if not isinstance(written, dict):
        raise ValueError("needs at least a `class`")
    declared = _with_usual_keys(written)
    folder = str(declared.get("folder") or f"{name}s")
    if not (_is_name(name) and _is_name(folder)):
        raise ValueError("and its folder must be named with lower-case letters, digits and hyphens")
    note_class = _choose(declared, "class", CLASSES)
    usual_scope = "global" if note_class in PRIVATE_CLASSES else "project"
    fields = declared.get("fields") or {}
    if not isinstance(fields, dict):
        fields = dict.fromkeys(yamltext.texts(fields), "")
    return NoteType(
        skill=skill,
        note_class=note_class,
        folder=folder,
        scope=_choose(declared, "scope", ("global", "project", "client"), usual_scope),
        on_update=_choose(declared, "on_update", POLICIES, "replace"),
        fields=fields,
        required=yamltext.texts(declared.get("required")),
        template=str(declared.get("template") or ""),
    )


def _classes(value: object) -> list[NoteClass]:
    by_name: dict[str, NoteClass] = {name: name for name in CLASSES}
    names = [name.lower() for name in yamltext.texts(value)]
    if not set(names) <= by_name.keys():
        raise ValueError(f"can hold only {', '.join(CLASSES)}")
    return [by_name[name] for name in names]


def _skill_schema(path: str, skill: str) -> SkillSchema:
    text = files.read_text(path)
    declared = _with_usual_keys(yamltext.load(text, display_path(path)))
    key = "reads"  # always the one that is being read, for the error
    try:
        reads = _classes(declared.get(key))
        key = "writes"
        writes = _classes(declared.get(key))
        key = "types"
        written_types = declared.get(key) or {}
        if not isinstance(written_types, dict):
            raise ValueError("must map each type's name to its declaration")
        types = {}
        for key, written in written_types.items():
            types[key.lower()] = _note_type(key.lower(), skill, written)
    except ValueError as error:
        raise MemkitError(f"{display_path(path)}, line {yamltext.line_of(text, key)}: `{key}` {error}.") from error
    return SkillSchema(path, reads, writes, types)


def parse(paths: list[str]) -> Schemas:
    """An installed copy of a skill overrides the packaged one. A type belongs to the first skill that declares it."""
    found = Schemas({}, {}, [])
    for path in paths:
        name = os.path.basename(os.path.dirname(path))
        try:
            schema = _skill_schema(path, name)
        except MemkitError as error:
            found.problems.append(str(error))
            continue
        if name not in found.skills or schema != found.skills[name]._replace(path=path):
            found.skills[name] = schema
        for type_name, declared in schema.types.items():
            owner = found.types.get(type_name, declared).skill
            if owner == name:
                found.types[type_name] = declared
            else:
                found.problems.append(f"{display_path(path)}: `{type_name}` already belongs to {owner}. Rename it.")
    return found
