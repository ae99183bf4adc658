"""What secrets look like.

They are known by their shape or by the name that they are assigned to, never by looking random, which would take
commit hashes and UUIDs too. A pattern is tried only on text that holds its hint.
"""

PRIVATE_KEY = r"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|\Z)"

_STRIPE_KEY = r"\b(?:[sr]k_(?:live|test)_|g?sk_)[A-Za-z0-9]{16,}"
_GITHUB_PREFIXES = ("ghp_", "gho_", "ghu_", "ghs_", "ghr_")
_GITLAB_PREFIXES = ("glpat-", "glrt-", "gldt-")
_OTHER_PREFIXES = ("npm_", "hf_", "whsec_", "shpat_", "dop_v1_", "lin_api_", "sbp_", "ntn_", "r8_")

# The whole match is the secret. By hint.
TOKENS = {
    "sk-": r"\bsk-(?=[\w-]{0,200}[0-9A-Z]|ant-|proj-)[\w-]{20,}",
    "sk_": _STRIPE_KEY,
    "rk_live": _STRIPE_KEY,
    "rk_test": _STRIPE_KEY,
    **dict.fromkeys(_GITHUB_PREFIXES, r"\bgh[pousr]_[A-Za-z0-9]{20,}"),
    "_pat_": r"\bgithub_pat_\w{20,}",
    **{prefix: rf"\b{prefix}[\w.-]{{16,}}" for prefix in _GITLAB_PREFIXES},
    "xox": r"\bxox[a-z]-[\w-]{10,}",
    "xapp-": r"\bxapp-\d-[\w-]{10,}",
    "xai-": r"\bxai-[A-Za-z0-9]{30,}",
    "IA": r"\bA[KS]IA[A-Z0-9]{16}\b",
    "AIza": r"\bAIza[\w-]{30,}",
    "GOCSPX-": r"\bGOCSPX-[\w-]{20,}",
    "ya29.": r"\bya29\.[\w.-]{20,}",
    "eyJ": r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*",
    **{prefix: rf"\b{prefix}[A-Za-z0-9]{{24,}}" for prefix in _OTHER_PREFIXES},
    "pypi-": r"\bpypi-[\w-]{40,}",
    "SG.": r"\bSG\.[\w-]{16,}\.[\w-]{16,}",
    "hvs.": r"\bhvs\.[\w-]{20,}",
    ":AA": r"\b\d{8,11}:AA[\w-]{30,}",
    "AGE-SECRET": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}",
}

_VALUE = r"""(?P<secret>"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"'`]+)"""

# Places in addresses, headers, commands and sentences, where the group `secret` is the secret. By hint, in lower case.
PLACES = {
    "@": [
        r"://[^\s/:@]{0,200}:(?!\d+(?:/|\s|$))(?P<secret>[^\s/]{1,300}|[^\s@]{1,300})@",
        r"://(?P<secret>[\w-]{24,300})@",
    ],
    "hooks.slack": [r"hooks\.slack\.com/services/(?P<secret>[\w/-]{20,})"],
    "/webhooks/": [r"discord\.com/api/webhooks/(?P<secret>[\w/-]{20,})"],
    "bearer ": [r"(?i)\bbearer +(?P<secret>(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,})"],
    "authorization": [r"(?i)authorization\W{1,4}(?:basic|token|bearer) +(?P<secret>[\w.~+/=-]{8,})"],
    "curl": [r"""\s(?:-u|--user) ?["']?[\w.@-]{1,100}:(?P<secret>[^\s"']+)"""],
    "mysql": [r"\bmysql\w{0,5} [^\n]{0,200}?(?<= )-p" + _VALUE],
    "sshpass": [r"\bsshpass -p ?" + _VALUE],
    "--": [r"--(?:password|passwd|token|api-key|secret|client-secret) +(?![-<])" + _VALUE],
    "password is": [r"""(?i)password is:? +["'`]?(?P<secret>(?=\S{0,60}[\d!@#%^&*])[^\s"'`]{6,})"""],
}

# A value that is given to a secret's name, as in `DB_PASSWORD_PROD=...`: a `name`, a `suffix`, a `sign` and a `secret`.
ASSIGNMENT_HINTS = ("pass", "pwd", "secret", "token", "key", "credential")
ASSIGNMENT = (
    r"(?i)(?P<name>pass(?:word|wd|phrase)|(?<![a-z])pass|pwd|secret|token|credentials?|(?-i:(?<=[A-Z0-9]_)KEY)|"
    r"(?:api|access|secret|private|auth|signing|encryption|master|license|account|app)[_-]?key)"
    r"(?P<suffix>(?:_[a-z0-9]{1,20}){0,3})"
    r"""\\?["']?[ \t]{0,20}"""
    r"(?P<sign>:=|=>|=(?!=)|:(?!:))"
    r"[ \t]{0,20}\\?" + _VALUE
)
