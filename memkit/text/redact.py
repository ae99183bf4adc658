"""Taking secrets and <private> passages out of text before it is stored.

All captured text passes through here, and little of it holds a secret. So a cheap check comes before each pattern.
"""

import re

from memkit.text import secret_patterns
from memkit.text.clip import GAP, TAIL_PERCENT, clip

MARK = "[redacted]"

_MARGIN = 400  # redacted beyond what is kept, so that a secret is not clipped out of its own pattern
_MAX_CHARS_TO_SIGN = 40  # from a hint in a name to its `=` or `:`
_SHORTEST_SECRET = 6
_SHORTEST_RANDOM_WORD = 20  # fewer letters than this may be an ordinary word or a variable

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
_TOKEN_CHARACTERS = _NAME_CHARACTERS + ".+/="
_CLOSING_PUNCTUATION = ",;.)"
_CONTROL_CHARACTERS = bytes(code for code in range(ord(" ")) if chr(code) not in "\t\n")
_TERMINAL_CODE = r"\x1b\[[0-9;?]*[A-Za-z]"

# With every character of a token turned into an x, one search tells whether a text has a run as long as a token.
_RUN_CHARACTERS = (_NAME_CHARACTERS + ".").encode()
_RUNS_TO_X = bytes.maketrans(_RUN_CHARACTERS, b"x" * len(_RUN_CHARACTERS))
_SHORTEST_TOKEN = b"x" * 20

# A name with one of these endings is about a secret, and does not hold one.
_DESCRIBING_ENDINGS = tuple(
    "_url _uri _file _path _dir _name _type _count _limit _length _size _ttl _field _header _at _id".split()
)
_NOT_VALUES = frozenset("true false null none nil str string bytes int bool required optional undefined".split())


def _is_variable(name: str) -> bool:
    """Whether what follows a `$` reads as a variable or a substitution, and not as the rest of a password."""
    name = name.replace("_", "")
    return name.startswith(("{", "(")) or name.isdecimal() or name.isupper() or name.islower() or name.isalpha()


def _is_placeholder(value: str) -> bool:
    first_and_last = value[:1] + value[-1:]
    if first_and_last in ("<>", "{}", "[]", "%%") or value.startswith(("{{", "%(", MARK)):
        return True
    already_masked = not value.strip("*.")
    return already_masked or value.lower() in _NOT_VALUES


def _is_literal(value: str) -> bool:
    """Whether this is a value, and no variable or placeholder."""
    bare = value.strip("\"'").rstrip(_CLOSING_PUNCTUATION)
    if bare.startswith("$"):
        return not _is_variable(bare.removeprefix("$"))
    return not _is_placeholder(bare)


def _is_code(value: str) -> bool:
    """Whether this reads as a call, an index or an attribute, such as `lexer.next(` or `settings.token`."""
    name = value.partition("(")[0].partition("[")[0]
    if name == value and "." not in name:
        return False
    return name.replace(".", "").replace("_", "").isalpha()


def _names_a_secret(assignment: re.Match[str]) -> bool:
    """False for names that only look like a secret's: `PWD=/home`, `token_url` and the "pass:" of "second pass:"."""
    name = assignment["name"]
    if name == "PWD" and assignment["secret"].startswith("/"):
        return False
    if assignment["suffix"].lower().endswith(_DESCRIBING_ENDINGS) and name.lower() != "secret":
        return False
    if name.lower() == "pass" and assignment["sign"] == ":":
        return assignment.string.endswith(("_", ".", "-"), 0, assignment.start())
    return True


def _could_be_a_secret(assignment: re.Match[str]) -> bool:
    """False for code and prose, such as `token = lexer.next()` and "the secret: patience"."""
    name = assignment["name"]
    value = assignment["secret"]
    if value.startswith(('"', "'")):
        return True
    bare = value.rstrip(_CLOSING_PUNCTUATION)
    follows_equals = assignment["sign"] == "=" and assignment.end("sign") == assignment.start("secret")
    as_in_env_file = follows_equals and name.isupper()
    if _is_code(bare) and not as_in_env_file:
        return False
    if name.lower().startswith(("pass", "pwd")):
        next_character = assignment.string[assignment.end() : assignment.end() + 1]
        ends_line = next_character in ("", "\n")
        return follows_equals or ends_line or not bare.isalpha()
    if len(bare) < _SHORTEST_SECRET:
        return False
    is_word = bare.replace("_", "").isalpha() and len(bare) < _SHORTEST_RANDOM_WORD
    return follows_equals or not is_word


