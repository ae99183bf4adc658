"""Path globs as in .gitignore, matched in linear steps and without `re`."""

from __future__ import annotations

from collections.abc import Callable, Sequence


def _wild(pattern: Sequence[str], items: Sequence[str], star: str, same: Callable[[str, str], bool]) -> bool:
    p = i = 0
    resume = None
    while i < len(items):
        if p < len(pattern) and pattern[p] == star:
            p += 1
            resume = (p, i)
        elif p < len(pattern) and same(pattern[p], items[i]):
            p, i = p + 1, i + 1
        elif resume:
            p, i = resume = (resume[0], resume[1] + 1)
        else:
            return False
    return all(rest == star for rest in pattern[p:])


def _alternatives(pattern: str) -> list[str]:
    done: list[str] = []
    todo = [pattern]
    while todo and len(done) < 64:
        head, brace, rest = todo.pop().partition("{")
        choices, closed, tail = rest.partition("}")
        if closed:
            todo += [head + choice + tail for choice in choices.split(",")]
        else:
            done.append(head + brace + rest)
    return done


def name_matches(pattern: str, name: str) -> bool:
    """`*` and `?` match any character, slashes too; `{a,b}` gives choices."""
    return any(_wild(one, name, "*", lambda want, have: want in ("?", have)) for one in _alternatives(pattern))


def path_matches(pattern: str, path: str) -> bool:
    """A pattern without a slash matches at any depth, and a folder matches everything under it."""
    parts = path.replace("\\", "/").strip("/").split("/")
    for one in _alternatives(pattern.replace("\\", "/")):
        anchored = "/" in one.rstrip("/")
        segments = one.removeprefix("./").strip("/").split("/")
        if _wild([*([] if anchored else ["**"]), *segments, "**"], parts, "**", name_matches):
            return True
    return False


def key_of_pattern(pattern: str) -> str:
    """Something that every matching path has among its `keys_of_path`, so that patterns can be looked up."""
    segments = [] if "{" in pattern else pattern.replace("\\", "/").split("/")
    literal = [segment for segment in segments if segment != "." and "*" not in segment and "?" not in segment]
    return max(literal, key=len, default="")


def keys_of_path(path: str) -> list[str]:
    return ["", *path.replace("\\", "/").split("/")]
