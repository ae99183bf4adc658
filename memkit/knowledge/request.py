"""What `add` and `update` are asked to store: read from flags and drafts, checked, and made fit to store."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from typing import Any

from memkit.errors import MemkitError
from memkit.folder import files
from memkit.folder.files import display_path
from memkit.knowledge import notefile
from memkit.text import yamltext
from memkit.text.redact import printable, redact

MAX_TITLE_CHARS = 300
MAX_BODY_CHARS = 100_000
MAX_QUOTE_CHARS = 10_000
MAX_LISTED = 50
_DRAFT_KEYS = (
    *("title", "scope", "review_after", "guard", "cues", "paths", "supersedes", "refs", "quotes", "quote", "evidence"),
    *("type", "status", "maturity", "created", "confirmed"),  # these are memkit's to set
)


@dataclass
class Request:
    title: str | None = None
    body: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    quotes: list[str] = field(default_factory=list)
    refs: list[str] = field(default_factory=list)
    cues: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    supersedes: list[str] = field(default_factory=list)
    merges: list[str] = field(default_factory=list)  # like `supersedes`, but their evidence and cues come along
    scope: str | None = None
    status: str | None = None
    review_after: str | None = None
    guard: dict[str, Any] = field(default_factory=dict)
    no_guard: bool = False
    reason: str = ""
    skill: str | None = None
    batch: str = ""  # the dream or run that this is part of

    def take_draft(self, text: str, name: str, declared_fields: list[str]) -> None:
        """Fill in from a draft what the flags left open. A draft cannot vouch for itself: its quotes are checked."""
        meta, body = notefile.frontmatter(text, name, lenient_scope=True)
        self.body = "\n\n".join(filter(None, [self.body, body.strip("\n")])) or None
        for key in ("title", "scope", "review_after", "guard"):
            setattr(self, key, getattr(self, key) or meta.get(key) or getattr(self, key))
        try:
            for key in ("cues", "paths", "supersedes", "refs", "quotes"):
                getattr(self, key).extend(yamltext.texts(meta.get(key)))
            self.quotes += yamltext.texts(meta.get("quote"))
            written = {key: "\n".join(yamltext.texts(meta[key])) for key in declared_fields if key in meta}
        except ValueError as error:
            raise MemkitError(f"{name}: each frontmatter value {error}.") from error
        self.quotes += [entry["quote"] for entry in meta.get("evidence", []) if "quote" in entry]
        self.fields = {**written, **self.fields}
        # The draft is used up, so text under a key that means nothing here must not go with it.
        strays = [f"{key}: {value}" for key, value in meta.items() if key not in (*_DRAFT_KEYS, *written)]
        self.body = "\n\n".join(filter(None, [self.body, *strays])) or None

    def check(self) -> None:
        """Redact, tidy and refuse what is out of bounds."""
        if self.title is not None:
            self.title = " ".join(_text(self.title, "title", MAX_TITLE_CHARS).split())
            if not self.title:
                raise MemkitError("The title is empty. State the knowledge in one line that can be acted on.")
        if self.body is not None:
            self.body = _text(self.body, "body", MAX_BODY_CHARS)
        self.scope = self.scope and (self.scope if "://" in self.scope else _text(self.scope, "scope", 1000))
        self.reason = _text(self.reason, "reason", 1000)
        self.fields = {name: _text(value, name, MAX_BODY_CHARS) for name, value in self.fields.items()}
        for key, limit in (("quotes", MAX_QUOTE_CHARS), ("cues", 200), ("paths", 300)):
            values = [_text(value, key[:-1], limit) for value in getattr(self, key)]
            if len(values) > MAX_LISTED:
                raise MemkitError(f"A note takes at most {MAX_LISTED} {key} at a time. Nothing was saved.")
            setattr(self, key, list(dict.fromkeys(filter(None, values))))
        try:
            key = "--review-after"
            self.review_after = self.review_after and notefile.date(self.review_after)
            key = "The guard"
            self.guard = self.guard and notefile.guard(self.guard)
        except ValueError as error:
            raise MemkitError(f"{key} {error}. Nothing was saved.") from error
        for key, value in self.guard.items():
            for text in yamltext.texts(value):
                if redact(text) != text:
                    raise MemkitError(f"The guard's {key} looks like a secret. Match its shape, not its value.")
        for pattern in yamltext.texts(self.guard.get("content")):
            try:
                re.compile(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise MemkitError(
                    f"The guard's content is not a regular expression ({error}). Nothing was saved."
                ) from error


def _text(value: str, name: str, limit: int) -> str:
    if len(value) > limit:
        advice = "Put the detail in --body" if name == "title" else "Shorten it"
        raise MemkitError(
            f"The {name} has {len(value):,} characters; the limit is {limit:,}. {advice}. Nothing was saved."
        )
    return redact(printable(value)).strip()


def render_body(request: Request, type_name: str, declared: dict[str, Any], folder: str) -> str | None:
    """The body, through the type's template if any of its fields is given. `folder` is the owning skill's."""
    if unknown := sorted(request.fields.keys() - declared["fields"].keys()):
        known = ", ".join(declared["fields"]) or "none"
        raise MemkitError(f"A {type_name} has no field `{unknown[0]}`. Its fields: {known}. Other text goes in --body.")
    if not request.fields:
        return request.body
    from jinja2 import TemplateError
    from jinja2.sandbox import SandboxedEnvironment

    source = declared["template"]
    if not source or source.endswith(".j2"):
        name = os.path.basename(source or "plain.md.j2")
        own = os.path.join(folder, name)
        source = files.read_text(own if os.path.exists(own) else files.packaged("templates", "notes", name))
    fields = {name: request.fields.get(name, "") for name in declared["fields"]}
    try:
        template = SandboxedEnvironment(trim_blocks=True).from_string(source)
        return template.render({**fields, "fields": fields, "body": request.body or ""}).strip()
    except TemplateError as error:
        raise MemkitError(
            f"The template of {type_name} is broken ({error}). Fix it in {display_path(folder)}."
        ) from error
