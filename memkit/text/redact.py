"""Taking secrets and <private> passages out of text before it is stored.

Secrets are known by their shape or by the name that they are assigned to, never by looking random, which would take
commit hashes and UUIDs too. A pattern is compiled only when the text holds one of its hints.
"""

from __future__ import annotations

from re import Match

from memkit.text.clip import GAP, clip

MARK = "[redacted]"
_MARGIN = 400  # redacted beyond what is kept, so that a secret is not clipped out of its own pattern
_KEY = r"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|\Z)"
_TOKEN_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+/="
_TOKEN_MASK = bytes(120 if chr(code) in _TOKEN_CHARACTERS[:65] else 32 for code in range(256))
_SHORTEST_TOKEN = b"x" * 20

_SHAPES = (
    ("sk-", r"\bsk-(?=[\w-]{0,200}[0-9A-Z]|ant-|proj-)[\w-]{20,}"),
    *((hint, r"\b(?:[sr]k_(?:live|test)_|g?sk_)[A-Za-z0-9]{16,}") for hint in ("sk_", "rk_live", "rk_test")),
    *((f"gh{kind}_", r"\bgh[pousr]_[A-Za-z0-9]{20,}") for kind in "pousr"),
    ("_pat_", r"\bgithub_pat_\w{20,}"),
    *((kind, rf"\b{kind}[\w.-]{{16,}}") for kind in ("glpat-", "glrt-", "gldt-")),
    ("xox", r"\bxox[a-z]-[\w-]{10,}"),
    ("xapp-", r"\bxapp-\d-[\w-]{10,}"),
    ("xai-", r"\bxai-[A-Za-z0-9]{30,}"),
    ("IA", r"\bA[KS]IA[A-Z0-9]{16}\b"),
    ("AIza", r"\bAIza[\w-]{30,}"),
    ("GOCSPX-", r"\bGOCSPX-[\w-]{20,}"),
    ("ya29.", r"\bya29\.[\w.-]{20,}"),
    ("eyJ", r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*"),
    *((f"{kind}_", rf"\b{kind}_[A-Za-z0-9]{{24,}}") for kind in "npm hf whsec shpat dop_v1 lin_api sbp ntn r8".split()),
    ("pypi-", r"\bpypi-[\w-]{40,}"),
    ("SG.", r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    ("hvs.", r"\bhvs\.[\w-]{20,}"),
    (":AA", r"\b\d{8,11}:AA[\w-]{30,}"),
    ("AGE-SECRET", r"AGE-SECRET-KEY-1[A-Z0-9]{40,}"),
)
_VALUE = r"""(?P<secret>"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'`]+)"""
_SETTINGS = (
    ("@", r"://[^\s/:@]{0,200}:(?!\d+(?:/|\s|$))(?P<secret>[^\s/]{1,300}|[^\s@]{1,300})@"),
    ("@", r"://(?P<secret>[\w-]{24,300})@"),
    ("hooks.slack", r"hooks\.slack\.com/services/(?P<secret>[\w/-]{20,})"),
    ("/webhooks/", r"discord\.com/api/webhooks/(?P<secret>[\w/-]{20,})"),
    ("bearer ", r"(?i)\bbearer +(?P<secret>(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,})"),
    ("authorization", r"(?i)authorization\W{1,4}(?:basic|token|bearer) +(?P<secret>[\w.~+/=-]{8,})"),
    ("curl", r"""\s(?:-u|--user) ?["']?[\w.@-]{1,100}:(?P<secret>[^\s"']+)"""),
    ("mysql", r"\bmysql\w{0,5} [^\n]{0,200}?(?<= )-p" + _VALUE),
    ("sshpass", r"\bsshpass -p ?" + _VALUE),
    ("--", r"--(?:password|passwd|token|api-key|secret|client-secret) +(?![-<])" + _VALUE),
    ("password is", r"""(?i)password is:? +["'`]?(?P<secret>(?=\S{0,60}[\d!@#%^&*])[^\s"'`]{6,})"""),
)
_NAME_HINTS = ("pass", "pwd", "secret", "token", "key", "credential")
_ASSIGNMENT = (
    r"(?i)(?P<name>pass(?:word|wd|phrase)|(?<![a-z])pass|pwd|secret|token|credentials?|(?-i:(?<=[A-Z0-9]_)KEY)|"
    r"(?:api|access|secret|private|auth|signing|encryption|master|license|account|app)[_-]?key)"
    r"""(?P<suffix>(?:_[a-z0-9]{1,20}){0,3})\\?["']?[ \t]{0,20}(?P<sign>:=|=>|=(?!=)|:(?!:))[ \t]{0,20}\\?""" + _VALUE
)
# A name that ends so is about a secret, and does not hold one.
_ABOUT = tuple("_url _uri _file _path _dir _name _type _count _limit _length _size _ttl _field _header _at _id".split())
_NOT_VALUES = frozenset("true false null none nil str string bytes int bool required optional undefined".split())


def _is_literal(value: str) -> bool:
    """Whether this is a value, and no variable or placeholder."""
    bare = value.strip("\"'").rstrip(",;.)")
    if bare.startswith("$"):
        name = bare[1:].replace("_", "")
        return not (
            name.startswith(("{", "(")) or name.isdecimal() or name.isupper() or name.islower() or name.isalpha()
        )
    enclosed = bare[:1] + bare[-1:] in ("<>", "{}", "[]", "%%") or bare.startswith(("{{", "%(", MARK))
    return bool(bare.strip("*.")) and bare.lower() not in _NOT_VALUES and not enclosed


def _hide(match: Match[str]) -> str:
    if not _is_literal(match["secret"]):
        return match[0]
    start, end = match.span("secret")
    return match.string[match.start() : start] + MARK + match.string[end : match.end()]


def _hide_assigned(match: Match[str]) -> str:
    """Spare code and prose (`token = lexer.next()`, "the secret: patience"); hide what could be a value."""
    value, name = match["secret"], match["name"]
    shouted = name.isupper() and match["sign"] == "=" and match.end("sign") == match.start("secret")  # as in .env
    if (name == "PWD" and value.startswith("/")) or (
        match["suffix"].lower().endswith(_ABOUT) and name.lower() != "secret"
    ):
        return match[0]
    if (
        name.lower() == "pass"
        and match["sign"] == ":"
        and match.string[match.start() - 1 : match.start()] not in ("_", ".", "-")
    ):
        return match[0]
    if value[0] in "\"'":
        return _hide(match)
    bare = value.rstrip(",;.)")
    code = bare.split("(")[0].split("[")[0]
    if not shouted and (code != bare or "." in code) and code.replace(".", "").replace("_", "").isalpha():
        return match[0]
    tight = match["sign"] == "=" and match.end("sign") == match.start("secret")
    ends_line = match.string[match.end() : match.end() + 1] in ("", "\n")
    if name.lower().startswith(("pass", "pwd")):
        return _hide(match) if tight or ends_line or not bare.isalpha() else match[0]
    plain = bare.replace("_", "").isalpha() and len(bare) < 20
    return _hide(match) if len(bare) >= 6 and (tight or not plain) else match[0]


def without_private(text: str) -> str:
    """Drop private keys and <private> passages, nested ones too. One that is never closed runs to the end."""
    if "PRIVATE KEY" in text:
        import re

        text = re.sub(_KEY, MARK, text)
    if "<" not in text or "<private>" not in text.lower():
        return text
    import re

    kept, depth = [], 0
    for piece in re.split(r"(?i)(</?private>)", text):
        if piece.lower() == "<private>":
            kept.append("" if depth else "[private]")
            depth += 1
        elif piece.lower() == "</private>":
            depth = max(depth - 1, 0)
        elif not depth:
            kept.append(piece)
    return "".join(kept)


def _assigns(lower: str) -> bool:
    """Whether a secret's name is followed closely by `=` or `:`."""
    for hint in _NAME_HINTS:
        at = lower.find(hint)
        while at >= 0:
            after = lower[at + len(hint) : at + len(hint) + 40].lstrip(_TOKEN_CHARACTERS[:64]).lstrip("\\\"' \t")
            if after.startswith(("=", ":")):
                return True
            at = lower.find(hint, at + 1)
    return False


def redact(text: str) -> str:
    text = without_private(text)
    lower = text.lower()
    tokens = _SHORTEST_TOKEN in text.encode("utf-8", "replace").translate(_TOKEN_MASK)
    shapes = [pattern for hint, pattern in _SHAPES if hint in text] if tokens else []
    settings = [pattern for hint, pattern in _SETTINGS if hint in lower]
    assigns = ("=" in text or ":" in text) and _assigns(lower)
    if not (shapes or settings or assigns):
        return text
    import re

    for pattern in shapes:
        text = re.sub(pattern, MARK, text)
    for pattern in settings:
        text = re.sub(pattern, _hide, text)
    return re.sub(_ASSIGNMENT, _hide_assigned, text) if assigns else text


_CONTROLS = bytes(code for code in range(32) if code not in (9, 10))


def printable(text: str) -> str:
    """Valid Unicode with plain line ends and no terminal codes."""
    if "\x1b" in text:
        import re

        text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode("utf-8", "replace").translate(None, _CONTROLS).decode()


def clean(text: str, limit: int) -> str:
    """Text that is fit to store: printable, redacted and at most `limit` characters long."""
    if len(text) > limit + 2 * _MARGIN:
        text = without_private(text)
    if len(text) > limit + 2 * _MARGIN:
        reach = limit * 3 // 5 + _MARGIN  # a token that the cut runs through goes whole
        text = (
            text[:reach].rstrip(_TOKEN_CHARACTERS) + GAP + text[reach - limit - 2 * _MARGIN :].lstrip(_TOKEN_CHARACTERS)
        )
    return clip(redact(printable(text)).strip(), limit)
