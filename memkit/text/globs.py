"""Path globs as in .gitignore. They are not turned into regular expressions, which many stars can stall."""

from collections.abc import Callable, Sequence

MAX_ALTERNATIVES = 64
_WILDCARDS = frozenset("*?[")


def _sequence_matches(
    pattern: Sequence[str], items: Sequence[str], star: str, item_matches: Callable[[str, str], bool]
) -> bool:
    """Match the characters of a name, or the names of a path. `star` stands for any number of them."""
    pattern_at = 0
    item_at = 0
    after_star = None  # where the pattern goes on after its latest star
    star_end = 0  # the first item which that star has not taken
    while item_at < len(items):
        pattern_left = pattern_at < len(pattern)
        if pattern_left and pattern[pattern_at] == star:
            pattern_at += 1
            after_star = pattern_at
            star_end = item_at
        elif pattern_left and item_matches(pattern[pattern_at], items[item_at]):
            pattern_at += 1
            item_at += 1
        elif after_star is not None:
            # Let the star take one more item, and try again.
            star_end += 1
            pattern_at = after_star
            item_at = star_end
        else:
            return False
    return all(rest == star for rest in pattern[pattern_at:])


def _alternatives(pattern: str) -> list[str]:
    """The patterns that `{a,b}` stands for."""
    expanded: list[str] = []
    waiting = [pattern]
    while waiting and len(expanded) < MAX_ALTERNATIVES:
        current = waiting.pop()
        head, _, rest = current.partition("{")
        choices, closing_brace, tail = rest.partition("}")
        if closing_brace:
            waiting.extend(head + choice + tail for choice in choices.split(","))
        else:
            expanded.append(current)
    return expanded


def _in_class(members: str, character: str) -> bool:
    """`members` is what stands between the brackets of `[a-cx]` or `[!a]`."""
    if members.startswith(("!", "^")):
        return not _in_class(members[1:], character)
    at = 0
    while at < len(members):
        first = last = members[at]
        if members[at + 1 : at + 2] == "-" and members[at + 2 :]:
            at += 2
            last = members[at]
        if first <= character <= last:
            return True
        at += 1
    return False


def _character_matches(wanted: str, character: str) -> bool:
    if len(wanted) > 1:
        return _in_class(wanted[1:-1], character)
    return wanted in ("?", character)


def _readings(pattern: str) -> list[list[str]]:
    """Brackets are a class of characters, as in `*.[ch]`, or part of a name, as in `[id].tsx`. Each may be either."""
    readings: list[list[str]] = [[]]
    while True:
        head, _, rest = pattern.partition("[")
        members, closing_bracket, tail = rest.partition("]")
        if not closing_bracket:
            return [[*reading, *pattern] for reading in readings]
        brackets = f"[{members}]"
        as_name = [[*reading, *head, *brackets] for reading in readings]
        as_class = [[*reading, *head, brackets] for reading in readings]
        readings = [*as_name, *as_class][:MAX_ALTERNATIVES]
        pattern = tail


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/")


def plain_name_matches(pattern: str, name: str) -> bool:
    """`*` and `?` match any character, slashes too; `{a,b}` gives choices."""
    return any(_sequence_matches(choice, name, "*", _character_matches) for choice in _alternatives(pattern))


def name_matches(pattern: str, name: str) -> bool:
    """Like `plain_name_matches`, and brackets may hold a class of characters."""
    if "[" not in pattern:
        return plain_name_matches(pattern, name)
    readings = (reading for choice in _alternatives(pattern) for reading in _readings(choice))
    return any(_sequence_matches(reading, name, "*", _character_matches) for reading in readings)


def _as_pattern(written: str) -> str:
    """A backslash separates folders, unless it escapes a pair of brackets."""
    if "\\]" in written:
        written = written.replace("\\[", "[[]").replace("\\]", "]")
    return _with_slashes(written)


def path_matches(pattern: str, path: str) -> bool:
    """A pattern without a slash matches at any depth, and a folder matches everything under it."""
    names = _with_slashes(path).strip("/").split("/")
    for choice in _alternatives(_as_pattern(pattern)):
        segments = choice.removeprefix("./").strip("/").split("/")
        if "/" not in choice.rstrip("/"):
            segments.insert(0, "**")
        segments.append("**")
        if _sequence_matches(segments, names, "**", name_matches):
            return True
    return False


def key_of_pattern(pattern: str) -> str:
    """Something that every matching path has among its `keys_of_path`, so that patterns can be looked up."""
    if "{" in pattern:
        return ""
    segments = _as_pattern(pattern).split("/")
    literal = [segment for segment in segments if segment != "." and _WILDCARDS.isdisjoint(segment)]
    return max(literal, key=len, default="")


def keys_of_path(path: str) -> list[str]:
    return ["", *_with_slashes(path).split("/")]
