"""A file's text before and after a change, as the journal holds it."""

import base64
from typing import NamedTuple

from memkit.folder import files
from memkit.text.digests import digest_bytes
from memkit.text.jsontext import JsonObject
from memkit.text.redact import holds_secret, redact


class Version(NamedTuple):
    content: bytes | None  # None where there was no file
    exact: bool = True  # False where a secret had to be left out of the journal

    @property
    def text(self) -> str:
        return files.decode(self.content or b"", "a note")


class FileChange(NamedTuple):
    path: str  # from `knowledge/`, with forward slashes
    before: Version
    after: Version


def pack(content: bytes | None) -> object:
    """A file's bytes as the journal holds them. A secret that someone typed into a note is not copied there."""
    if content is None:
        return None
    text = files.decode(content, "a note")
    if holds_secret(text):
        return {"redacted": redact(text), "digest": digest_bytes(content)}
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def unpack(packed: object) -> Version:
    if packed is None:
        return Version(None)
    if not isinstance(packed, dict):
        return Version(str(packed).encode())
    if "redacted" in packed:
        return Version(str(packed["redacted"]).encode(), exact=False)
    return Version(base64.b64decode(packed.get("base64", "")))


def files_of(event: JsonObject) -> list[FileChange]:
    return [FileChange(one["path"], unpack(one["before"]), unpack(one["after"])) for one in event.get("files", [])]
