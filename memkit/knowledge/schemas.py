"""The state schemas in force: those that ship, and those installed in each host."""

import os

from memkit import hosts
from memkit.folder import files
from memkit.knowledge.schema import FILE, NoteType, Schemas, SkillSchema
from memkit.store import installs
from memkit.store.memory import Memory


def _signatures(memory: Memory) -> dict[str, str]:
    roots = [files.packaged("skills")]
    roots += [os.path.join(folder, "skills") for host in hosts.NAMES for folder in installs.host_folders(memory, host)]
    found = {}
    for root in roots:
        for skill_folder in sorted(entry.path for entry in files.entries(root)):
            path = os.path.join(skill_folder, FILE)
            if signature := files.signature(path):
                found[path] = signature
    return found


def _as_records(types: dict[str, NoteType]) -> dict[str, NoteType]:
    """The cache stores JSON, so each record comes back from it as a list."""
    return {name: NoteType(*fields) for name, fields in types.items()}


def _load(memory: Memory) -> Schemas:
    signatures = _signatures(memory)

    def parse() -> Schemas:
        from memkit.knowledge import schemafile

        return schemafile.parse(list(signatures))

    kept_skills, types, problems = memory.compiled("schemas", str(signatures), parse)
    skills = {
        name: SkillSchema(path, reads, writes, _as_records(own_types))
        for name, (path, reads, writes, own_types) in kept_skills.items()
    }
    return Schemas(skills, _as_records(types), problems)


def load(memory: Memory) -> Schemas:
    return memory.once("schemas", lambda: _load(memory))
