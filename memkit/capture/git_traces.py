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
# After a push or a fetch, git prints `git@example.com:acme/shop` without the user.
_WITHOUT_USER = (rb"To ", rb"From ")
_HOST_AND_PATH = rb"([\w-]+\.[\w.-]+:[\w~][\w.~%-]*/[\w./~%-]+)"
_BEFORE_COMMIT = (rb'"commit_hash":"', rb'"headCommit":"', rb"\[[\w./-]+ ", rb"ommit(?<=[Cc]ommit):? ", rb"\\n")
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
    for word in _WITHOUT_USER:
        for match in re.finditer(word + _HOST_AND_PATH, text):
            if _BEFORE_OWN_REMOTE.search(text, max(match.start(1) - _BEFORE_BYTES, 0), match.start(1)):
                found.add(Address(match[1].decode(), is_own=True))
    return found


def _value(record: bytes, key: bytes) -> str:
    match = re.search(b'"' + key + rb'":"([^"\\]+)"', record)
    return match[1].decode("utf-8", "replace") if match else ""


def stated_remote(path: str) -> str:
    """The remote of the session's first folder, which Codex and Copilot CLI write in the first record."""
    if not path.endswith(".jsonl"):
        return ""
    with open(path, "rb") as file:
        record = file.readline()
    host = _value(record, b"repositoryHost")
    repository = _value(record, b"repository")
    if host and repository:
        return f"{host}:{repository}"
    return _value(record, b"repository_url")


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
