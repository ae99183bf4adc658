"""Merging keep.txt. Where two machines changed the same lines, both versions stay and the person is told."""

from typing import NamedTuple

from memkit.errors import MemkitError
from memkit.exchange.topic_merging import Versions
from memkit.folder import files
from memkit.store.memory import KEEP_FILE
from memkit.text import merging
from memkit.text.redact import holds_secret

_NAME = f"knowledge/{KEEP_FILE}"


class Merged(NamedTuple):
    versions: Versions
    remark: str = ""


def _text(content: bytes | None, name: str) -> str:
    text = files.decode(content or b"", name)
    if holds_secret(text):
        raise MemkitError(f"{name} holds a secret. Take it out.")
    return "".join(f"{line}\n" for line in text.splitlines())


def _agreed(content: bytes | None, remark: str = "") -> Merged:
    return Merged(Versions(content, content, content), remark)


def merge(versions: Versions) -> Merged:
    """The versions as they are to be after the sync."""
    try:
        ours = _text(versions.local, _NAME)
        theirs = _text(versions.remote, f"The remote's {KEEP_FILE}")
        base = _text(versions.base, _NAME)
    except MemkitError as error:
        return Merged(versions, f"{KEEP_FILE} was not synced. {error}")
    if versions.remote in (versions.base, versions.local):
        return _agreed(versions.local)
    if versions.local == versions.base:
        return _agreed(versions.remote)
    merged = merging.merge(base, ours, theirs)
    if merged is not None:
        return _agreed(merged.encode())
    known = {*base.splitlines(), *ours.splitlines()}
    added = "".join(f"{line}\n" for line in theirs.splitlines() if line not in known)
    remark = f"{_NAME} was changed here and on another machine. It has the new lines of both: check that they agree."
    return _agreed((ours + added).encode(), remark)
