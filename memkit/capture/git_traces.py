"""The remotes and commits that a transcript's JSON names.

A transcript can be megabytes long, and `re` is quick only when a pattern begins with literal text. So each search
finds such text first, and then looks around it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SCHEMES = (b"https", b"http", b"ssh")
_SSH_USER = b"git"
_URL = re.compile(rb"(?:\w+://|git@)[\w.@:/~%-]+")
# What git prints before a checkout's own remote: after a push or a fetch, and in `remote -v`.
_BEFORE_OWN_REMOTE = re.compile(rb'(?:"To |\\nTo |"From |\\nFrom |origin\\t|origin +)\Z')
_BEFORE_BYTES = 24
_BEFORE_COMMIT = (rb"\[[\w./-]+ ", rb"ommit(?<=[Cc]ommit):? ", rb"\\n")
_CHANGES_OF_FOLDER = (rb"cd (?:[/~]|\.\./)[\w./-]*", rb"git -C (?:[/~]|\.\./)[\w./-]*")
_COMMIT = rb"([0-9a-f]{7,40})\b"


class Address(NamedTuple):
    url: str
    is_own: bool  # git printed it as the remote of the checkout that it ran in


def _offsets(text: bytes, mark: bytes) -> Iterator[int]:
    offset = text.find(mark)
    while offset >= 0:
        yield offset
        offset = text.find(mark, offset + 1)


def _address_starts(text: bytes) -> Iterator[int]:
    for offset in _offsets(text, b"://"):
        for scheme in _SCHEMES:
            if text.endswith(scheme, 0, offset):
                yield offset - len(scheme)
    for offset in _offsets(text, b"@"):
        if text.endswith(_SSH_USER, 0, offset):
            yield offset - len(_SSH_USER)


def addresses(text: bytes) -> set[Address]:
    found = set()
    for start in _address_starts(text):
        if url := _URL.match(text, start):
            before = _BEFORE_OWN_REMOTE.search(text, max(start - _BEFORE_BYTES, 0), start)
            found.add(Address(url[0].decode().rstrip("."), is_own=before is not None))
    return found


def runs_git_elsewhere(text: bytes, folder: str) -> bool:
    """Whether the session cloned something or left its folder, so that git may have named another repository."""
    if b"git clone " in text:
        return True
    visited = (match[0].split()[-1] for pattern in _CHANGES_OF_FOLDER for match in re.finditer(pattern, text))
    return any(not f"{path.decode()}/".startswith(f"{folder}/") for path in visited)


def commits(text: bytes) -> list[str]:
    """The commit hashes, in the order in which they first appear."""
    matches = [match for before in _BEFORE_COMMIT for match in re.finditer(before + _COMMIT, text)]
    matches.sort(key=lambda match: match.start())
    return list(dict.fromkeys(match[1].decode() for match in matches))
