"""One line of `memkit doctor`."""

from typing import NamedTuple


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str
    fix: str


def passed(name: str, detail: str) -> Check:
    return Check(name, True, detail, "")


def failed(name: str, detail: str, fix: str = "") -> Check:
    return Check(name, False, detail, fix)
