"""The note format: reading it as people write it, and rewriting it without disturbing what they wrote."""

import re
from collections.abc import Mapping
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from memkit.errors import MemkitError
from memkit.folder.files import display_path
from memkit.folder.kinds import GLOBAL
from memkit.folder.note import Note, id_of, note_from_json
from memkit.knowledge import notekeys
from memkit.text import markdown, yamltext
from memkit.text.jsontext import JsonObject

_FRONTMATTER = re.compile(r"\A\s*?---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_OPENED = r"\s*---[ \t]*\n[\w-]+ *:"
_TITLE_KEY = r"(?i:title)[ \t]*:"
_BARE_GLOB = re.compile(r"^(paths[ \t]*:[ \t]+|[ \t]+path[ \t]*:[ \t]+|[ \t]*-[ \t]+)(\*[*./]\S*)[ \t]*$", re.I | re.M)
_SCOPE_LINE = r"(?im)^scope *: *[\"']?((?:client|project) *:[^\n\"']*[^\s\"'])"
_FIRST_KEY_LINE = 2
_ORDER = ("type", "title", "scope", "status", "maturity", "cues", "paths", "topics", "created", "evidence", "guard")
_EMPTY: tuple[object, ...] = (None, [], {})


class _Handler(YAMLHandler):
    """Frontmatter as people write it in a note. `name` is the file's, for errors."""

    def __init__(self, name: str = "a note") -> None:
        super().__init__()
        self._name = name

    def split(self, text: str) -> tuple[str, str]:
        """A `---` further down is a rule in the body, so only one at the top opens frontmatter."""
        match = _FRONTMATTER.match(text)
        if match:
            return match[1], text[match.end() :]
        if re.match(_OPENED, text):
            raise MemkitError(f"{self._name}, line 1: the frontmatter has no closing `---`. Add that line.")
        return "", text

    def load(self, fm: str, **kwargs: object) -> Any:
        """A title is a sentence, so its colons and hashes are text; and a bare glob is not a YAML alias."""
        fm = yamltext.quote_sentences(fm, _TITLE_KEY)
        fm = _BARE_GLOB.sub(r"\1'\2'", fm)
        return yamltext.load(fm, self._name, first_line=_FIRST_KEY_LINE)

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        return "".join(yamltext.dump_key(key, value) for key, value in metadata.items()).removesuffix("\n")


def split(text: str, name: str) -> tuple[str, str]:
    """The frontmatter's text, and the body exactly as it stands."""
    return _Handler(name).split(text)


def _checked(key: str, value: object, *, lenient_scope: bool) -> object:
    if key == "scope" and isinstance(value, dict) and len(value) == 1:  # written as `scope: {client: acme}`
        ((kind, name),) = value.items()
        value = f"{kind}:{name}"
    if key == "scope" and lenient_scope:
        return str(value)
    return notekeys.READERS[key](value)


def read(text: str, name: str, *, lenient_scope: bool = False) -> tuple[JsonObject, str]:
    """The keys that a file states, checked and in their usual form, and its body.

    A draft's scope may be a bare `project`, so with `lenient_scope` it is left for the caller to check.
    """
    stated, _ = frontmatter.parse(text, handler=_Handler(name))
    front, body = split(text, name)  # `parse` would strip the indentation of a body that opens with code
    keys: JsonObject = {}
    for written, value in stated.items():
        key = yamltext.key_name(written)
        if key not in notekeys.READERS:
            keys[written] = value
        elif value not in (None, "", {}):
            try:
                keys[key] = _checked(key, value, lenient_scope=lenient_scope)
            except ValueError as error:
                line = yamltext.line_of(front, key, _FIRST_KEY_LINE)
                raise MemkitError(f"{name}, line {line}: `{written}` {error}. Fix that line.") from error
    return keys, body


def _scope_by_line(text: str) -> str:
    written = re.search(_SCOPE_LINE, text)
    return notekeys.scope(written[1]) if written else GLOBAL


def scope_in(text: str) -> str:
    """A note's scope, even if the rest of it cannot be read."""
    try:
        keys, _ = read(text, "a note")
    except MemkitError:
        return _scope_by_line(text)
    if text.startswith("<<<<<<< "):  # git's conflict marker, above the frontmatter
        return _scope_by_line(text)
    return str(keys.get("scope", GLOBAL))


def parse(text: str, path: str, folder_type: str) -> Note:
    keys, body = read(text, display_path(path))
    body = body.lstrip("\n")
    if not keys.get("title"):
        keys["title"] = markdown.first_heading(body) or " ".join(re.split(r"[-_\s]+", id_of(path)))
        if opening := markdown.HEADING.match(body):  # then it is the title, and no part of the body
            body = body[opening.end() :].lstrip("\n")
    return note_from_json(id_of(path), path, body.rstrip(), {"type": folder_type, **keys})


def states_title(text: str, name: str) -> bool:
    """Whether the title is a key, and not taken from a heading or the file's name."""
    keys, _ = read(text, name)
    return bool(keys.get("title"))


def with_frontmatter(keys: Mapping[str, object], body: str) -> str:
    """A Markdown file with these keys in this order. The body follows exactly as given."""
    post = frontmatter.Post("", _Handler())
    post.metadata.update(keys)
    return f"{frontmatter.dumps(post)}\n{body}"


def _without_empty(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value not in _EMPTY}


def render(keys: Mapping[str, object], body: str) -> str:
    in_order = {**{key: keys[key] for key in _ORDER if key in keys}, **keys}
    return with_frontmatter(_without_empty(in_order), f"{body}\n" if body else "")


def changed_keys(old: Note, new: Note) -> dict[str, object]:
    """The keys that differ, with None for those that have gone."""
    before, after = old.frontmatter(), new.frontmatter()
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}


def _states(text: str, keys: dict[str, object]) -> bool:
    try:
        stated, _ = read(text, "a note")
    except MemkitError:
        return False
    return _without_empty(stated) == keys


def rewrite(text: str, name: str, changes: Mapping[str, object], body: str | None = None) -> str:
    """Set these keys (None removes one). Every other line, comments and all, stays as it was."""
    front, _ = split(text, name)
    before, new_body = read(text, name)
    if body is not None:
        new_body = body.strip("\n") + "\n"
    wanted = _without_empty({**before, **changes})
    edits = {key: wanted.get(key) for key, value in changes.items() if before.get(key) != value}
    edited = f"---\n{yamltext.with_keys(front, edits)}---\n{new_body}"
    if _states(edited, wanted):
        return edited
    return render(wanted, "") + new_body  # a layout that cannot be edited line by line