def _hide_secret(match: re.Match[str]) -> str:
    """The matched text, with the mark in place of its `secret` group."""
    if not _is_literal(match["secret"]):
        return match.group()
    before = match.string[match.start() : match.start("secret")]
    after = match.string[match.end("secret") : match.end()]
    return before + MARK + after


def _hide_assigned(assignment: re.Match[str]) -> str:
    if _names_a_secret(assignment) and _could_be_a_secret(assignment):
        return _hide_secret(assignment)
    return assignment.group()


def without_private(text: str) -> str:
    """Drop private keys and <private> passages, nested ones too. One that is never closed runs to the end."""
    if "PRIVATE KEY" in text:
        text = re.sub(secret_patterns.PRIVATE_KEY, MARK, text)
    if "<" not in text or "<private>" not in text.lower():
        return text
    kept = []
    depth = 0
    for piece in re.split(r"(?i)(</?private>)", text):
        if piece.lower() == "<private>":
            if depth == 0:
                kept.append("[private]")
            depth += 1
        elif piece.lower() == "</private>":
            depth = max(depth - 1, 0)
        elif depth == 0:
            kept.append(piece)
    return "".join(kept)


def _may_hold_token(text: str) -> bool:
    return _SHORTEST_TOKEN in text.encode("utf-8", "replace").translate(_RUNS_TO_X)


def _may_hold_assignment(lowered: str) -> bool:
    """Whether a secret's name is followed closely by `=` or `:`."""
    if "=" not in lowered and ":" not in lowered:
        return False
    for hint in secret_patterns.ASSIGNMENT_HINTS:
        at = lowered.find(hint)
        while at >= 0:
            end = at + len(hint)
            after_name = lowered[end : end + _MAX_CHARS_TO_SIGN].lstrip(_NAME_CHARACTERS)
            if after_name.lstrip("\\\"' \t").startswith(("=", ":")):
                return True
            at = lowered.find(hint, at + 1)
    return False


def redact(text: str) -> str:
    """The text without its private passages, and with a mark in place of each secret."""
    original = without_private(text)
    lowered = original.lower()
    redacted = original
    if _may_hold_token(original):
        for hint, pattern in secret_patterns.TOKENS.items():
            if hint in original:
                redacted = re.sub(pattern, MARK, redacted)
    for hint, patterns in secret_patterns.PLACES.items():
        if hint in lowered:
            for pattern in patterns:
                redacted = re.sub(pattern, _hide_secret, redacted)
    if _may_hold_assignment(lowered):
        redacted = re.sub(secret_patterns.ASSIGNMENT, _hide_assigned, redacted)
    return redacted


def printable(text: str) -> str:
    """Valid Unicode with plain line ends and no terminal codes."""
    if "\x1b" in text:
        text = re.sub(_TERMINAL_CODE, "", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    encoded = text.encode("utf-8", "replace")
    return encoded.translate(None, _CONTROL_CHARACTERS).decode()


def _ends_with_margins(text: str, limit: int) -> str:
    """The two ends that `clip` will keep, each with a margin. A token that a cut runs through is dropped whole."""
    head_chars = limit * (100 - TAIL_PERCENT) // 100
    tail_chars = limit - head_chars
    head = text[: head_chars + _MARGIN]
    tail = text[-(tail_chars + _MARGIN) :]
    return head.rstrip(_TOKEN_CHARACTERS) + GAP + tail.lstrip(_TOKEN_CHARACTERS)


def clean(text: str, limit: int) -> str:
    """Text that is fit to store: printable, redacted and at most `limit` characters long."""
    worth_redacting = limit + 2 * _MARGIN
    if len(text) > worth_redacting:
        text = without_private(text)  # first, because the cut could take a passage's opening tag
    if len(text) > worth_redacting:
        text = _ends_with_margins(text, limit)
    text = redact(printable(text))
    return clip(text.strip(), limit)
