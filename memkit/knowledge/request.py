"""What `add` and `update` are asked to store, checked and made fit to store."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.folder.guard import PATTERN_KEYS, Guard, guard_from_json
from memkit.knowledge import filing, notekeys
from memkit.text import dates
from memkit.text.redact import holds_secret, printable, redact

MAX_TITLE_CHARS = 300
MAX_BODY_CHARS = 100_000
MAX_QUOTE_CHARS = 10_000
MAX_CUE_CHARS = 200
MAX_PATH_CHARS = 300
MAX_REMARK_CHARS = 1000  # of a scope or a reason
MAX_LISTED = 50


class Request(NamedTuple):
    title: str | None = None
    body: str | None = None
    fields: Mapping[str, str] = MappingProxyType({})
    quotes: Sequence[str] = ()
    refs: Sequence[str] = ()
    cues: Sequence[str] = ()
    paths: Sequence[str] = ()
    topics: Sequence[str] = ()
    compatible: Sequence[str] = ()
    supersedes: Sequence[str] = ()
    merges: Sequence[str] = ()  # like `supersedes`, but their evidence and cues come along
    scope: str | None = None
    status: str | None = None
    review_after: str | None = None
    guard: Guard | None = None
    no_guard: bool = False
    reason: str = ""
    skill: str | None = None
    by_person: bool = False  # they typed the command themselves
    batch: str = ""  # the dream or run that this is part of


def guard_from_options(patterns: Mapping[str, list[str]]) -> Guard | None:
    """A guard from the values given for each key. `command=[a, b]` is a list, as in a note's file."""
    if not patterns:
        return None
    keys: dict[str, object] = {}
    for key, (first, *more) in patterns.items():
        texts = [first, *more]
        may_be_list = key in ("command", "requires") or (key == "unless" and "," in first)
        if may_be_list and first.startswith("[") and first.endswith("]"):
            texts = [*map(str.strip, first[1:-1].split(",")), *more]
        keys[key] = texts if len(texts) > 1 else texts[0]
    if list(keys) == ["unless"] and all(patterns["unless"]):
        return guard_from_json(keys)
    try:
        return guard_from_json(notekeys.guard(keys))
    except ValueError as error:
        raise MemkitError(f"The guard {error}. Nothing was saved.") from error


def _text(value: str, name: str, limit: int) -> str:
    if len(value) > limit:
        advice = "Put the detail in --body" if name == "title" else "Shorten it"
        raise MemkitError(
            f"The {name} has {len(value):,} characters; the limit is {limit:,}. {advice}. Nothing was saved."
        )
    return redact(printable(value)).strip()


def _texts(values: Sequence[str], name: str, limit: int) -> list[str]:
    texts = [_text(value, name, limit) for value in values]
    if len(texts) > MAX_LISTED:
        raise MemkitError(f"A note takes at most {MAX_LISTED} {name}s at a time. Nothing was saved.")
    return [text for text in dict.fromkeys(texts) if text]


def _title(written: str | None) -> str | None:
    if written is None:
        return None
    title = " ".join(_text(written, "title", MAX_TITLE_CHARS).split())
    if not title:
        raise MemkitError("The title is empty. State the knowledge in one line that can be acted on.")
    return title


def _scope(written: str | None) -> str | None:
    """A URL is left as it is, because its password goes when it becomes a project's id."""
    if not written or "://" in written:
        return written
    return _text(written, "scope", MAX_REMARK_CHARS)


def _review_date(written: str | None) -> str | None:
    try:
        return dates.parse(written) if written else None
    except ValueError as error:
        raise MemkitError(f"--review-after {error}. Nothing was saved.") from error


def guard_after(current: Guard | None, requested: Guard) -> Guard:
    """A requested guard takes the place of the note's, but `unless` alone is added to it."""
    if not requested.has_only_exceptions:
        return requested.downgrade_to_remind()
    if not current:
        raise MemkitError("`unless` needs a guard with a command, path, content or requires. Nothing was saved.")
    return current._replace(unless=list(dict.fromkeys([*current.unless, *requested.unless])))


def _check_guard(guard: Guard) -> None:
    for key in PATTERN_KEYS:
        if any(holds_secret(pattern) for pattern in getattr(guard, key)):
            raise MemkitError(f"The guard's {key} looks like a secret. Match its shape, not its value.")
    for pattern in guard.content:
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            cause = f"The guard's content is not a regular expression ({error})."
            raise MemkitError(f"{cause} Nothing was saved.") from error


def checked(request: Request) -> Request:
    """The request redacted and tidied. One that is out of bounds is refused."""
    if request.guard:
        _check_guard(request.guard)
    return request._replace(
        title=_title(request.title),
        body=request.body and _text(request.body, "body", MAX_BODY_CHARS),
        scope=_scope(request.scope),
        reason=_text(request.reason, "reason", MAX_REMARK_CHARS),
        fields={name: _text(value, name, MAX_BODY_CHARS) for name, value in request.fields.items()},
        quotes=_texts(request.quotes, "quote", MAX_QUOTE_CHARS),
        cues=_texts(request.cues, "cue", MAX_CUE_CHARS),
        paths=_texts(request.paths, "path", MAX_PATH_CHARS),
        topics=[filing.checked_name(name) for name in _texts(request.topics, "topic", MAX_CUE_CHARS)],
        review_after=_review_date(request.review_after),
    )
