"""A draft: a Markdown file, or standard input, that `add` and `update` take a note from."""

import os
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.folder.guard import guard_from_json
from memkit.hosts import caller
from memkit.knowledge import notefile, schemas
from memkit.knowledge.request import Request
from memkit.store.memory import Memory
from memkit.text import yamltext
from memkit.text.jsontext import JsonObject

_REQUEST_KEYS = ("title", "scope", "review_after", "guard", "cues", "paths", "topics", "supersedes", "refs")
_QUOTE_KEYS = ("quotes", "quote", "evidence")
_MEMKITS_KEYS = ("type", "status", "maturity", "created", "confirmed")  # a draft cannot vouch for itself


class Draft(NamedTuple):
    text: str
    path: str = ""  # empty for standard input

    @property
    def name(self) -> str:
        return display_path(self.path) or "standard input"


def read(memory: Memory, written: str) -> Draft:
    path = files.absolute(written)
    in_drafts = memory.path("drafts", os.path.basename(written))
    if not os.path.exists(path) and os.path.exists(in_drafts):
        path = in_drafts
    # These commands run without asking, so they must not be a way around the host's rules for reading files.
    if not memory.in_drafts(path) and not caller.is_person():
        folder = display_path(memory.path("drafts"))
        raise MemkitError(f"Away from your own terminal, --file reads only from {folder}. Write the draft there.")
    if not os.path.isfile(path):
        raise MemkitError(f"There is no file {display_path(path)}. Write the draft first.")
    return Draft(files.read_text(path), path)


def use_up(memory: Memory, draft: Draft) -> None:
    """Remove a draft that has been saved, if it is in `drafts/`."""
    if draft.path and memory.in_drafts(draft.path):
        files.remove(draft.path)


def _listed(keys: JsonObject, key: str, draft: Draft) -> list[str]:
    try:
        return yamltext.texts(keys.get(key))
    except ValueError as error:
        raise MemkitError(f"{draft.name}: each frontmatter value {error}.") from error


def filled_in(memory: Memory, request: Request, draft: Draft) -> Request:
    """The request, with what its flags left open taken from the draft. The draft's quotes are checked like any."""
    keys, body = notefile.read(draft.text, draft.name, lenient_scope=True)
    declared = [name for note_type in schemas.load(memory).types.values() for name in note_type.fields]
    fields = {name: "\n".join(_listed(keys, name, draft)) for name in declared if name in keys}
    quotes = [*_listed(keys, "quotes", draft), *_listed(keys, "quote", draft)]
    quotes += [entry["quote"] for entry in keys.get("evidence", []) if "quote" in entry]
    guard = guard_from_json(keys["guard"]) if "guard" in keys else None
    # The draft is used up, so text under a key that means nothing here must not go with it.
    understood = (*_REQUEST_KEYS, *_QUOTE_KEYS, *_MEMKITS_KEYS, *fields)
    strays = [f"{key}: {value}" for key, value in keys.items() if key not in understood]
    paragraphs = [text for text in (request.body, body.strip("\n"), *strays) if text]
    return request._replace(
        title=request.title or keys.get("title") or request.title,
        body="\n\n".join(paragraphs) or None,
        scope=request.scope or keys.get("scope"),
        review_after=request.review_after or keys.get("review_after"),
        guard=request.guard or guard,
        fields={**fields, **request.fields},
        quotes=[*request.quotes, *quotes],
        refs=[*request.refs, *_listed(keys, "refs", draft)],
        cues=[*request.cues, *_listed(keys, "cues", draft)],
        paths=[*request.paths, *_listed(keys, "paths", draft)],
        topics=[*request.topics, *_listed(keys, "topics", draft)],
        supersedes=[*request.supersedes, *_listed(keys, "supersedes", draft)],
    )
