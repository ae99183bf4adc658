"""Judging a value: is it a secret, or a placeholder, a piece of code or an ordinary word?

The verdicts are remembered, because every label within reach of a word asks about it.
"""

import re
from functools import lru_cache

_REMEMBERED_VALUES = 1024
_SHORTEST_PASSWORD = 6
_SHORTEST_RANDOM = 8
_LONGEST_WORD = 19
_WORD_SHARE = 0.6  # a value with less of its length in pronounceable pieces is random

# $NAME, ${name}, $(command), {{ name }}, <name>, [name], %NAME%, %s, #{name}, !tag and @Annotation(
_VARIABLE = (
    r"\$(?:[{(]|\d$|env:|[A-Z_][A-Z_\d]*(?!\w)|[A-Za-z_]+\d?(?!\w))|\{\{|#\{|%[({]|%\w+%$|%s$|<%|\[redacted|"
    r"<[^>]*>|<[A-Za-z_-]+$|\{[\w. ]*\}?$|\[[\w. ]*\]?$|![A-Za-z]+$|[:@?][a-z_]*$|@[\w.]+\(|ENC[\[(]"
)
# your-key-here, xxxx, ****, abc...
_STAND_IN = (
    r"(?i)(?<![a-z])(?:your|insert|replace|dummy|fake|sample|todo)(?![a-z\d])|^your|[_-]here$|"
    r"example|placeholder|redacted|change[_-]?(?:me|this|it)$|x{5}|^x+$|\*{3}|\.{3}|…|•|^\W*$|^0+$|"
    r"^(?:new_?|old_?)password\d$"
)
# lexer.next(, os.environ[, Option<String>, settings.token, self->key
_CODE = r"[&*!(]?[A-Za-z_]+\d{0,2}(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,3})*(?P<bracket>[(\[<])?"
_PATH_OR_ADDRESS = (
    r"(?:~|\.{1,2})/|/[a-z.]+(?:/|$)|[A-Za-z]:\\|[a-z+\d]+://|(?:arn|vault|ref|env|file):|projects/|"
    r"[\w.+-]+@[\w.-]+\.[a-z]{2,}$|[\w./@-]+\.[a-z]{2,5}(?::\d+)*$"
)
# Words with digits that developers write beside "password" and "key": algorithms, versions, tickets, amounts, dates.
_TECHNICAL = (
    r"(?i:(?:scram-|hmac-?)?(?:sha|md|aes|rsa|[hrep]s|ed|x|base|utf|u?int|argon|pbkdf|oauth|tls|http|ipv|rfc|iso|"
    r"fido|pkcs|auth|log|chacha|blake|python|win)-?\d+[a-z]{0,2}(?:[_-][a-z]+-?\d*)*|1password|\w*sha2_password|"
    r"v?\d+(?:[.:/-]\d+)+\S{0,12}|\d{1,4}[+-]?[a-z-]+)$|[A-Z]+(?:-\d+)+$|#\d+$"
)
_BASE64_KEY = r"(?=.*\d)(?=.*[A-Z]{3})(?!.*[a-z]{7})[A-Za-z\d+/]{24,}=*"
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_PRONOUNCEABLE = r"(?i)(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,}"
_PASSWORD_SYMBOL = r"[!@#$%^&*+?~]"

# What schemas, forms, settings and remarks put after a secret's name.
_DESCRIPTIONS = frozenset(
    """true false null none nil undefined yes no on off ok n/a tbd str string bytes int integer bool boolean text any
    number varchar char secretstr object required optional empty blank unset missing invalid valid wrong incorrect
    correct hidden same unknown default auto always never include omit same-origin inherit read write weak strong
    plain plaintext bcrypt scrypt hash value field input prompt ask random password passwd pass pwd pw token key
    passwort kennwort contraseña senha пароль new-password current-password mandatory bearer basic env keychain
    vault hashed encrypted masked changed updated expired disabled enabled generated rotated stored saved provided
    unchanged omitted removed failed passed rejected accepted needed reset see the not use must should enter
    erforderlich requis obligatoire obligatorio obligatoria requerida obrigatória""".split()
)
_SECRET_WORDS = r"(?i)pass(?:word|wd|phrase|wort)|pwd|secret|token|key|cred|hash|mot de passe|contraseña|senha"


@lru_cache(maxsize=_REMEMBERED_VALUES)
def is_placeholder(value: str) -> bool:
    """Whether this stands for a secret, or describes one."""
    return value.lower() in _DESCRIPTIONS or bool(re.match(_VARIABLE, value) or re.search(_STAND_IN, value))


@lru_cache(maxsize=_REMEMBERED_VALUES)
def is_reference(value: str) -> bool:
    """Whether this is a path, an address or a technical term."""
    return bool(re.match(_PATH_OR_ADDRESS, value) or re.match(_TECHNICAL, value))


@lru_cache(maxsize=_REMEMBERED_VALUES)
def is_code(value: str) -> bool:
    """Whether this unquoted value reads as a call, an index or an attribute."""
    code = re.match(_CODE, value)
    if code is None or is_random(code.group()):
        return False
    if code["bracket"]:
        return True
    return code.end() == len(value.rstrip("!?")) and any(sign in value for sign in ".:>")


def is_about_a_secret(value: str) -> bool:
    """Whether this is a name or a message, such as `newPassword` or "Password is too short"."""
    has_digit_or_symbol = re.search(r"\d|[!@#$%^&*].", value)
    return not has_digit_or_symbol and bool(re.search(_SECRET_WORDS, value))


@lru_cache(maxsize=_REMEMBERED_VALUES)
def is_random(value: str) -> bool:
    """Whether this looks generated, and not put together from words."""
    if len(value) < _SHORTEST_RANDOM or " " in value or not value.isascii():
        return False
    if value.isalpha() and value.islower():
        return len(value) > _LONGEST_WORD
    if re.fullmatch(_BASE64_KEY, value) and len(re.findall(r"[a-z][A-Z]", value)) > 1:
        return True
    if value.isdecimal():
        return len(value) > _LONGEST_WORD
    if not re.search(r"\d|[a-z][A-Z].*[a-z][A-Z]|[A-Z]{12}", value):
        return False
    pieces = re.findall(_PIECE, value)
    in_words = sum(len(piece) for piece in pieces if re.fullmatch(_PRONOUNCEABLE, piece))
    return in_words < _WORD_SHARE * sum(map(len, pieces))


@lru_cache(maxsize=_REMEMBERED_VALUES)
def is_password_like(value: str) -> bool:
    """Whether this mixes letters with digits or symbols, as a chosen password does and a word does not."""
    if len(value) < _SHORTEST_PASSWORD or not re.search(r"[^\W\d_]", value):
        return False
    if not value.isascii() and re.search(r"[\u3000-\u9fff\uac00-\ud7af]", value):
        return False  # a sentence in a script that has no spaces
    return bool(re.search(r"\d", value) or re.search(_PASSWORD_SYMBOL, value.strip("*").rstrip("!?")))


def looks_secret(value: str) -> bool:
    """Whether this could be a password or a key, judged without its surroundings."""
    if not is_password_like(value) and not is_random(value):
        return False
    return not (is_placeholder(value) or is_reference(value) or is_code(value))
