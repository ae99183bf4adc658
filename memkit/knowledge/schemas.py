"""State schemas: the `state.yaml` beside a skill, which declares its note types and what it may read and write."""

from __future__ import annotations

import os
from typing import Any

from memkit import hosts
from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.store import installs
from memkit.store.memory import Memory

FILE = "state.yaml"
CLASSES = ("user", "feedback", "project", "reference")
POLICIES = ("replace", "supersede", "append")


def _is_name(name: str) -> bool:
    return files.safe_name(name) == name and name.isascii() and name == name.lower()


def _choose(declared: dict[str, Any], key: str, choices: tuple[str, ...], default: str = "") -> str:
    value = str(declared.get(key) or default).lower()
    if value not in choices:
        raise ValueError(f"needs `{key}` to be one of {', '.join(choices)}")
    return value


def _type(name: str, declared: Any) -> dict[str, Any]:
    from memkit.text import yamltext

    if not isinstance(declared, dict):
        raise ValueError("needs at least a `class`")
    declared = {yamltext.key_name(key): value for key, value in declared.items()}
    folder = str(declared.get("folder") or f"{name}s")
    if not (_is_name(name) and _is_name(folder)):
        raise ValueError("and its folder must be named with lower-case letters, digits and hyphens")
    note_class = _choose(declared, "class", CLASSES)
    fields = declared.get("fields") or {}
    return {
        "class": note_class,
        "folder": folder,
        "scope": _choose(
            declared, "scope", ("global", "project", "client"), "global" if note_class in CLASSES[:2] else "project"
        ),
        "on_update": _choose(declared, "on_update", POLICIES, "replace"),
        "fields": fields if isinstance(fields, dict) else dict.fromkeys(yamltext.texts(fields), ""),
        "required": yamltext.texts(declared.get("required")),
        "template": str(declared.get("template") or ""),
    }


def _parse(path: str) -> dict[str, Any]:
    from memkit.text import yamltext

    text = files.read_text(path)
    declared = {yamltext.key_name(key): value for key, value in yamltext.load(text, display_path(path)).items()}
    schema: dict[str, Any] = {"path": path, "types": {}}
    key = ""
    try:
        for key in ("reads", "writes"):
            schema[key] = [name.lower() for name in yamltext.texts(declared.get(key))]
            if not set(schema[key]) <= set(CLASSES):
                raise ValueError(f"can hold only {', '.join(CLASSES)}")
        key = "types"
        if not isinstance(declared.get(key) or {}, dict):
            raise ValueError("must map each type's name to its declaration")
        for key, value in (declared.get("types") or {}).items():
            schema["types"][key.lower()] = _type(key.lower(), value)
    except ValueError as error:
        raise MemkitError(f"{display_path(path)}, line {yamltext.line_of(text, key)}: `{key}` {error}.") from error
    return schema


def _compile(paths: list[str]) -> dict[str, Any]:
    """An installed copy of a skill overrides the packaged one. A type belongs to the first skill that declares it."""
    skills: dict[str, Any] = {}
    types: dict[str, Any] = {}
    problems = []
    for path in paths:
        name = os.path.basename(os.path.dirname(path))
        try:
            schema = _parse(path)
        except MemkitError as error:
            problems.append(str(error))
            continue
        if name not in skills or schema != {**skills[name], "path": path}:
            skills[name] = schema
        for type_name, declared in schema["types"].items():
            if types.setdefault(type_name, {"skill": name})["skill"] != name:
                problems.append(
                    f"{display_path(path)}: `{type_name}` already belongs to {types[type_name]['skill']}. Rename it."
                )
            elif skills[name] is schema:
                types[type_name].update(declared)
    return {"skills": skills, "types": types, "problems": problems}


def load(memory: Memory) -> dict[str, Any]:
    """`skills` and `types` by name, and `problems` with the files that could not be read."""
    if "schemas" not in memory.loaded:
        roots = [os.path.join(root, "skills") for host in hosts.NAMES for root in installs.host_folders(memory, host)]
        paths = [
            os.path.join(folder, FILE)
            for root in [files.packaged("skills"), *roots]
            for folder in sorted(entry.path for entry in files.entries(root))
        ]
        found = {path: signature for path in paths if (signature := files.signature(path))}
        memory.loaded["schemas"] = memory.compiled("schemas", str(found), lambda: _compile(list(found)))
    schemas: dict[str, Any] = memory.loaded["schemas"]
    return schemas


def of_type(memory: Memory, name: str) -> dict[str, Any]:
    types = load(memory)["types"]
    if name not in types:
        raise MemkitError(f"`{name[:60]}` is not a type of note. Use one of: {', '.join(sorted(types))}.")
    declared: dict[str, Any] = types[name]
    return declared


def of_skill(memory: Memory, name: str) -> dict[str, Any]:
    schemas = load(memory)
    if name not in schemas["skills"]:
        known = f"Skills with a {FILE}: {', '.join(sorted(schemas['skills']))}."
        raise MemkitError("\n".join([f"`{name[:60]}` has no state schema. {known}", *schemas["problems"]]))
    schema: dict[str, Any] = schemas["skills"][name]
    return schema


def class_of(memory: Memory, name: str) -> str:
    """A type that no skill declares is kept private."""
    return str(load(memory)["types"].get(name, {"class": "user"})["class"])
