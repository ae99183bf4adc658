"""A note's body, made from a request's fields through its type's template."""

import os

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.knowledge import schemas
from memkit.knowledge.request import Request
from memkit.store.memory import Memory


def _template_text(written: str, skill_folder: str) -> str:
    """A schema gives the template itself, or the name of one beside the skill or among those that ship."""
    if written and not written.endswith(".j2"):
        return written
    name = os.path.basename(written or "plain.md.j2")
    own = os.path.join(skill_folder, name)
    return files.read_text(own if os.path.exists(own) else files.packaged("templates", "notes", name))


def render(memory: Memory, request: Request, type_name: str) -> str | None:
    """Without fields, the request's own body, if it has one."""
    if not request.fields:
        return request.body
    declared = schemas.load(memory).of_type(type_name)
    unknown = sorted(request.fields.keys() - declared.fields.keys())
    if unknown:
        known = ", ".join(declared.fields) or "none"
        raise MemkitError(f"A {type_name} has no field `{unknown[0]}`. Its fields: {known}. Other text goes in --body.")
    from jinja2 import TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    folder = os.path.dirname(schemas.load(memory).of_skill(declared.skill).path)
    fields = {name: request.fields.get(name, "") for name in declared.fields}
    try:
        template = SandboxedEnvironment(trim_blocks=True).from_string(_template_text(declared.template, folder))
        return template.render({**fields, "fields": fields, "body": request.body or ""}).strip()
    except TemplateError as error:
        cause = f"The template of {type_name} is broken ({error})."
        raise MemkitError(f"{cause} Fix it in {files.display_path(folder)}.") from error
